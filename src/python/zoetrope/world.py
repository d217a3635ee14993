"""Worlds: immutable values, of which a tick makes the next."""

from __future__ import annotations

from typing import Any, Callable, Iterable

from ._handles import Data, Path, c_bytes, c_path, pointer_of
from ._native import ffi, lib
from .edits import Edits, locked
from .engine import current
from .errors import check
from .queries import WorldQueries
from .records import LoadInfo, Settings
from .shape import Shape
from .soft import SoftReads
from .storage import Omit, load_desc, save_desc, saved

__all__ = ["World"]


class World(WorldQueries, SoftReads):
    """A snapshot of everything. To roll back, keep it. Worlds with the same bits are equal."""

    __slots__ = ("_load_info",)
    _load_info: LoadInfo

    def __init__(self, settings: Settings = Settings(), /, **fields: Any) -> None:
        """An empty world at tick 0. The keywords are fields of Settings."""
        made = ffi.new("zoe_world **")
        check(lib.zoe_world_create(current(), Settings._checked(settings, **fields)._c, made))
        self._own(made[0])

    @staticmethod
    def _retaining(borrowed: Any) -> World:
        return World._owning(lib.zoe_world_retain(borrowed))

    def _next(self, function: Callable[..., int], *arguments: Any) -> World:
        made = ffi.new("zoe_world **")
        check(function(current(), self._c, *arguments, made))
        return World._owning(made[0])

    def _replaced(self, function: Callable[..., int], edits: Edits | None, *first: Any) -> World:
        """Calls a function that releases a world and puts another in its place."""
        with locked([edits]) as (given,):
            place = ffi.new("zoe_world **", lib.zoe_world_retain(self._c))
            try:
                check(function(*first, current(), place, given))
            finally:
                after = World._owning(place[0])
        return after

    def tick(self, edits: Edits | None = None) -> World:
        """The world one tick on, with `edits` made first. Neither changes."""
        with locked([edits]) as (given,):
            return self._next(lib.zoe_tick, given)

    def advance(self, edits: Edits | None = None) -> World:
        """As `tick`, and then clears `edits`."""
        return self._replaced(lib.zoe_advance, edits)

    def apply(self, edits: Edits | None) -> World:
        """The world with `edits` made, and no time passed. Neither changes."""
        with locked([edits]) as (given,):
            return self._next(lib.zoe_apply, given)

    def commit(self, edits: Edits | None) -> World:
        """As `apply`, and then clears `edits`."""
        return self._replaced(lib.zoe_commit, edits)

    def tick_again(self, edits: Edits | None, past: tuple[World, Edits | None, World]) -> World:
        """As `tick`, but runs only the bodies that differences from an earlier tick can reach.
        `past` is that tick's first world, its edits and the world that it made."""
        before, past_edits, after = past
        with locked([edits, past_edits]) as (given, past_given):
            fields = pointer_of(before, "World"), past_given, pointer_of(after, "World")
            return self._next(lib.zoe_tick_again, given, ffi.new("zoe_past_tick *", fields))

    def to_bytes(self, *, omit: Omit = False, base: World | None = None) -> bytes:
        """A portable snapshot; or with a `base` that the reader has, only what differs from it.
        `omit` lists the shapes that the reader has, or their hashes, or is True for all."""
        kept: list[object] = []
        return saved(lib.zoe_world_save, self._c, save_desc(omit, base, kept))

    def save(self, path: Path, *, omit: Omit = False, base: World | None = None) -> None:
        """The same to a file. An old one is replaced only once the new one is whole."""
        kept: list[object] = []
        check(
            lib.zoe_world_save_file(current(), self._c, save_desc(omit, base, kept), c_path(path))
        )

    @staticmethod
    def _loaded(
        function: Callable[..., int], shapes: Iterable[Shape], base: object, *source: Any
    ) -> World:
        kept: list[object] = []
        made = ffi.new("zoe_world **")
        info = LoadInfo._read(function, current(), *source, load_desc(shapes, base, kept), made)
        world = World._owning(made[0])
        world._load_info = info
        return world

    @staticmethod
    def from_bytes(data: Data, *, shapes: Iterable[Shape] = (), base: World | None = None) -> World:
        """`shapes` supplies those that were left out, and `base` is that of a delta."""
        data = c_bytes(data)
        return World._loaded(lib.zoe_world_load, shapes, base, data, len(data))

    @staticmethod
    def load(path: Path, *, shapes: Iterable[Shape] = (), base: World | None = None) -> World:
        """The same from a file."""
        return World._loaded(lib.zoe_world_load_file, shapes, base, c_path(path))

    @property
    def load_info(self) -> LoadInfo | None:
        """Where it came from, if `load` or `from_bytes` returned it."""
        return getattr(self, "_load_info", None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, World):
            return NotImplemented
        return self._c == other._c or (self.hash == other.hash and not self.diff(other))

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<World of {self.body_count} bodies at tick {self.tick_count}, {self.hash:016x}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return World.from_bytes, (self.to_bytes(),)
