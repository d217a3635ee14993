"""How each kind of value crosses to C and back: one at a time, and as a column of many."""

from __future__ import annotations

import enum
import functools
import operator
from typing import TYPE_CHECKING, Any, Callable, Generic, NoReturn, TypeVar, overload

import numpy as np

from ._arrays import Array, dtype_of, pointer, reals, wholes
from ._handles import Handle, pointer_of, pointer_or_null
from ._native import ffi
from .errors import ArgumentError, text
from .vectors import Position, Quat, Vec3

if TYPE_CHECKING:
    from .record import Record
    from .shape import Shape

T = TypeVar("T")
E = TypeVar("E", bound=enum.Enum)
R = TypeVar("R", bound="Record")
V = TypeVar("V", Vec3, Position, Quat)


class Codec(Generic[T]):
    points = False
    """Whether the C value is only good while the Python one lives."""

    def from_c(self, value: Any, owner: object) -> T:
        """`owner` keeps alive what `value` points to."""
        same: T = value
        return same

    def to_c(self, value: Any) -> Any:
        return value

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        """Adds to `kept` what the result points to."""
        raise TypeError(f"{name} cannot be given as an array")


class Real(Codec[float]):
    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return reals(name, values, dtype)


class Whole(Codec[int]):
    def to_c(self, value: Any) -> int:
        return operator.index(value)

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return wholes(name, values, dtype)


class Truth(Codec[bool]):
    def from_c(self, value: Any, owner: object) -> bool:
        return bool(value)

    def to_c(self, value: Any) -> int:
        return int(value) if isinstance(value, np.bool_) else operator.index(value)

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        array = np.asarray(values)
        return array.astype(dtype) if array.dtype == bool else wholes(name, array, dtype)


class Text(Codec[str]):
    def from_c(self, value: Any, owner: object) -> str:
        return text(value)

    def to_c(self, value: Any) -> bytes:
        return str.encode(value)


def _word(name: str) -> str:
    return name.strip().upper().replace("_", "")


@functools.cache
def _values_by_word(kind: type[enum.Enum]) -> dict[str, int]:
    return {_word(name): member.value for name, member in kind.__members__.items()}


class Choice(Codec[E]):
    def __init__(self, kind: type[E]) -> None:
        self.kind = kind

    def from_c(self, value: Any, owner: object) -> E:
        return self.kind(value)

    def to_c(self, value: Any) -> int:
        """A member, its number, or its name; case and `_` do not count. Flags join with `|`."""
        if isinstance(type(value), enum.EnumMeta) and type(value) is not self.kind:
            raise TypeError(f"expected {self.kind.__name__}, got {value!r}")
        members = self.kind.__members__
        try:
            if not isinstance(value, str):
                return int(self.kind(operator.index(value)).value)
            names = value.split("|") if issubclass(self.kind, enum.Flag) else [value]
            bits = 0
            for name in names:
                bits |= _values_by_word(self.kind)[_word(name)]
            return bits
        except (KeyError, ValueError):
            known = ", ".join(members).lower()
            raise ArgumentError(
                f"{value!r} is no {self.kind.__name__}; there are {known}"
            ) from None

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return wholes(name, self.to_c(values) if isinstance(values, str) else values, dtype)


class Numbers(Codec[V]):
    def __init__(self, kind: type[V]) -> None:
        self.kind: type[V] = kind
        self.components: Callable[[Any], Any] = operator.attrgetter(*kind._fields)
        self.width = len(kind._fields)

    def from_c(self, value: Any, owner: object) -> V:
        return self.kind._make(self.components(value))

    def to_c(self, value: Any) -> tuple[Any, ...]:
        if not hasattr(value, "__getitem__") or isinstance(value, (np.generic, bytes, dict)):
            raise TypeError(f"expected {self.width} numbers, got {type(value).__name__}")
        numbers = tuple(value)
        # cffi would fill a short one with zeros.
        if len(numbers) != self.width:
            raise ArgumentError(f"expected {self.width} numbers, got {len(numbers)}")
        return numbers

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return reals(name, values, dtype.base, self.width)


class Shapes(Codec["Shape | None"]):
    points = True

    def from_c(self, value: Any, owner: object) -> Shape | None:
        from .shape import Shape

        return Shape._retaining(value) if value else None

    def to_c(self, value: Any) -> Any:
        return pointer_or_null(value, "Shape")

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        is_one = isinstance(values, Handle)
        shapes = [pointer_of(shape, "Shape") for shape in ([values] if is_one else values)]
        kept.append(shapes)
        addresses = np.frombuffer(ffi.buffer(ffi.new("zoe_shape *[]", shapes)), dtype)
        return addresses.reshape(()) if is_one else addresses


class Nested(Codec[R]):
    def __init__(self, kind: type[R]) -> None:
        self.kind = kind
        self.points = kind._points

    def from_c(self, value: Any, owner: object) -> R:
        return self.kind._copy_of(value, owner)

    def to_c(self, value: Any) -> Any:
        return self.kind._pointer_of(value)[0]

    def column(self, name: str, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return self.kind._array_of(name, values, kept)


REAL = Real()
WHOLE = Whole()
TRUTH = Truth()
TEXT = Text()
VEC3 = Numbers(Vec3)
POSITION = Numbers(Position)
QUAT = Numbers(Quat)
SHAPE = Shapes()


class Field(Generic[T]):
    """A read-only attribute of a record. It is written only while the record is being made."""

    def __init__(self, codec: Codec[Any]) -> None:
        self.codec = codec

    def __set_name__(self, owner: type[Record], name: str) -> None:
        self.name = name
        self.c_name = name.removesuffix("_")

    @overload
    def __get__(self, record: None, owner: object = None) -> Field[T]:
        ...

    @overload
    def __get__(self, record: Record, owner: object = None) -> T:
        ...

    def __get__(self, record: Record | None, owner: object = None) -> Any:
        return self if record is None else self.read(record)

    def __set__(self, record: Record, value: NoReturn) -> None:
        raise AttributeError(f"a record cannot change: use replace({self.name}=...)")

    def read(self, record: Record) -> Any:
        return self.codec.from_c(getattr(record._c, self.c_name), record)

    def write(self, record: Record, value: Any) -> None:
        setattr(record._c, self.c_name, self.codec.to_c(value))
        if self.codec.points:
            record._kept[self.name] = value

    def column(self, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        return self.codec.column(self.name, values, dtype, kept)

    def fill(self, array: Array, column: Array) -> None:
        array[self.name] = column


class Maybe(Field[T]):
    """None unless the field `has_NAME` is set."""

    def read(self, record: Record) -> Any:
        return super().read(record) if getattr(record._c, f"has_{self.name}") else None

    def write(self, record: Record, value: Any) -> None:
        setattr(record._c, f"has_{self.name}", value is not None)
        default = getattr(record._blank._c, self.name)
        setattr(record._c, self.name, default if value is None else self.codec.to_c(value))

    def fill(self, array: Array, column: Array) -> None:
        super().fill(array, column)
        array[f"has_{self.name}"] = 1


class Items(Field[T]):
    """An array in the struct, or a pointer to one. `count` is the field that has its length."""

    def __init__(self, codec: Codec[Any], count: str | None) -> None:
        super().__init__(codec)
        self.count = count

    def read(self, record: Record) -> Any:
        items = getattr(record._c, self.name)
        count = getattr(record._c, self.count) if self.count else len(items)
        return tuple(self.codec.from_c(items[i], record) for i in range(count if items else 0))

    def write(self, record: Record, value: Any) -> None:
        c_type = ffi.typeof(getattr(record._c, self.name))
        dtype = dtype_of(c_type.item.cname)
        kept: list[object] = []
        values = value if hasattr(value, "__array__") else list(value)
        array = self.codec.column(self.name, values, dtype, kept)
        if array.ndim != 1 + dtype.ndim:
            raise ArgumentError(f"expected one list, got the shape {array.shape}")
        items = pointer(array, c_type.item.cname)
        if c_type.kind == "pointer":
            setattr(record._c, self.name, items)
            record._kept[self.name] = items, kept
        elif len(array) == c_type.length or (self.count and len(array) < c_type.length):
            ffi.memmove(getattr(record._c, self.name), array, array.nbytes)
        else:
            most = "at most " if self.count else ""
            raise ArgumentError(f"expected {most}{c_type.length} items, got {len(array)}")
        if self.count:
            setattr(record._c, self.count, len(array))

    def column(self, values: Any, dtype: np.dtype[Any], kept: list[object]) -> Array:
        raise TypeError(f"{self.name} cannot be given for many at once")
