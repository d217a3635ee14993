"""Questions to a world: rays, shape casts, overlaps, closest points and characters' moves."""

from __future__ import annotations

from math import inf
from typing import Any, Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import records as r
from ._arrays import Array, Ids, pointer
from ._handles import pointer_or_null
from ._native import ffi, lib
from .constants import NO_ID
from .edits import Edits, locked
from .engine import current
from .errors import check
from .reading import WorldReads
from .record import Record, Table
from .shape import Shape
from .vectors import Quat, Vector

ALL = r.QueryFilter()
UNTURNED = Quat()
_filter = r.QueryFilter._pointer_of


def _volume(shape: Shape, position: Vector, rotation: Vector) -> r.Volume:
    return r.Volume(shape, r.Pose(position, rotation))


def _rays(origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike) -> Array:
    return np.asarray(r.Ray.table(origin=origins, direction=directions, max_distance=max_distance))


def _volumes(
    shapes: Shape | Iterable[Shape], positions: ArrayLike, rotations: ArrayLike, kept: list[object]
) -> Array:
    poses = r.Pose.table(position=positions, rotation=rotations)
    return r.Volume()._varied({"shape": shapes, "pose": poses}, kept)


class WorldQueries(WorldReads):
    """A single query gives None if it meets nothing. A batch broadcasts its arrays together, runs
    on the engine's threads, and gives a table in which a miss has the body NO_ID."""

    __slots__ = ()

    def _first(self, function: Callable[..., int], query: Record, filter: object) -> r.Hit | None:
        hit = r.Hit._read(function, self._c, query._c, _filter(filter))
        return None if hit.body == NO_ID else hit

    def _batch(self, function: Callable[..., int], queries: Array, c_name: str, *last: Any) -> None:
        check(function(current(), self._c, pointer(queries, c_name), queries.size, *last))

    def _hits(
        self, function: Callable[..., int], queries: Array, c_name: str, filter: object
    ) -> Table[r.Hit]:
        hits, rows = r.Hit._empty(queries.shape)
        self._batch(function, queries, c_name, _filter(filter), rows)
        return hits

    def cast_ray(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        filter: r.QueryFilter = ALL,
    ) -> r.Hit | None:
        """The first thing that a ray hits."""
        return self._first(lib.zoe_world_cast_ray, r.Ray(origin, direction, max_distance), filter)

    def cast_ray_any(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        filter: r.QueryFilter = ALL,
    ) -> bool:
        """Whether it hits anything, which is quicker to find."""
        ray, blocked = r.Ray(origin, direction, max_distance), ffi.new("bool *")
        check(lib.zoe_world_cast_ray_any(self._c, ray._c, _filter(filter), blocked))
        return bool(blocked[0])

    def cast_ray_all(
        self,
        origin: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        filter: r.QueryFilter = ALL,
    ) -> Table[r.Hit]:
        """Every body that it hits, nearest first."""
        ray = r.Ray(origin, direction, max_distance)
        return r.Hit._list(lib.zoe_world_cast_ray_all, self._c, ray._c, _filter(filter))

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = inf,
        *,
        filter: r.QueryFilter = ALL,
    ) -> Table[r.Hit]:
        rays = _rays(origins, directions, max_distance)
        return self._hits(lib.zoe_world_cast_ray_batch, rays, "zoe_ray", filter)

    def cast_rays_any(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = inf,
        *,
        filter: r.QueryFilter = ALL,
    ) -> NDArray[np.bool_]:
        rays = _rays(origins, directions, max_distance)
        blocked = np.empty(rays.shape, bool)
        last = _filter(filter), pointer(blocked, "bool")
        self._batch(lib.zoe_world_cast_ray_any_batch, rays, "zoe_ray", *last)
        return blocked

    def cast_shape(
        self,
        shape: Shape,
        position: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        rotation: Vector = UNTURNED,
        filter: r.QueryFilter = ALL,
    ) -> r.Hit | None:
        """The first thing that a shape hits, as it moves in a straight line without turning."""
        cast = r.ShapeCast(_volume(shape, position, rotation), direction, max_distance)
        return self._first(lib.zoe_world_cast_shape, cast, filter)

    def cast_shape_all(
        self,
        shape: Shape,
        position: Vector,
        direction: Vector,
        max_distance: float = inf,
        *,
        rotation: Vector = UNTURNED,
        filter: r.QueryFilter = ALL,
    ) -> Table[r.Hit]:
        """Every body that it hits, nearest first."""
        cast = r.ShapeCast(_volume(shape, position, rotation), direction, max_distance)
        return r.Hit._list(lib.zoe_world_cast_shape_all, self._c, cast._c, _filter(filter))

    def cast_shapes(
        self,
        shapes: Shape | Iterable[Shape],
        positions: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = inf,
        *,
        rotations: ArrayLike = UNTURNED,
        filter: r.QueryFilter = ALL,
    ) -> Table[r.Hit]:
        kept: list[object] = []
        volumes = _volumes(shapes, positions, rotations, kept)
        paths = {"direction": directions, "max_distance": max_distance}
        casts = r.ShapeCast()._varied(paths, kept, volume=volumes)
        return self._hits(lib.zoe_world_cast_shape_batch, casts, "zoe_shape_cast", filter)

    def overlap(
        self,
        shape: Shape,
        position: Vector,
        *,
        rotation: Vector = UNTURNED,
        filter: r.QueryFilter = ALL,
    ) -> Ids:
        """The bodies that share a point with a shape."""
        volume = _volume(shape, position, rotation)
        return self._ids(lib.zoe_world_overlap, volume._c, _filter(filter))

    def overlaps(
        self,
        shapes: Shape | Iterable[Shape],
        positions: ArrayLike,
        *,
        rotations: ArrayLike = UNTURNED,
        filter: r.QueryFilter = ALL,
    ) -> tuple[Ids, NDArray[np.intp]]:
        """A row of bodies for each shape, filled up with NO_ID, and how many each row has."""
        kept: list[object] = []
        volumes = _volumes(shapes, positions, rotations, kept)
        counts = np.empty(volumes.shape, np.intp)
        width = 8
        while True:
            bodies = np.full((*volumes.shape, width), NO_ID, np.uint64)
            last = _filter(filter), pointer(bodies, "uint64_t"), width, pointer(counts, "size_t")
            self._batch(lib.zoe_world_overlap_batch, volumes, "zoe_volume", *last)
            most = int(counts.max(initial=0))
            if most <= width:
                return bodies[..., :most], counts
            width = most

    def closest_point(
        self, point: Vector, max_distance: float = inf, *, filter: r.QueryFilter = ALL
    ) -> r.Hit | None:
        """The nearest point of any body's surface. Its distance is negative inside a solid."""
        return self._first(lib.zoe_world_closest_point, r.PointQuery(point, max_distance), filter)

    def closest_points(
        self, points: ArrayLike, max_distance: ArrayLike = inf, *, filter: r.QueryFilter = ALL
    ) -> Table[r.Hit]:
        queries = np.asarray(r.PointQuery.table(point=points, max_distance=max_distance))
        return self._hits(lib.zoe_world_closest_point_batch, queries, "zoe_point_query", filter)

    def _move_arguments(
        self, character: object, velocity: Vector, jump: bool, desc: object, filter: object
    ) -> tuple[r.Character, tuple[Any, Any, Any, Any, Any]]:
        after = r.Character._checked(character).replace()
        wish = r.CharacterInput(velocity=velocity, jump=jump)
        return after, (
            self._c,
            r.CharacterDesc._pointer_of(desc),
            _filter(filter),
            wish._c,
            after._c,
        )

    def move_character(
        self,
        character: r.Character,
        velocity: Vector = (0, 0, 0),
        *,
        jump: bool = False,
        edits: Edits | None = None,
        desc: r.CharacterDesc = r.CharacterDesc(),
        filter: r.QueryFilter = ALL,
    ) -> r.Character:
        """The character one tick on. `edits` gets its pushes, and what drives its body."""
        after, arguments = self._move_arguments(character, velocity, jump, desc, filter)
        with locked([edits]) as (pushes,):
            check(lib.zoe_character_move(*arguments, pushes))
        return after

    def move_character_touching(
        self,
        character: r.Character,
        velocity: Vector = (0, 0, 0),
        *,
        jump: bool = False,
        edits: Edits | None = None,
        desc: r.CharacterDesc = r.CharacterDesc(),
        filter: r.QueryFilter = ALL,
    ) -> tuple[r.Character, Table[r.Touch]]:
        """The same, with what the move touched."""
        after, arguments = self._move_arguments(character, velocity, jump, desc, filter)
        pushes = Edits()
        given = pointer_or_null(edits, "Edits") and pushes._c

        def move_afresh(room: Any, capacity: int, count: Any) -> int:
            """It is called again if there are more touches than there was room for."""
            after._c[0] = character._c[0]
            pushes.clear()
            return lib.zoe_character_move_touching(*arguments, given, room, capacity, count)

        touches = r.Touch._list(move_afresh)
        if edits is not None:
            edits.extend(pushes)
        return after, touches
