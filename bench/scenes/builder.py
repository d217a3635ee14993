"""What the recipes of the reference scenes build with."""

from __future__ import annotations

import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from vectors import Vec, times

Json = dict[str, Any]

SLAB = 2.0  # half the thickness of every floor and wall
ELASTIC: Json = {"restitution": 1, "friction": 0}
GHOST: Json = {"category": 2, "mask": 1}  # such bodies pass through one another


class Dice:
    """A 64-bit linear congruential generator."""

    def __init__(self, seed: int) -> None:
        self.state = seed
        for _ in range(4):  # so that neighbouring seeds part at once
            self.fraction()

    def fraction(self) -> float:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 32) / 2**32

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def pick(self, items: Sequence[str]) -> str:
        return items[int(self.fraction() * len(items))]

    def jitter(self, reach: float) -> Vec:
        return tuple(self.between(-reach, reach) for _ in range(3))

    def unit(self, dimensions: int) -> Vec:
        """A uniformly random direction (3 dimensions) or rotation (4)."""
        while True:
            v = tuple(self.between(-1, 1) for _ in range(dimensions))
            length = math.hypot(*v)
            if 0.1 < length <= 1:
                return times(v, 1 / length)


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def box(*half_extents: float) -> Json:
    return {"type": "box", "half_extents": half_extents}


def capsule(radius: float, half_height: float) -> Json:
    return {"type": "capsule", "radius": radius, "half_height": half_height}


def cylinder(radius: float, half_height: float) -> Json:
    return {"type": "cylinder", "radius": radius, "half_height": half_height}


def compound(parts: Iterable[tuple[str | Json, Vec]]) -> Json:
    """Of shapes and their positions."""
    return {"type": "compound", "parts": [{"shape": s, "position": p} for s, p in parts]}


def rock(dice: Dice, corners: int) -> Json:
    """Points spread unevenly over an ellipsoid, so that each is a corner; within 0.6 m."""
    radii = (0.6, dice.between(0.45, 0.6), dice.between(0.4, 0.55))
    points = []
    for i in range(corners):
        y = 1 - 2 * (i + dice.between(0.3, 0.7)) / corners
        angle = i * math.pi * (3 - math.sqrt(5)) + dice.between(-0.2, 0.2)
        ring = math.sqrt(1 - y * y)
        on_sphere = (ring * math.cos(angle), y, ring * math.sin(angle))
        points.append([p * r for p, r in zip(on_sphere, radii)])
    return {"type": "hull", "points": points}


def sheet(nx: int, nz: int, cell: float, height: Callable[[float, float], float]) -> Json:
    """An upward-facing mesh of nx by nz square cells, centred on the origin."""
    xs = [(i - nx / 2) * cell for i in range(nx + 1)]
    zs = [(k - nz / 2) * cell for k in range(nz + 1)]
    triangles = []
    for k, i in itertools.product(range(nz), range(nx)):
        near = k * (nx + 1) + i
        far = near + nx + 1
        triangles += [(near, far, near + 1), (near + 1, far, far + 1)]
    vertices = [(x, height(x, z), z) for z in zs for x in xs]
    return {"type": "mesh", "vertices": vertices, "triangles": triangles}


def rounded(value: Any, decimals: int) -> Any:
    if isinstance(value, float):
        value = round(value, decimals)
        return int(value) if value.is_integer() else value
    if isinstance(value, (list, tuple)):
        return [rounded(item, decimals) for item in value]
    if isinstance(value, dict):
        return {key: rounded(item, decimals) for key, item in value.items()}
    return value


class Scene:
    """A scene being built, with the scale and the dice that its recipe may use."""

    def __init__(self, scale: float, seed: int) -> None:
        self.scale = scale
        self.dice = Dice(seed)
        self.world: Json = {"gravity": (0, -9.81, 0), "tick_rate": 60, "sleep": False}
        self.shapes: dict[str, Json] = {}
        self.bodies: list[Json] = []
        self.joints: list[Json] = []
        self.vehicles: list[Json] = []
        self.soft_bodies: list[Json] = []
        self.script: list[Json] = []
        self.decimals = 5  # of every number in the text

    def count(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def side(self, full: int, least: int = 2) -> int:
        """The scaled length of something whose body count grows with its square."""
        return max(least, round(full * math.sqrt(self.scale)))

    def shape(self, name: str, shape: Json) -> str:
        self.shapes[name] = shape
        return name

    def crate(self) -> str:
        return self.shape("crate", box(0.5, 0.5, 0.5))

    def rocks(self) -> list[str]:
        corners = (12, 14, 15, 17, 19, 20, 22, 24)
        return [self.shape(f"rock{n}", rock(self.dice, n)) for n in corners]

    def body(self, shape: str | Json, position: Vec, **keys: Any) -> int:
        self.bodies.append({"shape": shape, "position": position, **keys})
        return len(self.bodies) - 1

    def fixed(self, name: str, shape: str | Json, position: Vec, **keys: Any) -> int:
        return self.body(shape, position, name=name, motion="static", **keys)

    def joint(self, kind: str, a: int, b: int, anchor: Vec, **keys: Any) -> None:
        self.joints.append({"type": kind, "a": a, "b": b, "anchor": anchor, **keys})

    def floor(self, half_x: float, half_z: float, **keys: Any) -> None:
        self.fixed("floor", box(half_x, SLAB, half_z), (0, -SLAB, 0), **keys)

    def bin(self, width: float, height: float, **keys: Any) -> None:
        """A floor at y = 0 and four walls around a square of the given inner width."""
        middle, outer = width / 2 + SLAB, width / 2 + 2 * SLAB
        tall, y = height / 2 + SLAB, height / 2 - SLAB
        self.floor(outer, outer, **keys)
        for i, sign in enumerate((-1, 1)):
            self.fixed(f"wall_x{i}", box(SLAB, tall, outer), (sign * middle, y, 0), **keys)
            self.fixed(f"wall_z{i}", box(outer, tall, SLAB), (0, y, sign * middle), **keys)

    def text(self) -> str:
        """The scene as JSON, with one shape, body, joint or edit to a line."""

        def line(value: Any) -> str:
            return json.dumps(rounded(value, self.decimals), separators=(",", ":"))

        shapes = (f"{line(name)}:{line(shape)}" for name, shape in self.shapes.items())
        parts = [
            '"zoetrope_scene":1',
            f'"world":{line(self.world)}',
            '"shapes":{\n' + ",\n".join(shapes) + "\n}",
            '"bodies":[\n' + ",\n".join(map(line, self.bodies)) + "\n]",
        ]
        for key in ("joints", "vehicles", "soft_bodies", "script"):
            if items := getattr(self, key):
                parts.append(f'"{key}":[\n' + ",\n".join(map(line, items)) + "\n]")
        return "{\n" + ",\n".join(parts) + "\n}\n"


Builder = Callable[[Scene], None]


@dataclass(frozen=True)
class Recipe:
    kind: str
    ticks: int
    every: int  # the --every that judge.py wants
    build: Builder


def recipe(kind: str, ticks: int, every: int = 0) -> Callable[[Builder], Recipe]:
    """Make a scene of a function, which gives it its name; the docstring is its description."""
    return lambda build: Recipe(kind, ticks, every or ticks, build)


def recipes_in(module: ModuleType) -> dict[str, Recipe]:
    return {name: value for name, value in vars(module).items() if isinstance(value, Recipe)}


def lattice(count: int, side: int, cell: float) -> Iterator[Vec]:
    """Cell centres in layers of side by side, centred on the y axis, from y = 0 upward."""
    for n in range(count):
        layer, place = divmod(n, side * side)
        k, i = divmod(place, side)
        yield ((i - (side - 1) / 2) * cell, layer * cell, (k - (side - 1) / 2) * cell)


def square(count: int, cell: float) -> Iterator[Vec]:
    """Cell centres in one layer, as nearly square as can be."""
    return lattice(count, math.ceil(math.sqrt(count)), cell)
