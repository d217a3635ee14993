"""Replays: a first world, then each step's edits and hash, with keyframes to seek by."""

from __future__ import annotations

from typing import Any, Callable, Iterator

from ._handles import Data, Lender, Path, c_bytes, c_path, filled, pointer_of
from ._native import ffi, lib
from .edits import Edits, locked
from .engine import current
from .errors import ArgumentError, check
from .records import ReplayReport
from .world import World

__all__ = ["Recorder", "Replay"]


class Recorder(Lender):
    """Writes a replay, to a file as the steps come or else to memory. The end of a `with` block
    finishes it. One that is never finished reads as cut off, with every step that it had."""

    __slots__ = ("_is_finished",)
    _kind = "Recorder"
    _release = lib.zoe_recorder_destroy

    def __init__(
        self, world: World, path: Path | None = None, *, keyframe_interval: int | None = None
    ) -> None:
        """`keyframe_interval` is the ticks between whole worlds: 600, or 0 for the first only."""
        name = ffi.NULL if path is None else ffi.new("char[]", c_path(path))
        desc = filled("zoe_recorder_desc", lib.zoe_recorder_desc_init, path=name)
        if keyframe_interval is not None:
            desc.keyframe_interval = keyframe_interval
        made = ffi.new("zoe_recorder **")
        check(lib.zoe_recorder_create(current(), pointer_of(world, "World"), desc, made))
        self._own(made[0])
        self._is_finished = False

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        if kind is None and not self._is_finished:
            self.finish()

    def add(self, edits: Edits | None, after: World) -> None:
        """Records that `tick` or `apply` made `after` from the last recorded world and `edits`."""
        with self._changing() as recorder, locked([edits]) as (given,):
            check(lib.zoe_recorder_add(recorder, given, pointer_of(after, "World")))

    def _step(self, function: Callable[..., int], world: World, edits: Edits | None) -> World:
        pointer_of(world, "World")
        with self._changing() as recorder:
            return world._replaced(function, edits, recorder)

    def advance(self, world: World, edits: Edits | None = None) -> World:
        """`world.advance(edits)`, recorded. `world` must be the last that was recorded."""
        return self._step(lib.zoe_recorder_advance, world, edits)

    def commit(self, world: World, edits: Edits | None) -> World:
        """The same for `world.commit(edits)`."""
        return self._step(lib.zoe_recorder_commit, world, edits)

    def finish(self) -> None:
        """Marks the recording as whole, and waits until its file is on the disk."""
        with self._changing() as recorder:
            check(lib.zoe_recorder_finish(recorder))
            self._is_finished = True

    def to_bytes(self) -> bytes:
        """A recording in memory, as it is so far."""
        size = ffi.new("size_t *")
        with self._reading() as recorder:
            data = lib.zoe_recorder_data(recorder, size)
            if not data:
                raise ArgumentError("this recording is in a file, not in memory")
            return bytes(ffi.buffer(data, size[0]))


class Replay(Lender):
    """Plays a replay. Iterating steps it to its end, and gives each new world."""

    __slots__ = ()
    _kind = "Replay"
    _release = lib.zoe_replay_destroy

    def __init__(self, data: Data) -> None:
        """Opens it at its first world, having checked every checksum."""
        data, made = c_bytes(data), ffi.new("zoe_replay **")
        check(lib.zoe_replay_open(current(), data, len(data), made))
        self._own(made[0])

    @staticmethod
    def load(path: Path) -> Replay:
        made = ffi.new("zoe_replay **")
        check(lib.zoe_replay_open_file(current(), c_path(path), made))
        return Replay._owning(made[0])

    @staticmethod
    def verify(data: Data) -> ReplayReport:
        """Plays a whole replay. It raises DivergedError at the first hash that differs, and
        RevisionError if the hashes are of another physics revision."""
        data = c_bytes(data)
        return ReplayReport._read(lib.zoe_replay_verify, current(), data, len(data))

    @staticmethod
    def verify_file(path: Path) -> ReplayReport:
        return ReplayReport._read(lib.zoe_replay_verify_file, current(), c_path(path))

    @property
    def report(self) -> ReplayReport:
        """What it holds, and how playing it has gone."""
        with self._reading() as replay:
            return ReplayReport._read(lib.zoe_replay_get_report, replay)

    @property
    def world(self) -> World:
        """The world that playing has reached."""
        with self._reading() as replay:
            return World._retaining(lib.zoe_replay_world(replay))

    @property
    def at_end(self) -> bool:
        with self._reading() as replay:
            return lib.zoe_replay_at_end(replay)

    def _play(self, function: Callable[..., int], *arguments: Any) -> World:
        with self._changing() as replay:
            check(function(replay, current(), *arguments))
            return self.world

    def step(self) -> World:
        """Plays one step. A missed hash is noted in the report, and is no failure."""
        return self._play(lib.zoe_replay_step)

    def seek(self, tick: int) -> World:
        """Goes, forwards or back, to the last world with this tick count."""
        return self._play(lib.zoe_replay_seek, tick)

    def __iter__(self) -> Iterator[World]:
        while not self.at_end:
            yield self.step()
