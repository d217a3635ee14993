"""A history: the last few ticks with their edits, which runs them again when one is corrected."""

from __future__ import annotations

import itertools
import operator
import threading
from types import TracebackType
from typing import Any, Callable, Generic, Iterable, Iterator, TypeVar

from ._handles import Lender, filled, pointer_of
from ._native import ffi, lib
from .constants import MAX_STREAM
from .edits import Edits, locked
from .engine import current
from .errors import NotFoundError, check
from .world import World

__all__ = ["GameHistory", "History"]

S = TypeVar("S")


class History(Lender):
    """Ticks are named by tick count: the edits of tick t take the world of t to that of t + 1.
    `history[t]` is that world. A correction costs only what it reaches."""

    __slots__ = ()
    _kind = "History"
    _release = lib.zoe_history_destroy

    def __init__(self, world: World, ticks: int) -> None:
        """Starts at `world`. It keeps the newest world and up to `ticks` before it."""
        made = ffi.new("zoe_history **")
        check(lib.zoe_history_create(current(), pointer_of(world, "World"), ticks, made))
        self._own(made[0])

    def _run(self, function: Callable[..., int], history: Any, *arguments: Any) -> World:
        check(function(history, current(), *arguments))
        return self.newest

    def _kept(self, function: Callable[[Any, int], Any], history: Any, tick: int, what: str) -> Any:
        found = function(history, tick) if tick in self else None
        if not found:
            first, last = self.ticks[0], self.ticks[-1]
            raise NotFoundError(f"no {what} of tick {tick} in a history of ticks {first} to {last}")
        return found

    @property
    def newest(self) -> World:
        with self._reading() as history:
            return World._retaining(lib.zoe_history_newest(history))

    @property
    def ticks(self) -> range:
        """The tick counts of the worlds that are kept."""
        with self._reading() as history:
            newest = lib.zoe_world_tick_count(lib.zoe_history_newest(history))
            return range(lib.zoe_history_oldest_tick(history), newest + 1)

    def __getitem__(self, tick: int) -> World:
        with self._reading() as history:
            return World._retaining(self._kept(lib.zoe_history_world, history, tick, "world"))

    def __len__(self) -> int:
        return len(self.ticks)

    def __contains__(self, tick: int) -> bool:
        return operator.index(tick) in self.ticks

    def __iter__(self) -> Iterator[World]:
        with self._reading():
            return iter([self[tick] for tick in self.ticks])

    def edits(self, tick: int) -> Edits:
        """A copy of those that were given for a tick."""
        with self._reading() as history:
            return Edits._copying(self._kept(lib.zoe_history_edits, history, tick, "edits"))

    def advance(self, edits: Edits | None = None) -> World:
        """Ticks the newest world, keeps a copy of `edits` and clears them. This and the calls that
        run ticks again return the newest world."""
        with self._changing() as history, locked([edits]) as (given,):
            return self._run(lib.zoe_history_advance, history, given)

    def correct(self, tick: int, edits: Edits | None) -> World:
        """Puts a copy of `edits` in place of those of `tick`, and runs from there again."""
        with self._changing() as history, locked([edits]) as (given,):
            return self._run(lib.zoe_history_correct, history, tick, given)

    def correct_many(self, first_tick: int, edits: Iterable[Edits | None]) -> World:
        """The same for ticks in a row, with one run. Here None keeps that tick's edits."""
        edits = list(edits)
        with self._changing() as history, locked(edits) as lists:
            return self._run(lib.zoe_history_correct_many, history, first_tick, lists, len(lists))

    def rerun(self, tick: int) -> World:
        """Runs from `tick` again, because an input that a game's step reads has changed."""
        with self._changing() as history:
            return self._run(lib.zoe_history_rerun, history, tick)

    def replace(self, world: World) -> World:
        """Puts `world` in place of the one with its tick count, runs from there again, and forgets
        the ticks before it."""
        with self._changing() as history:
            return self._run(lib.zoe_history_replace, history, pointer_of(world, "World"))

    def rewind(self, tick: int) -> World:
        """Forgets all that came after the world of `tick`."""
        with self._changing() as history:
            check(lib.zoe_history_rewind(history, tick))
            return self.newest


class GameHistory(History, Generic[S]):
    """A history that keeps a game's state, any Python value, with each world.

    Each time that a tick is run, `step(world, state, edits)` adds to its edits and returns the next
    state. It must leave `state` itself as it is. It may read the history, but not change it. If it
    raises, so does the call that ran it, and the history stays as it was."""

    # C keeps a number with each world, which is the key of its state here.
    __slots__ = ("_step", "_stream", "_states", "_keys", "_error")
    _error: BaseException | None

    def __init__(
        self,
        world: World,
        ticks: int,
        step: Callable[[World, S, Edits], S],
        state: S,
        stream: int = MAX_STREAM,
    ) -> None:
        """The step's automatic ids come from `stream`, which no other list may use."""
        first_key = ffi.new("uint64_t *")
        game = filled(
            "zoe_game_desc",
            lib.zoe_game_desc_init,
            stream=stream,
            state_size=ffi.sizeof("uint64_t"),
            state=first_key,
            step=lib.zoe_python_step,
        )
        made = ffi.new("zoe_history **")
        check(lib.zoe_history_create_game(current(), pointer_of(world, "World"), ticks, game, made))
        self._own(made[0])
        self._step = step
        self._stream = stream
        self._states = {0: state}
        self._keys = itertools.count(1)
        self._error = None

    def _keep(self, state: S) -> int:
        key = next(self._keys)
        self._states[key] = state
        return key

    def _key(self, history: Any, tick: int) -> int:
        return int(
            ffi.cast("uint64_t *", self._kept(lib.zoe_history_state, history, tick, "state"))[0]
        )

    def _take_step(self, world: Any, state: Any, edits: Any) -> None:
        """The step gets a world and a list of its own, which it may keep."""
        key, own = ffi.cast("uint64_t *", state), Edits._copying(edits, self._stream)
        key[0] = self._keep(self._step(World._retaining(world), self._states[key[0]], own))
        lib.zoe_edits_clear(edits)
        with locked([own]) as (written,):
            check(lib.zoe_edits_append(edits, written))

    def _run(self, function: Callable[..., int], history: Any, *arguments: Any) -> World:
        _running.games.append(self)
        try:
            status = function(history, current(), *arguments)
            if self._error is not None:
                raise self._error
            check(status)
        finally:
            _running.games.pop()
            self._error = None
            if len(self._states) > 2 * len(self):
                keys = [self._key(history, tick) for tick in self.ticks]
                self._states = {key: self._states[key] for key in keys}
        return self.newest

    def state(self, tick: int | None = None) -> S:
        """The game's state at a tick, or else the newest."""
        with self._reading() as history:
            return self._states[self._key(history, self.ticks[-1] if tick is None else tick)]

    def all_edits(self, tick: int) -> Edits:
        """A copy of a tick's edits with the step's after them: the list that a recorder needs."""
        with self._reading() as history:
            return Edits._copying(self._kept(lib.zoe_history_all_edits, history, tick, "edits"))

    def replace_game(self, world: World, state: S) -> World:
        """As `replace`, with that tick's state too."""
        with self._changing() as history:
            key = ffi.new("uint64_t *", self._keep(state))
            return self._run(lib.zoe_history_replace_game, history, pointer_of(world, "World"), key)


class _Running(threading.local):
    """The games that this thread is running, the innermost last."""

    def __init__(self) -> None:
        self.games: list[GameHistory[Any]] = []


_running = _Running()


def _step(context: Any, world: Any, state: Any, edits: Any) -> int:
    _running.games[-1]._take_step(world, state, edits)
    return lib.ZOE_OK


def _step_raised(kind: object, error: BaseException, traceback: TracebackType | None) -> None:
    _running.games[-1]._error = error.with_traceback(traceback)


ffi.def_extern("zoe_python_step", error=lib.ZOE_ERROR_ARGUMENT, onerror=_step_raised)(_step)
