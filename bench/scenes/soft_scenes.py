"""Soft bodies. Their meshes are written out, so that every engine gets the same ones."""

from __future__ import annotations

import itertools
import math

from builder import Json, Scene, recipe, sheet, sphere, square
from vectors import Vec, add, times, unit

CLOTH_WIDTH = 4.0


def drape(scene: Scene, self_collision: bool) -> None:
    side = scene.side(100, least=4)
    mesh = sheet(side - 1, side - 1, CLOTH_WIDTH / (side - 1), lambda x, z: 3)
    scene.floor(10, 10)
    scene.fixed("ball", sphere(0.8), (0.3, 0.8, -0.8))
    scene.soft_bodies.append(
        {
            "vertices": mesh["vertices"],
            "triangles": mesh["triangles"],
            "mass": 3,
            "drag": 0.5,
            "pinned": [0, side - 1],
            "self_collision": self_collision,
        }
    )


@recipe("soft", 240, every=20)
def cloth(scene: Scene) -> None:
    """a cloth of 100 by 100, pinned at two corners, swings down over a ball and onto the floor"""
    drape(scene, self_collision=False)


@recipe("soft", 240, every=20)
def cloth_self(scene: Scene) -> None:
    """the same, but it collides with itself"""
    drape(scene, self_collision=True)


def skin(center: Vec, radius: float, divisions: int) -> Json:
    """An octahedron with each edge cut in `divisions`, blown up to a sphere."""
    numbers: dict[Vec, int] = {}
    triangles = []
    for x, y, z in itertools.product((1, -1), repeat=3):
        for i, k in itertools.product(range(divisions), repeat=2):
            up, down = [(i, k), (i + 1, k), (i, k + 1)], [(i + 1, k), (i + 1, k + 1), (i, k + 1)]
            for corners in [up, down][: max(divisions - i - k, 0)]:
                places = [(x * a, y * b, z * (divisions - a - b)) for a, b in corners]
                triangles.append(
                    [numbers.setdefault(p, len(numbers)) for p in places][:: x * y * z]
                )
    vertices = [add(center, times(unit(place), radius)) for place in numbers]
    return {"vertices": vertices, "triangles": triangles}


@recipe("soft", 240, every=20)
def soft_balls(scene: Scene) -> None:
    """200 pressured balls of 198 vertices bounce, apart, since Jolt's would pass through others"""
    count, cell = scene.count(200), 2.5
    half = cell * math.sqrt(count) + 10
    scene.floor(half, half)
    for x, _, z in square(count, cell):
        ball = skin((x, scene.dice.between(1, 3), z), 0.5, 7)
        scene.soft_bodies.append({**ball, "mass": 2, "pressure": 300, "self_collision": False})
