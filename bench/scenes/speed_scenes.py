"""Large scenes, for timing. Their body counts follow the scale."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import machines
from builder import (
    ELASTIC,
    GHOST,
    SLAB,
    Json,
    Scene,
    box,
    capsule,
    compound,
    lattice,
    recipe,
    sheet,
    sphere,
    square,
)
from vectors import ZERO, Vec, X, Y, Z, add, compose, cross, rotate, times, turn


def pour(scene: Scene, count: int, side: int, reach: float) -> Iterator[Vec]:
    """Build a bin and give places in it for bodies that fit in a sphere of radius `reach`.

    Each layer is shifted sideways at random, so that the bodies do not land in columns.
    """
    gap = 0.1
    cell = 2 * reach + gap
    layers = math.ceil(count / side**2)
    scene.bin((side + 0.5) * cell, (layers + 2) * cell)
    shift = ZERO
    for n, place in enumerate(lattice(count, side, cell)):
        if n % side**2 == 0:
            x, _, z = scene.dice.jitter(cell / 4)
            shift = (x, cell / 2, z)
        yield add(add(place, shift), scene.dice.jitter(0.45 * gap))


def pyramid(scene: Scene, base: int, foot: Vec) -> None:
    for row in range(base):
        for i in range(base - row):
            scene.body(scene.crate(), add(foot, (i - (base - row - 1) / 2, row + 0.5, 0)))


@recipe("speed", 300)
def spheres(scene: Scene) -> None:
    """20,000 spheres of radius 0.4 to 0.5 fall into a bin and pile about 15 deep"""
    balls = [scene.shape(f"ball{cm}", sphere(cm / 100)) for cm in range(40, 51)]
    for place in pour(scene, scene.count(20_000), scene.side(28), 0.5):
        scene.body(scene.dice.pick(balls), place)


@recipe("speed", 120)
def pyramids(scene: Scene) -> None:
    """196 flat pyramids of base 10 stand side by side: 10,780 unit boxes"""
    count = scene.count(196)
    half = 6 * math.ceil(math.sqrt(count)) + 10
    scene.floor(half, half)
    for foot in square(count, 12):
        pyramid(scene, 10, foot)


@recipe("speed", 600)
def big_pyramid(scene: Scene) -> None:
    """one flat pyramid of base 60: 1,830 unit boxes"""
    base = scene.side(60)
    scene.floor(base + 10, base + 10)
    pyramid(scene, base, ZERO)


@recipe("speed", 300)
def box_pile(scene: Scene) -> None:
    """8,000 randomly turned unit boxes fall into a bin and pile about 12 deep"""
    for place in pour(scene, scene.count(8_000), scene.side(19), math.sqrt(3) / 2):
        scene.body(scene.crate(), place, rotation=scene.dice.unit(4))


@recipe("price", box_pile.ticks, every=30)
def box_pile_and_ball(scene: Scene) -> None:
    """box_pile, and a wrecking ball that swings 10 m outside its bin"""
    box_pile.build(scene)
    outside = scene.bodies[0]["shape"]["half_extents"][2] + 10
    machines.wrecking_ball(scene, (0, 10, outside))


@recipe("speed", 300)
def hull_pile(scene: Scene) -> None:
    """4,000 convex hulls (8 shapes of 12 to 24 points) fall into a bin"""
    rocks = scene.rocks()
    for place in pour(scene, scene.count(4_000), scene.side(14), 0.6):
        scene.body(scene.dice.pick(rocks), place, rotation=scene.dice.unit(4))


@recipe("speed", 300)
def terrain(scene: Scene) -> None:
    """4,000 spheres, boxes, capsules and hulls fall on a rolling bowl of 20,000 triangles"""
    cells = scene.side(100, least=40)

    def height(x: float, z: float) -> float:
        rim = (2 * x / cells) ** 4 + (2 * z / cells) ** 4
        return 18 * rim + 0.8 * math.sin(0.45 * x) * math.cos(0.35 * z)

    scene.fixed("terrain", scene.shape("terrain", sheet(cells, cells, 1, height)), ZERO)
    families = [
        [scene.shape("ball", sphere(0.45))],
        [scene.shape("brick", box(0.4, 0.3, 0.33))],
        [scene.shape("pill", capsule(0.28, 0.32))],
        scene.rocks(),
    ]
    for x, y, z in lattice(scene.count(4_000), scene.side(37), 1.5):
        ground = max(height(x + i, z + k) for i in (-2, 0, 2) for k in (-2, 0, 2))
        place = add((x, ground + 1 + y, z), scene.dice.jitter(0.14))
        family = families[int(scene.dice.fraction() * len(families))]
        scene.body(scene.dice.pick(family), place, rotation=scene.dice.unit(4))


@recipe("speed", 300)
def crowd(scene: Scene) -> None:
    """planar: 10,000 frictionless spheres pile about 60 deep inside a ring of boxes"""
    scene.world["planar"] = True
    radius, segments = scene.side(140, least=10), scene.side(128, least=12)
    half_length = (radius + 2 * SLAB) * math.tan(math.pi / segments)
    segment = scene.shape("segment", box(half_length, SLAB, 2 * SLAB))
    for i in range(segments):
        rotation = turn(Z, math.tau * i / segments)
        place = add((0, radius, 0), rotate(rotation, (0, -radius - SLAB, 0)))
        scene.fixed(f"wall{i}", segment, place, rotation=rotation, friction=0)

    def honeycomb(pitch: float) -> Iterator[Vec]:
        for row, i in itertools.product(range(2 * radius), range(-radius, radius)):
            x, y = (i + row % 2 / 2) * pitch, row * pitch * math.sqrt(3) / 2
            if math.hypot(x, y - radius) < radius - 0.6:
                yield (x, y, 0)

    ball = scene.shape("ball", sphere(0.5))
    for place in itertools.islice(honeycomb(1.12), scene.count(10_000)):
        x, y, _ = add(place, scene.dice.jitter(0.04))
        scene.body(ball, (x, y, 0), friction=0)


@recipe("speed", 120)
def gas(scene: Scene) -> None:
    """50,000 elastic spheres at about 3 m/s fill 5% of a closed box, without gravity"""
    scene.world["gravity"] = ZERO
    count = scene.count(50_000)
    width = (count * (math.pi / 6) / 0.05) ** (1 / 3)
    side = math.ceil(count ** (1 / 3))
    cell = width / side
    scene.bin(width, width, **ELASTIC)
    outer = width / 2 + 2 * SLAB
    scene.fixed("wall_lid", box(outer, SLAB, outer), (0, width + SLAB, 0), **ELASTIC)
    ball = scene.shape("ball", sphere(0.5))
    cells = list(lattice(side**3, side, cell))
    for n in range(count):
        centre = add(cells[n * len(cells) // count], (0, cell / 2, 0))
        place = add(centre, scene.dice.jitter(cell / 2 - 0.52))
        velocity = times(scene.dice.unit(3), scene.dice.between(2.5, 3.5))
        scene.body(ball, place, velocity=velocity, **ELASTIC)


@recipe("speed", 120, every=20)
def net(scene: Scene) -> None:
    """100 by 100 small ball-jointed spheres swing down from a static row"""
    side, pitch = scene.side(100), 0.25
    knot = scene.shape("knot", sphere(0.1))
    for row, i in itertools.product(range(side), repeat=2):
        x, z = (i - (side - 1) / 2) * pitch, row * pitch
        if row == 0:
            scene.body(knot, (x, 0, z), motion="static", **GHOST)
            continue
        this = scene.body(knot, (x, 0, z), **GHOST)
        scene.joint("ball", this - side, this, (x, 0, z - pitch / 2))
        if i > 0:
            scene.joint("ball", this - 1, this, (x - pitch / 2, 0, z))


def ragdoll(scene: Scene, origin: Vec, rotation: Vec) -> None:
    """Eleven capsules, 1.76 m tall along local y, arms out, facing local z, waist at `origin`."""

    def at(x: float, y: float) -> Vec:
        return add(origin, rotate(rotation, (x, y - 1, 0)))

    def bone(name: str, radius: float, half: float, x: float, y: float, along: Vec) -> int:
        pose = rotation if along == Y else compose(rotation, turn(Z, math.pi / 2))
        return scene.body(scene.shape(name, capsule(radius, half)), at(x, y), rotation=pose)

    def ball(a: int, b: int, anchor: Vec, axis: Vec, swing: float, twist: float) -> None:
        limits = {"swing_limit": swing, "twist_limits": (-twist, twist)}
        scene.joint("ball", a, b, anchor, axis=rotate(rotation, axis), **limits)

    def hinge(a: int, b: int, anchor: Vec, axis: Vec) -> None:
        scene.joint("hinge", a, b, anchor, axis=rotate(rotation, axis), limits=(-0.05, 2.2))

    pelvis = bone("pelvis", 0.1, 0.06, 0, 0.98, X)
    chest = bone("chest", 0.12, 0.08, 0, 1.29, Y)
    head = bone("head", 0.1, 0.03, 0, 1.63, Y)
    ball(pelvis, chest, at(0, 1.085), Y, 0.6, 0.5)
    ball(chest, head, at(0, 1.495), Y, 0.7, 0.9)
    for side in (-1, 1):
        arm = bone("arm", 0.05, 0.1, side * 0.29, 1.4, X)
        forearm = bone("forearm", 0.045, 0.115, side * 0.61, 1.4, X)
        thigh = bone("thigh", 0.07, 0.125, side * 0.09, 0.675, Y)
        shin = bone("shin", 0.055, 0.18, side * 0.09, 0.235, Y)
        ball(chest, arm, at(side * 0.14, 1.4), times(X, side), 1.4, 0.8)
        hinge(arm, forearm, at(side * 0.445, 1.4), times(Y, -side))
        ball(pelvis, thigh, at(side * 0.09, 0.875), times(Y, -1), 1.1, 0.4)
        hinge(thigh, shin, at(side * 0.09, 0.475), X)


@recipe("speed", 300, every=30)
def ragdolls(scene: Scene) -> None:
    """300 ragdolls of 11 capsules, with limited ball joints and hinges, fall in heaps of 10"""
    heaps, dice = scene.count(30), scene.dice
    half = 2.5 * math.ceil(math.sqrt(heaps)) + 15
    scene.floor(half, half)
    for foot in square(heaps, 5):
        for level in range(10):
            lying = turn(X, (-1) ** level * math.pi / 2 + dice.between(-0.15, 0.15))
            rotation = compose(turn(Y, dice.between(0, math.tau)), lying)
            x, _, z = dice.jitter(0.25)
            ragdoll(scene, add(foot, (x, 0.5 + 0.6 * level, z)), rotation)


@recipe("speed", 600)
def sleepers(scene: Scene) -> None:
    """100,000 boxes fall asleep apart while 200 elastic spheres bounce on a pad nearby"""
    scene.world["sleep"] = True
    count, bouncers = scene.count(100_000), scene.count(200)
    half = 0.75 * math.ceil(math.sqrt(count)) + 2
    scene.floor(half, half)
    pad = math.ceil(math.sqrt(bouncers)) + 5
    scene.fixed("pad", box(pad, SLAB, pad), (half + pad + 5, -SLAB, 0))
    for x, _, z in square(count, 1.5):
        scene.body(scene.crate(), (x, 0.5, z))
    ball = scene.shape("ball", sphere(0.5))
    for x, _, z in square(bouncers, 2):
        scene.body(ball, (half + pad + 5 + x, scene.dice.between(2.5, 5.5), z), **ELASTIC)


def log(radius: float) -> Json:
    """A six-sided prism, 1.4 m long along y."""
    corners = [rotate(turn(Y, -math.tau * k / 6), (radius, 0, 0)) for k in range(6)]
    return {"type": "hull", "points": [(x, y, z) for x, _, z in corners for y in (-0.7, 0.7)]}


@recipe("speed", 300, every=10)
def forest(scene: Scene) -> None:
    """48 tapering trunks of 20 hulls, 24 m long, topple across each other on 80,000 triangles"""
    count = scene.count(48)
    cells = 116 + 12 * math.ceil(math.sqrt(count))
    ground = sheet(cells, cells, 0.5, lambda x, z: 0.4 * math.sin(0.6 * x) * math.sin(0.35 * z))
    scene.fixed("terrain", scene.shape("terrain", ground), ZERO)
    logs = ((log(0.6 * 0.95**i), (0, 1.2 * i - 7, 0)) for i in range(20))
    trunk, above_foot = scene.shape("trunk", compound(logs)), (0, 7.7, 0)
    for foot in square(count, 4):
        axis = rotate(turn(Y, -scene.dice.between(0, math.tau)), X)
        spin = times(axis, scene.dice.between(0.4, 0.6))
        place = add(add(foot, above_foot), (0, 0.5, 0))
        scene.body(trunk, place, velocity=cross(spin, above_foot), spin=spin, friction=0.9)
