"""Many worlds, ticked, read and edited together with no loop in Python."""

from __future__ import annotations

import operator
import threading
from contextlib import contextmanager
from typing import Any, Callable, Iterable, Iterator, Sequence, TypeVar, Union, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, pointer, wholes
from ._handles import Immutable, pointer_of
from ._native import ffi, lib
from .bulk_edits import BulkEdits
from .edits import Edits, locked
from .engine import current
from .errors import ArgumentError, check
from .record import Record, Table
from .records import BodyState, JointState, Pose
from .shape import Shape
from .world import World

__all__ = ["EditLists", "Worlds"]

R = TypeVar("R", bound=Record)
Selection = Union[slice, Sequence[int], NDArray[Any]]


class EditLists(BulkEdits):
    """An edit list for each of many worlds. `lists[k]` is that of world k. The bulk edits write to
    them all, with the same ids in each: values have one row for each world, or one for all."""

    __slots__ = ("_items", "_pointers", "_lock")
    _items: list[Edits]
    _pointers: Any

    def __new__(cls, worlds: Iterable[World], stream: int = 0) -> EditLists:
        lists = object.__new__(cls)
        lists._items = [Edits(world, stream) for world in worlds]
        lists._pointers = ffi.new("zoe_edits *[]", [edits._c for edits in lists._items])
        lists._lock = threading.RLock()
        for edits in lists._items:
            edits._lock = lists._lock
        return lists

    def _lists(self) -> tuple[Any, tuple[int, ...]]:
        return self._pointers, (len(self),)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> Edits:
        return self._items[operator.index(index)]

    def __iter__(self) -> Iterator[Edits]:
        return iter(self._items)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("EditLists cannot be copied or pickled; each of its lists can")

    def clear(self) -> None:
        with self._lock:
            lib.zoe_each_edits_clear(self._pointers, len(self))


EditsForMany = Union[EditLists, Edits, Iterable[Edits | None], None]


class Worlds(Immutable):
    """An immutable sequence of worlds. They share the engine's threads, and small ones with equal
    settings share SIMD lanes. Each gets the bits that it would get alone.

    A bulk read takes the same ids from each, and gives a table with an axis of worlds in front."""

    __slots__ = ("_count",)
    _kind = "Worlds"
    _release = lib.zoe_each_world_release

    def __init__(self, worlds: Iterable[World]) -> None:
        owned = [pointer_of(world, "World") for world in worlds]
        array = ffi.new("zoe_world *[]", [*owned, ffi.NULL])
        lib.zoe_each_world_retain(array)
        self._own(array)

    def _own(self, pointer: Any) -> None:
        super()._own(pointer)
        self._count = len(pointer) - 1

    @staticmethod
    def _retaining(addresses: Array) -> Worlds:
        if addresses.ndim != 1:
            raise IndexError(f"worlds have one axis, and the index gives {addresses.ndim}")
        array = ffi.new("zoe_world *[]", len(addresses) + 1)
        ffi.memmove(array, np.ascontiguousarray(addresses), addresses.nbytes)
        lib.zoe_each_world_retain(array)
        return Worlds._owning(array)

    def _addresses(self) -> Array:
        return np.frombuffer(ffi.buffer(self._c, self._count * ffi.sizeof("void *")), np.uintp)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[World]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> World:
        ...

    @overload
    def __getitem__(self, index: Selection) -> Worlds:
        ...

    def __getitem__(self, index: Any) -> World | Worlds:
        """One world, or those of a slice, a mask or an array of indices."""
        chosen = self._addresses()[index]
        if chosen.ndim:
            return self._retaining(chosen)
        return World._retaining(ffi.cast("zoe_world *", int(chosen)))

    def replace(self, index: int | Selection, worlds: World | Worlds) -> Worlds:
        """A copy in which those at `index` are `worlds`: to start some episodes afresh, say."""
        others = worlds if isinstance(worlds, Worlds) else Worlds([worlds])
        addresses, news = self._addresses().copy(), others._addresses()
        addresses[index] = news[0] if len(news) == 1 else news
        return self._retaining(addresses)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Worlds) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.hashes.tobytes())

    def __repr__(self) -> str:
        return f"<{len(self)} Worlds>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Each world and each shape is stored once, however often it occurs."""
        distinct, places = np.unique(self._addresses(), return_inverse=True)
        shapes: dict[int, Shape] = {}
        stored = []
        for world in self._retaining(distinct):
            own = [shapes.setdefault(shape.hash, shape) for shape in world.shapes]
            stored.append((world.to_bytes(omit=own), own))
        return _restored, (stored, places)

    @contextmanager
    def _locked(self, edits: EditsForMany) -> Iterator[Any]:
        if edits is None:
            yield ffi.NULL
            return
        if not isinstance(edits, EditLists):
            edits = [edits] * len(self) if isinstance(edits, Edits) else list(edits)
        if len(edits) != len(self):
            raise ArgumentError(f"{len(self)} worlds need as many edit lists, got {len(edits)}")
        if isinstance(edits, EditLists):
            with edits._lock:
                yield edits._pointers
        else:
            with locked(edits) as pointers:
                yield pointers

    def tick(self, edits: EditsForMany = None) -> Worlds:
        """The worlds one tick on. `edits` is a list for each, or one for all. Nothing changes."""
        made = ffi.new("zoe_world *[]", len(self) + 1)
        with self._locked(edits) as lists:
            check(lib.zoe_tick_many(current(), self._c, lists, len(self), made))
            return Worlds._owning(made)

    def advance(self, edits: EditsForMany = None) -> Worlds:
        """As `tick`, and then clears the edits."""
        after = self._retaining(self._addresses())
        with self._locked(edits) as lists:
            check(lib.zoe_advance_many(current(), after._c, lists, len(self)))
        return after

    def _numbers(self, function: Callable[[Any, Any], None]) -> NDArray[np.uint64]:
        numbers = np.empty(len(self), np.uint64)
        function(self._c, pointer(numbers, "uint64_t"))
        return numbers

    @property
    def hashes(self) -> NDArray[np.uint64]:
        return self._numbers(lib.zoe_each_world_hash)

    @property
    def tick_counts(self) -> NDArray[np.uint64]:
        return self._numbers(lib.zoe_each_world_tick_count)

    def _rows(self, kind: type[R], function: Callable[..., int], ids: ArrayLike) -> Table[R]:
        ids, at = wholes("ids", ids), ffi.new("size_t *")
        table, rows = kind._empty((len(self), *ids.shape))
        status = function(self._c, pointer(ids, "uint64_t"), ids.size, rows, at)
        check(status, f"world {at[0]}: ")
        return table

    def states(self, bodies: ArrayLike) -> Table[BodyState]:
        return self._rows(BodyState, lib.zoe_each_world_states, bodies)

    def poses(self, bodies: ArrayLike) -> Table[Pose]:
        return self._rows(Pose, lib.zoe_each_world_poses, bodies)

    def joint_states(self, joints: ArrayLike) -> Table[JointState]:
        return self._rows(JointState, lib.zoe_each_world_joint_states, joints)


def _restored(stored: list[tuple[bytes, list[Shape]]], places: Array) -> Worlds:
    return Worlds(World.from_bytes(data, shapes=shapes) for data, shapes in stored)[places]
