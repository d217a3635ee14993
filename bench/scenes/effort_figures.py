"""The measures of the scenes in effort_scenes.py."""

from __future__ import annotations

import itertools
import math

from figures import Figures
from outcome import Run, State
from vectors import Vec, X, Y, Z, angle_between, cross, dot, inverse, length, rotate, sub, turn
from vectors import unit


def path(run: Run, name: str) -> list[State]:
    i = run.named(name)
    return [frame[i] for frame in run.history()]


def seen_from(body: State, point: Vec) -> Vec:
    return rotate(inverse(body.rotation), sub(point, body.position))


def heavy_landing(run: Run) -> Figures:
    """Against where the load would lie if both boxes were rigid."""
    load = run.named("load")
    (x, start, z), rest = run.start[load].position, 3 * run.shapes[load]["half_extents"][1]
    landing = math.sqrt(2 * (start - rest) / length(run.gravity)) * run.ticks / run.seconds
    rises = {tick: frame[load].position[1] - rest for tick, frame in run.frames.items()}
    return {
        "peak_sink": max(0.0, -min(rises.values())),
        "peak_hop": max(0.0, *(rise for tick, rise in rises.items() if tick > landing + 1)),
        "final_error": math.dist(run.end[load].position, (x, rest, z)),
    }


def stretch(run: Run) -> Figures:
    """As a fraction of the distance from the peg to the load."""
    peg = run.start[run.named("peg")].position
    reaches = [math.dist(state.position, peg) for state in path(run, "load")]
    return {"peak_stretch": max(reaches) / reaches[0] - 1}


def steering(run: Run) -> Figures:
    chassis, knuckle = (run.end[run.named(name)] for name in ("chassis", "knuckle_front_left"))
    x, _, z = rotate(inverse(chassis.rotation), rotate(knuckle.rotation, Z))
    speed = length(chassis.velocity)
    return {
        "steer_angle": math.atan2(x, z),
        "turn_radius": speed / chassis.spin[1] if chassis.spin[1] else 0.0,
    }


def bridge(run: Run) -> Figures:
    """How far anything lies under the point that the two halves would reach if drawn straight."""
    knots = [joint["anchor"] for joint in run.joints]
    deck = sum(math.dist(a, b) for a, b in itertools.pairwise(knots))
    taut = math.sqrt(deck**2 - math.dist(knots[0], knots[-1]) ** 2) / 2
    return {"sag_beyond_taut": max(0.0, -min(state.position[1] for state in run.end) - taut)}


def long_arm(run: Run) -> Figures:
    """The sway is that left after the first quarter of the run."""
    heights = [state.position[1] for state in path(run, "load")]
    return {
        "droop": abs(heights[-1] - heights[0]),
        "late_sway": max(abs(y - heights[-1]) for y in heights[len(heights) // 4 :]),
    }


def gripper(run: Run) -> Figures:
    """The second frame shows the fingers closed, before the hand moves."""
    hand, left, right, load = map(run.named, ("hand", "left", "right", "load"))
    closed = run.history()[1]
    touching = 2 * (run.shapes[load]["half_extents"][0] + run.shapes[left]["half_extents"][0])
    before, after = (seen_from(f[hand], f[load].position)[1:] for f in (closed, run.end))
    return {
        "fingers_sunk": max(0.0, touching - (closed[right].position[0] - closed[left].position[0])),
        "slip": math.dist(before, after),
    }


def small_dice(run: Run) -> Figures:
    """Lengths are in sides of a die."""
    side = 2 * run.shapes[run.moving[0]]["half_extents"][0]
    places = [run.end[i].position for i in run.moving]
    poses = [[(state.position, state.rotation) for state in frame] for frame in run.history()]
    stirred = (tick for tick, a, b in zip(list(run.frames)[1:], poses, poses[1:]) if a != b)
    return {
        "nearest_centres": min(math.dist(*two) for two in itertools.combinations(places, 2)) / side,
        "lowest_centre": min(y for _, y, _ in places) / side,
        "seconds_moving": run.seconds * max(stirred, default=0) / run.ticks,
    }


def bat(run: Run) -> Figures:
    """A ball is missed if it gains under half of the bat's speed. It should leave square."""
    missed, errors = 0, [0.0]
    for blade, ball in zip(run.of_type("box"), run.of_type("sphere")):
        arm = sub(run.start[ball].position, run.start[blade].position)
        swing, velocity = cross(run.start[blade].spin, arm), run.end[ball].velocity
        if dot(velocity, unit(swing)) < length(swing) / 2:
            missed += 1
        else:
            # The face meets the ball before the middle of the bat would.
            gap = run.shapes[blade]["half_extents"][1] + run.shapes[ball]["radius"]
            normal = rotate(turn(Z, -math.asin(gap / length(arm))), swing)
            errors.append(angle_between(velocity, normal))
    return {"missed": missed, "worst_error_degrees": math.degrees(max(errors))}


def shot_doors(run: Run) -> Figures:
    shots, doors = ([run.end[i].position[0] for i in run.of_type(t)] for t in ("sphere", "box"))
    return {"tunnelled": sum(shot > door + 0.1 for shot, door in zip(shots, doors))}


def pool_cut(run: Run) -> Figures:
    struck = (i for i in run.moving if "velocity" not in run.bodies[i])
    angles = (math.degrees(angle_between(run.end[i].velocity, X)) for i in struck)
    return {"worst_error_degrees": max(abs(angle - 30) for angle in angles)}


def fast_top(run: Run) -> Figures:
    states = path(run, "top")
    leans = (angle_between(rotate(state.rotation, Y), Y) for state in states)
    return {
        "peak_tip_travel": max(length(state.position) for state in states),
        "peak_lean_degrees": math.degrees(max(leans)),
    }


def ball_in_pen(run: Run) -> Figures:
    states = path(run, "ball")
    speeds = [length(state.velocity) for state in states]
    return {
        "peak_speed_change": max(abs(speed / speeds[0] - 1) for speed in speeds),
        "furthest_out": max(abs(state.position[axis]) for state in states for axis in (0, 2)),
    }
