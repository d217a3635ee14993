"""Jointed things for recipes to place. The judge finds their parts by the names given here."""

from __future__ import annotations

import itertools
import math

from builder import GHOST, Json, Scene, box, capsule, cylinder, sphere
from vectors import Vec, X, Y, Z, add, turn


def post(scene: Scene, place: Vec) -> int:
    """Something static to join to, which touches nothing."""
    return scene.body(sphere(0.01), place, motion="static", mask=0)


def wrecking_ball(scene: Scene, peg: Vec) -> None:
    """A tonne on twenty 1 kg links, held out level along x. It swings within 5.5 m of the peg."""
    links, pitch = 20, 0.25
    link, level = scene.shape("link", capsule(0.04, pitch / 2)), turn(Z, -math.pi / 2)
    line = [scene.fixed("peg", sphere(0.01), peg, mask=0)]
    for i in range(links):
        middle = add(peg, ((i + 0.5) * pitch, 0, 0))
        line.append(scene.body(link, middle, rotation=level, mass=1, **GHOST))
    end = add(peg, ((links + 1) * pitch, 0, 0))
    line.append(scene.body(sphere(pitch), end, name="load", mass=1000, **GHOST))
    for i, (a, b) in enumerate(itertools.pairwise(line)):
        scene.joint("ball", a, b, add(peg, (i * pitch, 0, 0)))


def car(scene: Scene, speed: float, steer: float) -> None:
    """1,500 kg on 5 kg knuckles and 20 kg wheels, rolling along x. Motors steer the front pair."""
    radius = 0.35
    rolling = {"velocity": (speed, 0, 0), **GHOST}
    spinning = {"rotation": turn(X, math.pi / 2), "spin": (0, 0, -speed / radius), **rolling}
    chassis = scene.body(box(2, 0.25, 0.7), (0, 0.6, 0), name="chassis", mass=1500, **rolling)
    holds: dict[str, Json] = {
        "rear": {"limits": (-0.001, 0.001)},
        "front": {"motor": {"position": steer, "speed": 1, "max_torque": 5000}},
    }
    for (end, x), (side, z) in itertools.product(
        (("rear", -1.3), ("front", 1.3)), (("left", -0.9), ("right", 0.9))
    ):
        hub, pivot, name = (x, radius, z), (x, radius, 0.85 * z), f"knuckle_{end}_{side}"
        knuckle = scene.body(box(0.08, 0.08, 0.08), pivot, name=name, mass=5, **rolling)
        wheel = scene.body(cylinder(radius, 0.1), hub, mass=20, **spinning)
        scene.joint("hinge", knuckle, wheel, hub, axis=Z)
        scene.joint("hinge", chassis, knuckle, pivot, axis=Y, **holds[end])
