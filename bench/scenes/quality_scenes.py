"""Small scenes, each of which shows one way that a solver can go wrong."""

from __future__ import annotations

import math

from builder import ELASTIC, GHOST, SLAB, Scene, box, capsule, recipe, sheet, sphere, square
from vectors import ZERO, Z, rotate, turn


@recipe("quality", 1800, every=10)
def stack(scene: Scene) -> None:
    """20 unit boxes in one column, each up to 1 cm off centre"""
    scene.floor(100, 100)
    for level in range(20):
        x, _, z = scene.dice.jitter(0.01)
        scene.body(scene.crate(), (x, level + 0.5, z))


def heavy_on_light(scene: Scene, ratio: int) -> None:
    scene.floor(30, 30)
    scene.body(scene.crate(), (0, 0.5, 0), density=1000)
    scene.body(scene.crate(), (0, 1.5, 0), density=1000 * ratio)


@recipe("quality", 600, every=1)
def heavy_top(scene: Scene) -> None:
    """a unit box rests on one 100 times lighter"""
    heavy_on_light(scene, 100)


@recipe("quality", 600, every=1)
def heavy_top_1000(scene: Scene) -> None:
    """a unit box rests on one 1,000 times lighter"""
    heavy_on_light(scene, 1000)


@recipe("quality", 120)
def slope(scene: Scene) -> None:
    """on a 25-degree slope, a box with pair friction 0.6 holds and one with 0.3 slides"""
    tilt = turn(Z, math.radians(25))
    scene.fixed("slope", box(15, SLAB, 6), rotate(tilt, (0, -SLAB, 0)), rotation=tilt, friction=0.6)
    for name, z, friction in (("holder", -2, 0.6), ("slider", 2, 0.15)):
        place = rotate(tilt, (0, 0.5, z))
        scene.body(scene.crate(), place, name=name, rotation=tilt, friction=friction)


@recipe("quality", 600, every=1)
def bounce(scene: Scene) -> None:
    """eight spheres with restitution 0.5 and eight with 1 drop 5 m (to 5.15 m)"""
    scene.floor(12, 12)
    ball = scene.shape("ball", sphere(0.5))
    for i in range(8):
        # The heights span one tick's travel, so that no engine is lucky in its phase of arrival.
        x, y = 2 * i - 7, 5.5 + 0.021 * i
        scene.body(ball, (x, y, -2), restitution=0.5)
        scene.body(ball, (x, y, 2), restitution=1)


@recipe("quality", 120)
def cradle(scene: Scene) -> None:
    """five touching elastic spheres are hit by a sixth at 5 m/s, without gravity"""
    scene.world["gravity"] = ZERO
    ball = scene.shape("ball", sphere(0.5))
    scene.body(ball, (-2.04, 0, 0), velocity=(5, 0, 0), **ELASTIC)
    for i in range(5):
        scene.body(ball, (i, 0, 0), **ELASTIC)


@recipe("quality", 30)
def bullets(scene: Scene) -> None:
    """200 spheres of radius 0.05 hit a static wall 0.02 thick at 300 m/s, without gravity"""
    scene.world["gravity"] = ZERO
    scene.fixed("target", box(0.01, 8, 8), ZERO)
    shot = scene.shape("shot", sphere(0.05))
    for y, _, z in square(200, 0.5):
        # The distances span one tick's travel, so that every phase of arrival is tried.
        scene.body(shot, (-scene.dice.between(10, 15), y, z), velocity=(300, 0, 0))


@recipe("quality", 300, every=1)
def clump(scene: Scene) -> None:
    """500 spheres of radius 0.5 start within 1 cm of one point, without gravity"""
    scene.world["gravity"] = ZERO
    ball = scene.shape("ball", sphere(0.5))
    for _ in range(500):
        scene.body(ball, scene.dice.jitter(0.005))


@recipe("quality", 1800, every=1)
def tumbler(scene: Scene) -> None:
    """a 1 by 2 by 3 box spins at 5 rad/s near its intermediate axis, without gravity"""
    scene.world["gravity"] = ZERO
    scene.body(box(0.5, 1, 1.5), ZERO, spin=(0.05, 5, 0))


@recipe("quality", 600, every=1)
def chain(scene: Scene) -> None:
    """40 ball-jointed links of 0.5 m, the last 50 times as heavy, are released level"""
    link, level = scene.shape("link", capsule(0.1, 0.15)), turn(Z, math.pi / 2)
    previous = scene.fixed("peg", sphere(0.1), (-0.1, 0, 0), **GHOST)
    for i in range(40):
        density = 50_000 if i == 39 else 1000
        this = scene.body(link, (0.5 * i + 0.25, 0, 0), rotation=level, density=density, **GHOST)
        scene.joint("ball", previous, this, (0.5 * i, 0, 0))
        previous = this


@recipe("quality", 120, every=1)
def seams(scene: Scene) -> None:
    """a frictionless unit box slides at 10 m/s across a flat mesh of 0.25 m cells"""
    scene.fixed("track", scene.shape("track", sheet(104, 24, 0.25, lambda x, z: 0)), ZERO)
    scene.body(scene.crate(), (-10.03, 0.5, 0.06), velocity=(10, 0, 0), friction=0)
