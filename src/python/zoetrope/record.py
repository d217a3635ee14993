"""Records, which are C structs as immutable values, and tables, which are arrays of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, ClassVar, Generic, Iterator, TypeVar, overload

import numpy as np

from ._arrays import Array, dtype_of, listed, pointer
from ._fields import QUAT, Field, Nested
from ._native import ffi, lib
from .errors import ArgumentError, check
from .vectors import Quat

__all__ = ["Record", "Table"]

R = TypeVar("R", bound="Record")


class Record:
    """An immutable value with named fields. One that is left out has its default."""

    __slots__ = ("_c", "_kept")
    _c: Any
    _kept: dict[str, object]
    """What the struct's pointers point to."""

    dtype: ClassVar[np.dtype[Any]]
    _c_name: ClassVar[str]
    _fields: ClassVar[dict[str, Field[Any]]]
    _blank: ClassVar[Record]
    _points: ClassVar[bool]
    _grows: ClassVar[bool]

    def __init_subclass__(cls, c_name: str = "", **defaults: Any) -> None:
        if not c_name:
            return
        c_fields = dict(ffi.typeof(c_name).fields)
        cls._c_name = c_name
        cls.dtype = dtype_of(c_name)
        cls._fields = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        cls._grows = "struct_size" in c_fields
        cls._points = any(
            field.codec.points or c_fields[field.c_name].type.kind == "pointer"
            for field in cls._fields.values()
        )
        blank = ffi.new(f"{c_name} *")
        if cls._grows:
            getattr(lib, f"{c_name}_init")(blank, ffi.sizeof(c_name))
        elif hasattr(lib, f"{c_name}_init"):
            getattr(lib, f"{c_name}_init")(blank)
        else:
            for name, field in cls._fields.items():
                if field.codec is QUAT:
                    defaults[name] = Quat()
                elif isinstance(field.codec, Nested):
                    defaults[name] = field.codec.kind._blank
        cls._blank = cls._copy_of(blank[0], None).replace(**defaults)

    if not TYPE_CHECKING:

        def __new__(cls, *values, **fields):
            if values:
                most = 0 if cls._grows else len(cls._fields)
                named = dict(zip(cls._fields, values))
                if len(values) > most or named.keys() & fields.keys():
                    raise TypeError(f"{cls.__name__} takes {most} fields by position, each once")
                fields |= named
            return cls._copy_of(cls._blank._c[0], None)._written(fields)

    def replace(self: R, **fields: Any) -> R:
        """A copy in which these fields differ."""
        copy = self._copy_of(self._c[0], None)
        copy._kept = dict(self._kept)
        return copy._written(fields)

    def as_dict(self) -> dict[str, Any]:
        return {name: field.read(self) for name, field in self._fields.items()}

    @classmethod
    def table(cls: type[R], **columns: Any) -> Table[R]:
        """Many at once. Each field is an array or one value, and they are broadcast together."""
        if cls._points or cls._grows:
            raise TypeError(f"there are no tables of {cls.__name__}")
        return Table(cls, cls._blank._varied(columns, []))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or other._c_name != self._c_name:
            return NotImplemented
        return self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"{type(self).__name__}({fields})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _made, (type(self), self.as_dict())

    @classmethod
    def _field(cls, name: str) -> Field[Any]:
        if name not in cls._fields:
            raise TypeError(f"{cls.__name__} has no field {name!r}, only {', '.join(cls._fields)}")
        return cls._fields[name]

    def _written(self: R, fields: dict[str, Any]) -> R:
        for name, value in fields.items():
            field = self._field(name)
            try:
                field.write(self, value)
            except TypeError as error:
                raise TypeError(f"{name}: {error}") from None
            except (ValueError, OverflowError, IndexError) as error:
                raise ArgumentError(f"{name}: {error}") from None
        return self

    @classmethod
    def _copy_of(cls: type[R], struct: Any, owner: object) -> R:
        """`owner` keeps alive what the struct points to."""
        record = object.__new__(cls)
        record._c = ffi.new(f"{cls._c_name} *", struct)
        record._kept = {"": owner} if cls._points else {}
        return record

    @classmethod
    def _read(cls: type[R], function: Callable[..., int], *arguments: Any) -> R:
        """What a function gives through its last argument."""
        record = cls._copy_of(cls._blank._c[0], None)
        check(function(*arguments, record._c))
        return record

    @classmethod
    def _list(cls: type[R], function: Callable[..., int], *arguments: Any) -> Table[R]:
        """What a function gives through its last three."""
        return Table(cls, listed(cls._c_name, lambda *last: function(*arguments, *last)))

    @classmethod
    def _empty(cls: type[R], shape: tuple[int, ...]) -> tuple[Table[R], Any]:
        """A table for C to fill, and a pointer to it."""
        array = np.empty(shape, cls.dtype)
        return Table(cls, array), pointer(array, cls._c_name)

    @classmethod
    def _checked(cls: type[R], value: object, **fields: Any) -> R:
        if not isinstance(value, cls):
            raise TypeError(f"expected {cls.__name__}, got {type(value).__name__}")
        return value.replace(**fields) if fields else value

    @classmethod
    def _pointer_of(cls, value: object) -> Any:
        """The caller keeps the record alive."""
        return cls._checked(value)._c

    @classmethod
    def _array_of(cls, name: str, values: Any, kept: list[object]) -> Array:
        """A private array, from a record, a list of them or a table."""
        if isinstance(values, (Table, np.ndarray)):
            array = np.array(values, order="C")
            # A pointer or a size in an array could be anything.
            if array.dtype != cls.dtype or cls._points or cls._grows:
                raise TypeError(f"{name} must be {cls.__name__} records, got {array.dtype}")
            return array
        is_one = isinstance(values, Record)
        records = [cls._checked(value) for value in ([values] if is_one else values)]
        kept.append(records)
        array = np.frombuffer(b"".join(ffi.buffer(record._c) for record in records), cls.dtype)
        return array.reshape(()) if is_one else array

    def _varied(self, columns: dict[str, Any], kept: list[object], **ready: Array) -> Array:
        """An array of records that differ from this one in some fields. The `ready` columns are
        the package's own, and so may hold pointers."""
        for name, values in columns.items():
            ready[name] = self._field(name).column(values, self.dtype[name], kept)
        shapes = {name: a.shape[: a.ndim - self.dtype[name].ndim] for name, a in ready.items()}
        try:
            shape = np.broadcast_shapes(*shapes.values())
        except ValueError:
            raise ArgumentError(f"the shapes of these do not agree: {shapes}") from None
        array = np.empty(shape, self.dtype)
        array[...] = self._array_of("", self, kept)
        for name, column in ready.items():
            self._fields[name].fill(array, column)
        return array


def _made(kind: Callable[..., R], fields: dict[str, Any]) -> R:
    return kind(**fields)


class Table(Generic[R]):
    """Records in a structured NumPy array. `table.position` is a column of it, `table[3]` is a
    record, and a slice, a mask or an array of indices gives another table."""

    __slots__ = ("_record", "_array")

    def __init__(self, record: type[R], array: Array) -> None:
        if array.dtype != record.dtype or record._points or record._grows:
            raise TypeError(f"this is no table of {record.__name__}")
        self._record = record
        self._array = array

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._array, dtype) if copy else np.asarray(self._array, dtype)

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_") or name not in self._record._fields:
            raise AttributeError(f"the table has no column {name!r}")
        return self._array[name]

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[R]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> R:
        ...

    @overload
    def __getitem__(self, index: slice | Array | list[int]) -> Table[R]:
        ...

    @overload
    def __getitem__(self, index: str | tuple[Any, ...]) -> Any:
        ...

    def __getitem__(self, index: Any) -> Any:
        part = self._array[index]
        if isinstance(index, str):
            return part
        if part.ndim:
            return Table(self._record, part)
        items = ffi.from_buffer(f"{self._record._c_name}[]", part.tobytes())
        return self._record._copy_of(items[0], None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or other._record is not self._record:
            return NotImplemented
        return self.shape == other.shape and bool(np.all(self._array == other._array))

    def __repr__(self) -> str:
        return f"Table({self._record.__name__}, {np.array2string(self._array)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._record, self._array)
