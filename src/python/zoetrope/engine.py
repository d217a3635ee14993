"""Engines: threads and scratch memory. Nothing in one can change a result, so calls do not name
theirs. Each thread has a current engine, which is made when it is first needed."""

from __future__ import annotations

import os
import threading
from contextvars import ContextVar
from typing import Any

from ._fields import Choice
from ._handles import Handle, filled
from ._native import ffi, lib
from .enums import PairFinder, Phase, Simd
from .errors import check, text
from .records import TickStats

__all__ = ["Engine", "supported_simd"]


class _Current(threading.local):
    is_forked = False

    def __init__(self) -> None:
        self.own: Engine | None = None
        self.mark = object()


_current = _Current()
_entered: ContextVar[tuple[tuple[object, Engine], ...]] = ContextVar("entered", default=())
"""The open `with` blocks. Each has its thread's mark, since a context can be copied to another."""


class Engine(Handle):
    """Inside `with engine:`, the calls of this thread or asyncio task use it. It does one thing at
    a time: a tick that another thread starts on it meanwhile raises BusyError."""

    __slots__ = ()
    _kind = "Engine"
    _release = lib.zoe_engine_destroy

    def __init__(
        self,
        threads: int = 0,
        *,
        simd: Simd | str = Simd.AUTO,
        pair_finder: PairFinder | str = PairFinder.HASH,
        memory_limit: int = 0,
    ) -> None:
        """With 0 `threads` it takes OpenMP's default, or 1 in a forked process. `memory_limit` is
        in bytes, and 0 is none."""
        desc = filled(
            "zoe_engine_desc",
            lib.zoe_engine_desc_init,
            threads=threads or int(_Current.is_forked),
            simd=Choice(Simd).to_c(simd),
            pair_finder=Choice(PairFinder).to_c(pair_finder),
            memory_limit=memory_limit,
        )
        made = ffi.new("zoe_engine **")
        check(lib.zoe_engine_create(desc, made))
        self._own(made[0])

    @staticmethod
    def current() -> Engine:
        """That of the innermost `with` block of this thread or task, or else the thread's own."""
        blocks = _entered.get()
        engine = blocks[-1][1] if blocks and blocks[-1][0] is _current.mark else _current.own
        if engine is None:
            engine = _current.own = Engine()
        return engine

    def make_default(self) -> None:
        """Makes this the engine that this thread uses outside `with` blocks."""
        _current.own = self

    def __enter__(self) -> Engine:
        _entered.set((*_entered.get(), (_current.mark, self)))
        return self

    def __exit__(self, *error: object) -> None:
        _entered.set(_entered.get()[:-1])

    @property
    def threads(self) -> int:
        return lib.zoe_engine_threads(self._c)

    @property
    def simd(self) -> Simd:
        """The width in use; never AUTO."""
        return Simd(lib.zoe_engine_simd(self._c))

    @property
    def memory(self) -> int:
        """The bytes held by the engine and by all that it made."""
        return lib.zoe_engine_memory(self._c)

    @property
    def stats(self) -> TickStats:
        """Figures of its latest tick."""
        return TickStats._read(lib.zoe_engine_stats, self._c)

    @property
    def phase_seconds(self) -> dict[str, float]:
        """The wall time of each phase of its latest tick."""
        return {
            text(lib.zoe_phase_name(phase)): lib.zoe_engine_phase_seconds(self._c, phase)
            for phase in Phase
        }

    def trim(self) -> None:
        """Gives scratch memory and spare buffers back."""
        check(lib.zoe_engine_trim(self._c))

    def __repr__(self) -> str:
        return f"<Engine of {self.threads} threads, {text(lib.zoe_simd_name(self.simd))}>"


def supported_simd() -> list[Simd]:
    """The widths that this build can run on this processor."""
    return [simd for simd in Simd if simd != Simd.AUTO and lib.zoe_simd_supported(simd)]


def current() -> Any:
    return Engine.current()._c


def _leave_the_parents_engines() -> None:
    """OpenMP's workers do not survive a fork, and a tick would wait for them for ever."""
    _Current.is_forked = True
    _current.own = None
    _current.mark = object()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_the_parents_engines)
