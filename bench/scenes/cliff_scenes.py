"""Modest scenes, each of which leans on one thing that an engine may be far slower at."""

from __future__ import annotations

import itertools
import math

from builder import Json, Scene, box, compound, cylinder, lattice, recipe, rock, sheet, sphere
from builder import square
from speed_scenes import pour
from vectors import ZERO, Vec, Y, add, turn


@recipe("cliff", 300)
def large_hulls(scene: Scene) -> None:
    """600 convex hulls of 100 to 128 corners fall into a bin"""
    rocks = [scene.shape(f"rock{n}", rock(scene.dice, n)) for n in (100, 110, 120, 128)]
    for place in pour(scene, scene.count(600), scene.side(9), 0.6):
        scene.body(scene.dice.pick(rocks), place, rotation=scene.dice.unit(4))


@recipe("cliff", 300)
def cylinders(scene: Scene) -> None:
    """1,200 drums, discs and rods fall into a bin"""
    sizes = {"drum": (0.4, 0.44), "disc": (0.57, 0.15), "rod": (0.2, 0.56)}
    shapes = [scene.shape(name, cylinder(*size)) for name, size in sizes.items()]
    for place in pour(scene, scene.count(1_200), scene.side(11), 0.6):
        scene.body(scene.dice.pick(shapes), place, rotation=scene.dice.unit(4))


@recipe("cliff", 300)
def chairs(scene: Scene) -> None:
    """800 chairs of six boxes each fall into a bin and tangle"""
    leg = scene.shape("leg", box(0.04, 0.2, 0.04))
    parts = [(leg, (x, -0.28, z)) for x, z in itertools.product((-0.21, 0.21), repeat=2)]
    parts.append((scene.shape("seat", box(0.25, 0.04, 0.25)), (0, -0.04, 0)))
    parts.append((scene.shape("back", box(0.25, 0.24, 0.04)), (0, 0.24, -0.21)))
    chair = scene.shape("chair", compound(parts))
    for place in pour(scene, scene.count(800), scene.side(9), 0.6):
        scene.body(chair, place, rotation=scene.dice.unit(4))


@recipe("cliff", 300)
def fine_mesh(scene: Scene) -> None:
    """16 slabs, drums, boulders and balls 3 to 4 m wide settle in a dish of 10 cm cells"""
    count, pitch, cell = scene.count(16), 5, 0.1
    half = pitch * math.ceil(math.sqrt(count)) / 2 + 2

    def height(x: float, z: float) -> float:
        rim = (x / half) ** 8 + (z / half) ** 8
        return 2 * rim + 0.02 * math.sin(3 * x) * math.cos(2.3 * z)

    cells = round(2 * half / cell)
    scene.fixed("terrain", scene.shape("terrain", sheet(cells, cells, cell, height)), ZERO)
    boulder = rock(scene.dice, 24)
    boulder["points"] = [[3 * p for p in point] for point in boulder["points"]]
    shapes = itertools.cycle((box(1.7, 0.5, 1.5), cylinder(1.8, 0.6), boulder, sphere(1.5)))
    for (x, _, z), shape in zip(square(count, pitch), shapes):
        heading = turn(Y, scene.dice.between(0, math.tau))
        scene.body(shape, (x, 2.5, z), rotation=heading, velocity=scene.dice.jitter(1))


@recipe("cliff", 300)
def mixed_sizes(scene: Scene) -> None:
    """four loose 20 m blocks each bear 2 m crates, 20 cm bricks and 2 cm grains: 3,000 bodies"""
    blocks, dice = scene.count(4), scene.dice
    scene.bin(24 * math.ceil(math.sqrt(blocks)), 30)
    block, crate, brick, grain = (
        scene.shape(name, box(half, half, half))
        for name, half in (("block", 10), ("crate", 1), ("brick", 0.1), ("grain", 0.01))
    )
    for foot in square(blocks, 22):
        scene.body(block, add(foot, (0, 10, 0)))
        for offset in square(4, 6):
            top = add(add(foot, offset), (0, 22, 0))
            scene.body(crate, add(top, (0, -1, 0)))
            for place in lattice(18, 3, 0.4):
                scene.body(brick, add(add(top, place), (0, 0.2, 0)), rotation=dice.unit(4))
            for place in square(169, 0.2):
                scene.body(grain, add(add(top, place), (0, 1, 0)), rotation=dice.unit(4))


@recipe("cliff", 300)
def movers(scene: Scene) -> None:
    """1,296 kinematic paddles turn on the floor of a bin and stir 2,592 balls and boxes"""
    side, dice = scene.side(36), scene.dice
    pitch = 3.4  # Two bodies fit between two paddles, which would otherwise crush them.
    scene.bin((side + 1) * pitch, 6)
    paddle = scene.shape("paddle", box(0.8, 0.3, 0.1))
    loose = [scene.shape("ball", sphere(0.3)), scene.shape("brick", box(0.25, 0.25, 0.25))]
    for x, _, z in square(side * side, pitch):
        heading, spin = turn(Y, dice.between(0, math.tau)), (0, dice.between(1, 3), 0)
        scene.body(paddle, (x, 0.32, z), motion="kinematic", rotation=heading, spin=spin)
        for shape, aside in zip(loose, (-0.6, 0.6)):
            scene.body(shape, add((x + aside, 1.3, z), dice.jitter(0.15)), rotation=dice.unit(4))


@recipe("cliff", 300)
def tray(scene: Scene) -> None:
    """2,500 marbles roll in one layer on a loose tray, which so has thousands of contacts"""
    side, radius, pitch, thick, tall = scene.side(50), 0.1, 0.23, 0.1, 0.4
    inner = side * pitch / 2
    outer, middle = inner + 2 * thick, inner + thick
    scene.floor(outer + 10, outer + 10)
    parts: list[tuple[Json, Vec]] = [(box(outer, thick, outer), (0, -thick, 0))]
    for sign in (-1, 1):
        parts.append((box(thick, tall, outer), (sign * middle, tall, 0)))
        parts.append((box(inner, tall, thick), (0, tall, sign * middle)))
    scene.body(compound(parts), (0, 2 * thick, 0), name="tray")
    marble = scene.shape("marble", sphere(radius))
    for x, _, z in square(side * side, pitch):
        scene.body(marble, (x, 2 * thick + radius + 0.05, z), velocity=scene.dice.jitter(1))


@recipe("cliff", 300)
def fountain(scene: Scene) -> None:
    """20 balls and boxes are spawned in each tick, rain on 400 others, and go after 150 ticks"""
    dice, jets, life = scene.dice, scene.count(20), 150
    width = 7 * math.ceil(math.sqrt(jets))
    scene.bin(width, 12)
    shapes = [scene.shape("ball", sphere(0.25)), scene.shape("brick", box(0.2, 0.2, 0.2))]
    for x, _, z in square(20 * jets, 1.2):
        scene.body(dice.pick(shapes), (x, 0.25, z))
    for tick in range(300):
        for jet, (x, _, z) in enumerate(square(jets, 6)):
            angle = 2.4 * tick
            place = (x + 2 * math.cos(angle), 6, z + 2 * math.sin(angle))
            body = {"shape": dice.pick(shapes), "position": place, "spin": dice.jitter(3)}
            body["velocity"] = add((0, -3, 0), dice.jitter(0.5))
            scene.script.append({"tick": tick, "spawn": body})
            if tick >= life:
                oldest = len(scene.bodies) + (tick - life) * jets + jet
                scene.script.append({"tick": tick, "despawn": oldest})


@recipe("cliff", 300)
def cars(scene: Scene) -> None:
    """1,000 cars pull away and weave over rolling ground of 51,200 triangles"""
    count, dice = scene.count(1_000), scene.dice
    cells = 32 + 4 * math.ceil(math.sqrt(count))

    def height(x: float, z: float) -> float:
        return 0.5 * math.sin(0.11 * x) * math.cos(0.09 * z)

    scene.fixed("terrain", scene.shape("terrain", sheet(cells, cells, 3, height)), ZERO)
    shell = scene.shape("shell", box(2, 0.3, 0.9))
    corners = itertools.product((1.3, -1.3), (-0.8, 0.8))
    wheels = [{"position": (x, -0.1, z), "radius": 0.35} for x, z in corners]
    for x, _, z in square(count, 11):
        body = scene.body(shell, (x, height(x, z) + 0.9, z), mass=1500)
        scene.vehicles.append({"body": body, "wheels": wheels})
    for tick in range(0, 300, 30):
        for vehicle in range(count):
            wanted = {"throttle": dice.between(0.4, 0.6), "steer": dice.between(-0.05, 0.05)}
            scene.script.append({"tick": tick, "vehicle": vehicle, "input": wanted})
