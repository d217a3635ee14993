"""Scenes: worlds written as JSON."""

from __future__ import annotations

import itertools
import json
import os
from typing import Any, Callable, Iterator

from ._handles import Data, Immutable, Path, c_bytes, c_path, c_string
from ._native import ffi, lib
from .constants import NO_ID
from .edits import Edits
from .engine import current
from .errors import NotFoundError, check, text
from .world import World

__all__ = ["Scene"]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if not hasattr(value, "tolist"):
        raise TypeError(f"a scene cannot hold a {type(value).__name__}")
    return value.tolist()


class Scene(Immutable):
    """A first world, a script and the names of the bodies. `scene["ball"]` is a body's id."""

    __slots__ = ("_world",)
    _kind = "Scene"
    _release = lib.zoe_scene_destroy

    def __init__(self, source: dict[str, Any] | str | Data) -> None:
        """From JSON, or from what `json.loads` would make of it, with arrays and paths too."""
        if isinstance(source, dict):
            source = json.dumps(source, default=_plain)
        data = source.encode() if isinstance(source, str) else c_bytes(source)
        self._load(lib.zoe_scene_load, data, len(data))

    @staticmethod
    def load(path: Path) -> Scene:
        scene = object.__new__(Scene)
        scene._load(lib.zoe_scene_load_file, c_path(path))
        return scene

    def _load(self, function: Callable[..., int], *source: Any) -> None:
        world, scene = ffi.new("zoe_world **"), ffi.new("zoe_scene **")
        check(function(current(), *source, world, scene), message=lib.zoe_scene_last_error)
        first = World._owning(world[0])
        self._own(scene[0])
        self._world = first

    @property
    def world(self) -> World:
        """The world at tick 0."""
        return self._world

    @property
    def script_length(self) -> int:
        """How many ticks it takes to play the whole script."""
        return lib.zoe_scene_script_length(self._c)

    @property
    def model_files(self) -> list[str]:
        """The paths of the models and glTF buffers that were read for it, in order of reading."""
        paths = (lib.zoe_scene_model_file(self._c, index) for index in itertools.count())
        return [os.fsdecode(ffi.string(path)) for path in itertools.takewhile(bool, paths)]

    def edits(self, tick: int) -> Edits:
        """A copy of the script's edits for the world at `tick`."""
        return Edits._copying(lib.zoe_scene_edits(self._c, tick))

    def play(self, ticks: int | None = None) -> Iterator[World]:
        """The world after each tick, with the script's edits; for ever if `ticks` is None."""
        world = self.world
        for tick in itertools.count() if ticks is None else range(ticks):
            world = world._next(lib.zoe_tick, lib.zoe_scene_edits(self._c, tick))
            yield world

    def name(self, body: int) -> str | None:
        found = lib.zoe_scene_body_name(self._c, body)
        return text(found) if found else None

    def _find(self, name: str) -> int:
        return int(lib.zoe_scene_find_body(self._c, c_string("name", str.encode(name))))

    def __contains__(self, name: str) -> bool:
        return self._find(name) != NO_ID

    def __getitem__(self, name: str) -> int:
        """The id of the first body with this name."""
        body = self._find(name)
        if body == NO_ID:
            raise NotFoundError(f"the scene has no body named {name!r}")
        return body
