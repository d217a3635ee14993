"""Heavy loads, small things and fast motion, which most engines must be given more steps for.

Where the outcome could depend on when in a tick two bodies meet, a scene has copies side by side,
whose moments of meeting span one tick.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import machines
from builder import ELASTIC, GHOST, Json, Scene, box, recipe, sphere
from vectors import ZERO, Vec, X, Y, Z, add, rotate, times, turn


def begin(scene: Scene, gravity: bool = True) -> None:
    """Bodies may sleep, as by default, and lengths are written finely enough for small things."""
    scene.world["sleep"] = True
    scene.decimals = 9
    if not gravity:
        scene.world["gravity"] = ZERO


def phases(scene: Scene, count: int) -> Iterator[tuple[float, float]]:
    """For each copy: its delay in seconds, and how far aside to put it."""
    for i in range(count):
        yield i / count / scene.world["tick_rate"], 8.0 * (i - count // 2)


@recipe("effort", 180, every=1)
def heavy_landing(scene: Scene) -> None:
    """a unit box of a tonne drops 1 m onto one of 1 kg"""
    begin(scene)
    scene.floor(100, 100)
    scene.body(scene.crate(), (0, 0.5, 0), mass=1)
    scene.body(scene.crate(), (0.1, 2.5, 0), name="load", mass=1000)


@recipe("effort", 300, every=1)
def wrecking_ball(scene: Scene) -> None:
    """a tonne on twenty 1 kg links is released level"""
    begin(scene)
    machines.wrecking_ball(scene, ZERO)


@recipe("effort", 360, every=60)
def steered_car(scene: Scene) -> None:
    """motors turn the 5 kg knuckles of a 1,500 kg car by 0.15 rad, at 7 m/s"""
    begin(scene)
    scene.floor(100, 100)
    machines.car(scene, speed=7, steer=0.15)


@recipe("effort", 600)
def bridge(scene: Scene) -> None:
    """a slack bridge of twenty hinged 10 kg planks bears 500 kg"""
    begin(scene)
    bank = previous = machines.post(scene, ZERO)
    plank, knots = scene.shape("plank", box(0.24, 0.03, 0.75)), [ZERO]
    for i in range(20):
        tilt = turn(Z, 0.03 * (i - 9.5))
        half = rotate(tilt, (0.25, 0, 0))
        this = scene.body(plank, add(knots[-1], half), rotation=tilt, mass=10, **GHOST)
        scene.joint("hinge", previous, this, knots[-1], axis=Z)
        knots.append(add(knots[-1], times(half, 2)))
        previous = this
    scene.joint("hinge", previous, bank, knots[-1], axis=Z)
    scene.body(box(0.4, 0.4, 0.4), add(knots[10], (0, 0.46, 0)), mass=500)


@recipe("effort", 480, every=1)
def long_arm(scene: Scene) -> None:
    """strong motors hold an arm of three 1 m, 10 kg links level, with 20 kg at its end"""
    begin(scene)
    line = [machines.post(scene, ZERO)]
    line += [scene.body(box(0.5, 0.05, 0.05), (i + 0.5, 0, 0), mass=10) for i in range(3)]
    line.append(scene.body(sphere(0.1), (3.1, 0, 0), name="load", mass=20))
    servo = {"position": 0, "speed": 1, "max_torque": 100_000}
    for i, (a, b) in enumerate(itertools.pairwise(line)):
        scene.joint("hinge", a, b, (i, 0, 0), axis=Z, motor=servo)


@recipe("effort", 900, every=60)
def gripper(scene: Scene) -> None:
    """fingers on sliders squeeze a 3 cm, 50 g cube with 40 N, and carry it about"""
    begin(scene)
    half = 0.015
    scene.floor(100, 100, category=4)  # which the fingers pass through
    hand = scene.body(sphere(0.01), ZERO, name="hand", motion="kinematic", mask=0)
    squeeze = {"limits": (0, half + 0.005), "motor": {"speed": 0.05, "max_force": 40}}
    for name, side in (("left", -1), ("right", 1)):
        place = (side * (half + 0.01), half, 0)
        finger = scene.body(
            box(0.005, 0.02, 0.012), place, name=name, mass=0.1, friction=1, **GHOST
        )
        scene.joint("slider", hand, finger, place, axis=(-side, 0, 0), **squeeze)
    scene.body(box(half, half, half), (0, half, 0), name="load", mass=0.05)
    for second, way in enumerate((Y, X, Z, times(X, -1), ZERO), start=1):
        edit = {"tick": 60 * second, "body": hand, "set": {"velocity": times(way, 0.3)}}
        scene.script.append(edit)


@recipe("effort", 600, every=15)
def small_dice(scene: Scene) -> None:
    """sixty 16 mm dice are poured into a cup 64 mm wide"""
    begin(scene)
    side = 0.016
    scene.floor(100, 100)
    for i, way in enumerate((X, Z, times(X, -1), times(Z, -1))):
        scene.fixed(f"cup{i}", box(0.1, 0.1, 0.1), add(times(way, 0.1 + 2 * side), (0, 0.1, 0)))
    die, cell = scene.shape("die", box(side / 2, side / 2, side / 2)), 1.9 * side
    for level, z, x in itertools.product(range(15), (-0.5, 0.5), (-0.5, 0.5)):
        scene.body(die, (x * cell, 0.05 + level * cell, z * cell), rotation=scene.dice.unit(4))


@recipe("effort", 4)
def bat(scene: Scene) -> None:
    """twelve loose bats that turn at 30 rad/s each hit a ball 0.8 m out, without gravity"""
    begin(scene, gravity=False)
    rate = 30
    blade, ball = scene.shape("bat", box(1, 0.03, 0.06)), scene.shape("ball", sphere(0.037))
    for delay, z in phases(scene, 12):
        scene.body(blade, (0, 0, z), spin=(0, 0, rate), mass=100, friction=0)
        place = rotate(turn(Z, 0.6 + rate * delay), (0.8, 0, z))
        scene.body(ball, place, mass=0.1, restitution=0.5)


@recipe("effort", 6)
def shot_doors(scene: Scene) -> None:
    """twelve 10 g bullets at 400 m/s each hit a hinged door 4 cm thick, without gravity"""
    begin(scene, gravity=False)
    speed, frame = 400, machines.post(scene, ZERO)
    shot, panel = scene.shape("shot", sphere(0.01)), scene.shape("door", box(0.02, 1, 0.45))
    for delay, y in phases(scene, 12):
        scene.body(shot, (-2 - speed * delay, y + 0.1, 0.2), mass=0.01, velocity=(speed, 0, 0))
        scene.joint("hinge", frame, scene.body(panel, (0, y, 0), mass=20), (0, y, -0.45), axis=Y)


@recipe("effort", 60)
def pool_cut(scene: Scene) -> None:
    """eight half-ball cut shots at 2 m/s, which should send the struck ball off at 30 degrees"""
    begin(scene)
    radius, speed = 0.028575, 2
    scene.floor(100, 100, friction=0)
    ball = scene.shape("ball", sphere(radius))
    resin: Json = {"mass": 0.17, "friction": 0, "restitution": 0.95}
    for delay, z in phases(scene, 8):
        scene.body(ball, (-0.3 - speed * delay, radius, z), velocity=(speed, 0, 0), **resin)
        scene.body(ball, (0, radius, z + radius), **resin)


@recipe("effort", 60)
def newtons_cradle(scene: Scene) -> None:
    """a sphere hits a row of five, and only the last should leave"""
    begin(scene, gravity=False)
    ball = scene.shape("ball", sphere(0.5))
    scene.body(ball, (-1.5, 0, 0), velocity=(5, 0, 0), **ELASTIC)
    for i in range(5):
        scene.body(ball, (i, 0, 0), **ELASTIC)


@recipe("effort", 480, every=1)
def fast_top(scene: Scene) -> None:
    """an eight-sided cone 4 m wide leans by 0.25 rad and spins on its tip at 40 rad/s"""
    begin(scene)
    scene.floor(100, 100)
    points: list[Vec] = [ZERO, *(rotate(turn(Y, math.tau * i / 8), (2, 2, 0)) for i in range(8))]
    lean = turn(Z, 0.25)
    cone = {"type": "hull", "points": points}
    scene.body(cone, ZERO, name="top", rotation=lean, spin=rotate(lean, (0, 40, 0)))


@recipe("effort", 600, every=1)
def ball_in_pen(scene: Scene) -> None:
    """an elastic ball at 255 m/s meets several walls of a 1.8 m pen in every tick"""
    begin(scene, gravity=False)
    for i, side in enumerate((-1, 1)):
        scene.fixed(f"wall_z{i}", box(1.2, 1, 0.1), (0, 0, side))
        scene.fixed(f"wall_x{i}", box(0.1, 1, 1.2), (side, 0, 0))
    scene.body(sphere(0.1), ZERO, name="ball", velocity=(-230, 0, -110), **ELASTIC)
