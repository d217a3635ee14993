"""Shapes: immutable geometry, known by its content. Lengths are in metres."""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, dtype_of, listed, pointer, reals, wholes
from ._fields import VEC3, Choice
from ._handles import Immutable, filled, pointer_or_null
from ._native import ffi, lib
from .engine import current
from .enums import ShapeType
from .errors import ArgumentError, check
from .record import Table
from .records import Material, ShapePart, ShapeProperties, SoftDesc
from .vectors import Vector

__all__ = ["Shape"]

_Materials = Iterable[Material] | Table[Material]


def _made(function: Callable[..., int], *arguments: Any) -> Any:
    made = ffi.new("zoe_shape **")
    check(function(current(), *arguments, made))
    return made[0]


def _rows(name: str, array: Array, width: int) -> Array:
    if array.size and (array.ndim != 2 or array.shape[1] != width):
        raise ArgumentError(f"{name} must have the shape (n, {width}), got {array.shape}")
    return array.reshape(-1, width)


def _points(points: ArrayLike) -> tuple[Any, int]:
    array = _rows("points", reals("points", points, np.float32), 3)
    return pointer(array, "zoe_vec3"), len(array)


def _elements(name: str, indices: ArrayLike, corners: int) -> tuple[Any, int]:
    array = _rows(name, wholes(name, indices, np.uint32), corners)
    return pointer(array, "uint32_t"), len(array)


def _triangles(triangles: ArrayLike) -> tuple[Any, int]:
    return _elements("triangles", triangles, 3)


def _soft(points: ArrayLike, triangles: ArrayLike, tetrahedra: ArrayLike, soft: SoftDesc) -> Any:
    desc = SoftDesc._checked(soft).replace()._c
    mesh = _points(points), _triangles(triangles), _elements("tetrahedra", tetrahedra, 4)
    desc.vertices, desc.vertex_count = mesh[0]
    desc.triangles, desc.triangle_count = mesh[1]
    desc.tetrahedra, desc.tetrahedron_count = mesh[2]
    return _made(lib.zoe_shape_create_soft, desc)


def _heights(heights: ArrayLike) -> tuple[Any, int, int]:
    array = reals("heights", heights, np.float32)
    if array.ndim != 2:
        raise ArgumentError(f"heights must have the shape (rows, columns), got {array.shape}")
    return pointer(array, "float"), array.shape[1], array.shape[0]


def _parts(parts: Iterable[ShapePart], kept: list[object]) -> tuple[Any, int]:
    array = ShapePart._array_of("parts", parts, kept)
    return pointer(array, "zoe_shape_part"), array.size


def _index_shape(desc: Any) -> tuple[int, ...]:
    is_field = desc.type == ShapeType.HEIGHTFIELD
    return (desc.rows - 1, desc.columns - 1) if is_field else (desc.triangle_count,)


def _copied(items: Any, *shape: int) -> Array:
    dtype = dtype_of(ffi.typeof(items).item.cname)
    array = np.empty(shape, dtype)
    ffi.memmove(array, items, array.nbytes)
    return array


class Shape(Immutable):
    """Geometry for bodies and queries. Two shapes made from the same numbers are equal."""

    __slots__ = ()
    _kind = "Shape"
    _release = lib.zoe_shape_release

    def __init__(
        self,
        type: ShapeType | str,
        *,
        radius: float = 0,
        half_height: float = 0,
        half_extents: Vector = (0, 0, 0),
        points: ArrayLike = (),
        triangles: ArrayLike = (),
        parts: Iterable[ShapePart] = (),
        heights: ArrayLike = ((),),
        spacing_x: float = 0,
        spacing_z: float = 0,
        materials: _Materials = (),
        material_indices: ArrayLike = (),
        source: Shape | None = None,
        scale: Vector = (0, 0, 0),
        tetrahedra: ArrayLike = (),
        soft: SoftDesc = SoftDesc(),
    ) -> None:
        """Makes any shape from what `describe` gives. The class's functions are shorter."""
        type = ShapeType(Choice(ShapeType).to_c(type))
        if type == ShapeType.SOFT:
            self._own(_soft(points, triangles, tetrahedra, soft))
            return
        kept: list[object] = []
        fields: dict[str, Any] = {
            "type": type,
            "radius": radius,
            "half_height": half_height,
            "half_extents": VEC3.to_c(half_extents),
            "spacing_x": spacing_x,
            "spacing_z": spacing_z,
            "source": pointer_or_null(source, "Shape"),
            "scale": VEC3.to_c(scale),
        }
        fields["points"], fields["point_count"] = _points(points)
        fields["triangles"], fields["triangle_count"] = _triangles(triangles)
        fields["parts"], fields["part_count"] = _parts(parts, kept)
        fields["heights"], fields["columns"], fields["rows"] = _heights(heights)
        palette = Material._array_of("materials", materials, kept)
        indices = wholes("material_indices", material_indices, np.uint8)
        if palette.size:
            fields["materials"] = pointer(palette, "zoe_material")
            fields["material_count"] = palette.size
            fields["material_indices"] = pointer(indices, "uint8_t")
        desc = filled("zoe_shape_desc", lib.zoe_shape_desc_init, **fields)
        if palette.size and indices.shape != _index_shape(desc):
            raise ArgumentError(
                f"material_indices must have the shape {_index_shape(desc)}, got {indices.shape}"
            )
        if indices.size and not palette.size:
            raise ArgumentError("material_indices were given without materials")
        self._own(_made(lib.zoe_shape_create, desc))

    @classmethod
    def _retaining(cls, borrowed: Any) -> Shape:
        return cls._owning(lib.zoe_shape_retain(borrowed))

    @classmethod
    def sphere(cls, radius: float) -> Shape:
        return cls._owning(_made(lib.zoe_shape_create_sphere, radius))

    @classmethod
    def capsule(cls, radius: float, half_height: float) -> Shape:
        """All within `radius` of the segment from -half_height to half_height on the y axis."""
        return cls._owning(_made(lib.zoe_shape_create_capsule, radius, half_height))

    @classmethod
    def box(cls, half_extents: Vector) -> Shape:
        return cls._owning(_made(lib.zoe_shape_create_box, VEC3.to_c(half_extents)))

    @classmethod
    def plane(cls) -> Shape:
        """The half-space below y = 0, for static bodies."""
        return cls._owning(_made(lib.zoe_shape_create_plane))

    @classmethod
    def cylinder(cls, radius: float, half_height: float) -> Shape:
        """About the y axis."""
        return cls._owning(_made(lib.zoe_shape_create_cylinder, radius, half_height))

    @classmethod
    def hull(cls, points: ArrayLike) -> Shape:
        """The convex hull of (n, 3) points."""
        return cls._owning(_made(lib.zoe_shape_create_hull, *_points(points)))

    @classmethod
    def compound(cls, parts: Iterable[ShapePart]) -> Shape:
        kept: list[object] = []
        return cls._owning(_made(lib.zoe_shape_create_compound, *_parts(parts, kept)))

    @classmethod
    def mesh(cls, points: ArrayLike, triangles: ArrayLike, **materials: Any) -> Shape:
        """One-sided triangles: (m, 3) indices into (n, 3) points, counter-clockwise from outside.
        It may be given `materials`, and one of `material_indices` for each triangle."""
        if materials:
            return cls("mesh", points=points, triangles=triangles, **materials)
        return cls._owning(
            _made(lib.zoe_shape_create_mesh, *_points(points), *_triangles(triangles))
        )

    @classmethod
    def heightfield(
        cls, heights: ArrayLike, spacing_x: float = 1, spacing_z: float = 1, **materials: Any
    ) -> Shape:
        """`heights[row, column]` is y at x = column * spacing_x and z = row * spacing_z, or HOLE.
        It may be given `materials`, and one of `material_indices` for each cell."""
        if materials:
            materials |= {"spacing_x": spacing_x, "spacing_z": spacing_z}
            return cls("heightfield", heights=heights, **materials)
        create = lib.zoe_shape_create_heightfield
        return cls._owning(_made(create, *_heights(heights), spacing_x, spacing_z))

    @classmethod
    def soft(
        cls,
        points: ArrayLike,
        *,
        triangles: ArrayLike = (),
        tetrahedra: ArrayLike = (),
        **fields: Any,
    ) -> Shape:
        """A cloth or a closed skin of (m, 3) triangles, or a solid of (m, 4) tetrahedra. Here and
        in the next three, the other keywords are fields of SoftDesc."""
        return cls._owning(_soft(points, triangles, tetrahedra, SoftDesc(**fields)))

    @classmethod
    def soft_sheet(
        cls, width: float, depth: float, columns: int, rows: int, **fields: Any
    ) -> Shape:
        """A level cloth, with `columns` vertices along x and `rows` along z, row after row."""
        size = width, depth, columns, rows
        return cls._owning(_made(lib.zoe_shape_create_soft_sheet, SoftDesc(**fields)._c, *size))

    @classmethod
    def soft_ball(cls, radius: float, divisions: int, **fields: Any) -> Shape:
        """A closed skin of 4 divisions^2 + 2 vertices."""
        size = radius, divisions
        return cls._owning(_made(lib.zoe_shape_create_soft_ball, SoftDesc(**fields)._c, *size))

    @classmethod
    def soft_block(
        cls, half_extents: Vector, columns: int, layers: int, rows: int, **fields: Any
    ) -> Shape:
        """A solid box, with `columns`, `layers` and `rows` vertices along x, y and z."""
        size = VEC3.to_c(half_extents), columns, layers, rows
        return cls._owning(_made(lib.zoe_shape_create_soft_block, SoftDesc(**fields)._c, *size))

    def scaled(self, scale: Vector) -> Shape:
        """This shape, stretched along its own axes."""
        return self._owning(_made(lib.zoe_shape_create_scaled, self._c, VEC3.to_c(scale)))

    def _desc(self) -> Any:
        desc = filled("zoe_shape_desc", lib.zoe_shape_desc_init)
        check(lib.zoe_shape_describe(self._c, desc))
        return desc

    def _describe_soft(self) -> dict[str, Any]:
        soft = SoftDesc._read(lib.zoe_shape_describe_soft, self._c)
        desc = soft._c
        found = {"type": ShapeType.SOFT, "soft": SoftDesc(**soft.as_dict())}
        found["points"] = _copied(desc.vertices, desc.vertex_count)
        if desc.tetrahedron_count:
            return found | {"tetrahedra": _copied(desc.tetrahedra, desc.tetrahedron_count, 4)}
        return found | {"triangles": _copied(desc.triangles, desc.triangle_count, 3)}

    def describe(self) -> dict[str, Any]:
        """The numbers that define it: `Shape(**shape.describe()) == shape`."""
        desc = self._desc()
        if desc.type == ShapeType.SOFT:
            return self._describe_soft()
        found: dict[str, Any] = {"type": ShapeType(desc.type)}
        for name in "radius", "half_height", "spacing_x", "spacing_z":
            if getattr(desc, name):
                found[name] = getattr(desc, name)
        if desc.type == ShapeType.BOX:
            found["half_extents"] = VEC3.from_c(desc.half_extents, None)
        if desc.point_count:
            found["points"] = _copied(desc.points, desc.point_count)
        if desc.triangle_count:
            found["triangles"] = _copied(desc.triangles, desc.triangle_count, 3)
        if desc.part_count:
            found["parts"] = [ShapePart._copy_of(p, self) for p in desc.parts[0 : desc.part_count]]
        if desc.rows:
            found["heights"] = _copied(desc.heights, desc.rows, desc.columns)
        if desc.material_count:
            found["materials"] = Table(Material, _copied(desc.materials, desc.material_count))
            found["material_indices"] = _copied(desc.material_indices, *_index_shape(desc))
        if desc.source:
            found["source"] = self._retaining(desc.source)
            found["scale"] = VEC3.from_c(desc.scale, None)
        return found

    @property
    def type(self) -> ShapeType:
        return ShapeType(self._desc().type)

    @property
    def properties(self) -> ShapeProperties:
        """Its volume, inertia and bounds."""
        return ShapeProperties._read(lib.zoe_shape_get_properties, self._c)

    @property
    def hash(self) -> int:
        """Of its content: the same on every machine and in every release."""
        return lib.zoe_shape_hash(self._c)

    def material(self, part: int) -> tuple[int, Material]:
        """The number and the material of a triangle or a compound's part, as a hit counts them."""
        number = ffi.new("uint32_t *")
        material = Material._read(lib.zoe_shape_get_material, self._c, part, number)
        return number[0], material

    def triangulate(self) -> NDArray[np.float32]:
        """Triangles to draw, as (n, 3, 3): each one's corners, counter-clockwise from outside."""
        call = functools.partial(lib.zoe_shape_triangulate, self._c)
        return listed("zoe_vec3", call, width=3).reshape(-1, 3, 3)

    def triangle_parts(self) -> NDArray[np.uint32]:
        """The part that each of those belongs to."""
        return listed("uint32_t", functools.partial(lib.zoe_shape_triangle_parts, self._c))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Shape {self.type.name.lower()} {self.hash:016x}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Shape, **self.describe()), ()
