"""Who owns what in C.

Nothing is freed while Python can reach it: there is no close(), and what C lends is retained or
copied at once. cffi releases the GIL in every call, so whatever can change has a lock.
"""

import os
import threading
from contextlib import contextmanager
from typing import Any, Callable, ClassVar, Iterator, TypeVar, Union

import numpy as np

from ._native import ffi
from .errors import ArgumentError, BusyError

Path = Union[str, "os.PathLike[str]"]
Data = Union[bytes, bytearray, memoryview]
H = TypeVar("H", bound="Handle")


class Handle:
    """Owns one pointer for all of its life."""

    __slots__ = ("_c", "_pin", "__weakref__")
    _kind: ClassVar[str]
    _release: ClassVar[Any]
    _c: Any

    def _own(self, pointer: Any) -> None:
        owned = ffi.gc(pointer, self._release)
        if hasattr(self, "_c"):
            raise TypeError(f"this {self._kind} has been made already")
        # The cycle collector would free the pointer before it ran the __del__ methods that may yet
        # use it. It does not look into arrays, so it leaves this one to its reference count.
        self._pin = np.empty((), object)
        self._pin[()] = owned
        self._c = owned

    @classmethod
    def _owning(cls: type[H], pointer: Any) -> H:
        made = object.__new__(cls)
        made._own(pointer)
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {self._kind} cannot be copied or pickled")


class Immutable(Handle):
    __slots__ = ()

    def __copy__(self: H) -> H:
        return self

    def __deepcopy__(self: H, memo: object) -> H:
        return self


class Lender(Handle):
    """Something that changes, and lends out pointers that last until it does."""

    __slots__ = ("_lock", "_users")

    def _own(self, pointer: Any) -> None:
        super()._own(pointer)
        self._lock = threading.RLock()
        self._users = 0

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        with self._lock:
            before = self._users
            try:
                self._users = before + 1
                yield self._c
            finally:
                self._users = before

    @contextmanager
    def _changing(self) -> Iterator[Any]:
        with self._reading() as pointer:
            if self._users > 1:
                raise BusyError(
                    f"a {self._kind} cannot be changed from inside one of its own calls"
                )
            yield pointer


def pointer_of(handle: object, kind: str) -> Any:
    if not isinstance(handle, Handle) or handle._kind != kind:
        raise TypeError(f"expected {kind}, got {type(handle).__name__}")
    return handle._c


def pointer_or_null(handle: object, kind: str) -> Any:
    return ffi.NULL if handle is None else pointer_of(handle, kind)


def c_string(name: str, encoded: bytes) -> bytes:
    if b"\0" in encoded:
        raise ArgumentError(f"the {name} has a null character in it")
    return encoded


def c_path(path: Path) -> bytes:
    return c_string("path", os.fsencode(path))


def c_bytes(data: Data) -> bytes:
    """Bytes that no other thread can change while C reads them."""
    return data if type(data) is bytes else memoryview(data).tobytes()


def filled(c_name: str, initialise: Callable[[Any, int], None], **fields: Any) -> Any:
    """A descriptor. The caller keeps alive what its fields point to."""
    desc = ffi.new(f"{c_name} *")
    initialise(desc, ffi.sizeof(c_name))
    for name, value in fields.items():
        try:
            setattr(desc, name, value)
        except OverflowError as error:
            raise ArgumentError(f"{name}: {error}") from None
    return desc
