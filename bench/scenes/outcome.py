"""A scene file and the CSV of its run, read back for judging."""

from __future__ import annotations

import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from builder import Json
from vectors import ZERO, Vec, dot, inverse, rotate, sub, times, unit

HEADER = "tick,id,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz"


class State(NamedTuple):
    position: Vec
    rotation: Vec
    velocity: Vec
    spin: Vec


Frame = list[State]


def read_frames(path: Path, bodies: int) -> dict[int, Frame]:
    rows: dict[int, dict[int, State]] = defaultdict(dict)
    with path.open(encoding="utf-8") as file:
        if file.readline().strip() != HEADER:
            raise ValueError(f"{path}: the header is not {HEADER}")
        for number, line in enumerate(file, start=2):
            cells = line.split(",")
            if len(cells) != 15:
                raise ValueError(f"{path}:{number}: expected 15 columns")
            v = tuple(map(float, cells[2:]))
            rows[int(cells[0])][int(cells[1])] = State(v[0:3], v[3:7], v[7:10], v[10:13])
    if max(rows, default=0) == 0:
        raise ValueError(f"{path}: no rows after tick 0")
    for tick, states in rows.items():
        if not states.keys() >= set(range(bodies)):  # spawned bodies are not judged
            raise ValueError(f"{path}: tick {tick} does not hold the scene's {bodies} bodies")
    return {tick: [rows[tick][i] for i in range(bodies)] for tick in sorted(rows)}


class Run:
    """A scene and what became of it. The starting state is the scene's, not the CSV's."""

    def __init__(self, scene_path: Path, csv_path: Path) -> None:
        scene = json.loads(scene_path.read_text(encoding="utf-8"))
        world = scene.get("world", {})
        self.gravity: Vec = tuple(world.get("gravity", (0, -9.81, 0)))
        self.bodies: list[Json] = scene["bodies"]
        self.joints: list[Json] = scene.get("joints", [])
        self.shapes: list[Json] = [
            scene["shapes"][body["shape"]] if isinstance(body["shape"], str) else body["shape"]
            for body in self.bodies
        ]
        self.moving = [i for i, body in enumerate(self.bodies) if body.get("motion") != "static"]
        self.start: Frame = [
            State(
                tuple(body.get("position", ZERO)),
                unit(body.get("rotation", (0, 0, 0, 1))),
                tuple(body.get("velocity", ZERO)),
                tuple(body.get("spin", ZERO)),
            )
            for body in self.bodies
        ]
        self.frames = read_frames(csv_path, len(self.bodies))
        self.ticks = max(self.frames)
        self.seconds: float = self.ticks / world.get("tick_rate", 60)
        self.end = self.frames[self.ticks]

    def history(self) -> list[Frame]:
        if len(self.frames) < 3:
            raise ValueError("this scene needs the --every that make_scenes.py --list shows")
        return list(self.frames.values())

    def named(self, name: str) -> int:
        return [body.get("name") for body in self.bodies].index(name)

    def of_type(self, kind: str) -> list[int]:
        return [i for i in self.moving if self.shapes[i]["type"] == kind]

    def moved(self, i: int) -> Vec:
        return sub(self.end[i].position, self.start[i].position)

    def non_finite(self) -> int:
        return len(
            {
                i
                for frame in self.frames.values()
                for i, state in enumerate(frame)
                if not all(map(math.isfinite, itertools.chain(*state)))
            }
        )

    def mass_and_inertia(self, i: int) -> tuple[float, Vec]:
        """The mass and the principal moments of a sphere, a capsule or a box."""
        shape = self.shapes[i]
        if shape["type"] == "box":
            x, y, z = shape["half_extents"]
            volume = 8 * x * y * z
            moments = times((y * y + z * z, x * x + z * z, x * x + y * y), volume / 3)
        else:
            r, h = shape["radius"], shape.get("half_height", 0)
            tube, caps = 2 * math.pi * r * r * h, 4 / 3 * math.pi * r**3
            across = tube * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * h * r)
            volume, moments = tube + caps, (across, (tube / 2 + 0.4 * caps) * r * r, across)
        mass = self.bodies[i].get("mass", self.bodies[i].get("density", 1000) * volume)
        return mass, times(moments, mass / volume)

    def angular_momentum(self, frame: Frame, i: int) -> Vec:
        """About the body's own centre, in the world frame."""
        rotation = frame[i].rotation
        local_spin = rotate(inverse(rotation), frame[i].spin)
        moments = self.mass_and_inertia(i)[1]
        return rotate(rotation, tuple(m * w for m, w in zip(moments, local_spin)))

    def kinetic_energy(self, frame: Frame, ids: Iterable[int]) -> float:
        return 0.5 * sum(
            self.mass_and_inertia(i)[0] * dot(frame[i].velocity, frame[i].velocity)
            + dot(frame[i].spin, self.angular_momentum(frame, i))
            for i in ids
        )

    def energy(self, frame: Frame, ids: list[int]) -> float:
        """Kinetic energy, plus potential energy measured from the origin."""
        lifted = (self.mass_and_inertia(i)[0] * -dot(self.gravity, frame[i].position) for i in ids)
        return self.kinetic_energy(frame, ids) + sum(lifted)
