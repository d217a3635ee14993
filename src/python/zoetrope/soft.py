"""The vertices of soft bodies. Shape.soft and its like make their shapes."""

from __future__ import annotations

from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, dtype_of, pointer, reals, spread, wholes
from ._native import ffi, lib
from .errors import ArgumentError, check
from .reading import WorldReads
from .record import Table
from .records import Hold


class SoftEdits:
    """`vertices` is one number or an array of them. Values are broadcast to its shape."""

    __slots__ = ()

    def _add(self, function: Callable[..., int], *arguments: Any) -> None:
        raise NotImplementedError

    def _hold(
        self, function: Callable[..., int], body: int, vertices: ArrayLike, *more: Any
    ) -> None:
        numbers = wholes("vertices", vertices, np.uint32)
        self._add(function, body, pointer(numbers, "uint32_t"), numbers.size, *more)

    def _give(
        self,
        function: Callable[..., int],
        body: int,
        vertices: ArrayLike,
        name: str,
        values: ArrayLike,
        c_name: str,
    ) -> None:
        numbers = wholes("vertices", vertices, np.uint32)
        rows = spread(name, reals(name, values, dtype_of(c_name).base, 3), (*numbers.shape, 3))
        self._hold(function, body, numbers, pointer(rows, c_name))

    def pin_vertices(self, body: int, vertices: ArrayLike) -> None:
        """Holds them where they are in the world."""
        self._hold(lib.zoe_pin_vertices, body, vertices)

    def attach_vertices(self, body: int, vertices: ArrayLike, to: int) -> None:
        """Holds them where they are on another body, which is not soft."""
        self._hold(lib.zoe_attach_vertices, body, vertices, to)

    def release_vertices(self, body: int, vertices: ArrayLike) -> None:
        self._hold(lib.zoe_release_vertices, body, vertices)

    def push_vertices(self, body: int, vertices: ArrayLike, impulses: ArrayLike) -> None:
        self._give(lib.zoe_push_vertices, body, vertices, "impulses", impulses, "zoe_vec3")

    def move_vertices(self, body: int, vertices: ArrayLike, positions: ArrayLike) -> None:
        """Puts free ones there at once. Of one that is held it moves the hold."""
        self._give(lib.zoe_move_vertices, body, vertices, "positions", positions, "zoe_position")


class SoftReads(WorldReads):
    """Vertices are read as (n, 3) arrays in the world's frame: all, or the `part` that is asked."""

    __slots__ = ()

    def vertex_count(self, body: int) -> int:
        """0 if the body is absent or not soft."""
        return lib.zoe_world_vertex_count(self._c, body)

    def _vertices(self, body: int, part: slice, place: int, c_name: str) -> Array:
        first, end, step = slice.indices(part, self.vertex_count(body))
        if step != 1:
            raise ArgumentError(f"a part of the vertices must have the step 1, got {step}")
        array = np.empty(max(end - first, 0), dtype_of(c_name))
        a, b, c = (pointer(array, c_name) if k == place else ffi.NULL for k in range(3))
        check(lib.zoe_world_vertices(self._c, body, first, len(array), a, b, c))
        return array

    def vertex_positions(self, body: int, part: slice = slice(None)) -> NDArray[np.float64]:
        return self._vertices(body, part, 0, "zoe_position")

    def vertex_velocities(self, body: int, part: slice = slice(None)) -> NDArray[np.float32]:
        return self._vertices(body, part, 1, "zoe_vec3")

    def vertex_normals(self, body: int, part: slice = slice(None)) -> NDArray[np.float32]:
        """Unit, or zero for a vertex inside a solid."""
        return self._vertices(body, part, 2, "zoe_vec3")

    def holds(self, body: int) -> Table[Hold]:
        """Its vertices that are pinned or attached."""
        return Hold._list(lib.zoe_world_holds, self._c, body)
