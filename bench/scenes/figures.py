"""The measures of physical quality: first those that scenes share, then those of one scene."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from builder import Json
from outcome import Run
from vectors import AXES, Vec, add, angle_between, angle_of, compose, cross, dot, inverse, length
from vectors import rotate, sub, times, unit

Figures = dict[str, float]


def mean(values: Iterable[float]) -> float:
    items = list(values)
    return math.fsum(items) / len(items) if items else 0.0


def speeds(run: Run) -> Figures:
    values = [length(run.end[i].velocity) for i in run.moving]
    return {"rms_speed": math.sqrt(mean(v * v for v in values)), "max_speed": max(values)}


def peak_speed(run: Run) -> Figures:
    return {"peak_speed": max(length(f[i].velocity) for f in run.history() for i in run.moving)}


def heights(run: Run) -> Figures:
    """Of the bodies that are still contained, so that one in free fall cannot hide a good pile."""
    lost = escapees(run)
    values = [run.end[i].position[1] for i in run.moving if i not in lost]
    return {"mean_height": mean(values), "max_height": max(values, default=0.0)}


def escapees(run: Run) -> set[int]:
    """Bodies whose origin is past the inner face of the floor or of a wall."""
    inside = run.start[run.moving[0]].position
    faces = []
    for i, body in enumerate(run.bodies):
        if body.get("name", "").startswith(("floor", "wall")):
            half, (centre, rotation, _, _) = run.shapes[i]["half_extents"], run.start[i]
            normal = rotate(rotation, AXES[half.index(min(half))])
            if dot(normal, sub(inside, centre)) < 0:
                normal = times(normal, -1)
            faces.append((normal, dot(normal, centre) + min(half)))
    return {i for i in run.moving if any(dot(n, run.end[i].position) < d for n, d in faces)}


def escaped(run: Run) -> Figures:
    return {"escaped": len(escapees(run))}


def overlaps(run: Run) -> Figures:
    """Depth of each overlapping pair of spheres, as a fraction of the smaller radius."""
    radii = {i: run.shapes[i]["radius"] for i in run.of_type("sphere")}
    cell = 2 * max(radii.values())
    around = list(itertools.product((-1, 0, 1), repeat=3))
    grid: dict[tuple[int, int, int], list[int]] = {}
    depths = []
    for i, radius in radii.items():
        position = run.end[i].position
        x, y, z = (math.floor(p / cell) for p in position)
        for dx, dy, dz in around:
            for j in grid.get((x + dx, y + dy, z + dz), ()):
                depth = radius + radii[j] - math.dist(position, run.end[j].position)
                if depth > 0:
                    depths.append(depth / min(radius, radii[j]))
        grid.setdefault((x, y, z), []).append(i)
    return {
        "overlapping_pairs": len(depths),
        "mean_overlap": mean(depths),
        "max_overlap": max(depths, default=0.0),
    }


def standing(run: Run) -> Figures:
    """How well a structure kept its shape. A box has fallen once it is half a box out of place."""
    summit = max(run.start[i].position[1] for i in run.moving)
    tops = [run.moved(i) for i in run.moving if run.start[i].position[1] == summit]
    shifts = [length(run.moved(i)) for i in run.moving]
    return {
        "top_sag": max((-y for _, y, _ in tops), key=abs),
        "top_drift": max(math.hypot(x, z) for x, _, z in tops),
        "max_displacement": max(shifts),
        "fallen": sum(shift > 0.5 for shift in shifts),
    }


def swaying(run: Run) -> Figures:
    """The last body's worst excursions, and the motion left in the second half of the run."""
    top, history = run.moving[-1], run.history()
    path = [sub(frame[top].position, run.start[top].position) for frame in history]
    late = [length(f[i].velocity) for f in history[len(history) // 2 :] for i in run.moving]
    toppled = (tick for tick, shift in zip(run.frames, path) if length(shift) > 0.5)
    return {
        "seconds_standing": run.seconds * next(toppled, run.ticks) / run.ticks,
        "peak_top_sag": max(-y for _, y, _ in path),
        "peak_top_drift": max(math.hypot(x, z) for x, _, z in path),
        "late_rms_speed": math.sqrt(mean(v * v for v in late)),
    }


def kinetic_energy(run: Run) -> Figures:
    before, after = (run.kinetic_energy(frame, run.moving) for frame in (run.start, run.end))
    return {"kinetic_energy_ratio": after / before}


def joint_ends(run: Run, joint: Json) -> list[int]:
    return [run.named(end) if isinstance(end, str) else end for end in (joint["a"], joint["b"])]


def gaps_by_frame(run: Run) -> Iterator[list[float]]:
    """For each frame, the distance between the two ends of every joint."""
    arms = [
        [
            (i, rotate(inverse(run.start[i].rotation), sub(joint["anchor"], run.start[i].position)))
            for i in joint_ends(run, joint)
        ]
        for joint in run.joints
    ]
    for frame in run.history():
        yield [
            math.dist(*(add(frame[i].position, rotate(frame[i].rotation, arm)) for i, arm in ends))
            for ends in arms
        ]


def joint_gaps(run: Run) -> Figures:
    gaps = list(gaps_by_frame(run))
    return {
        "mean_joint_gap": mean(gaps[-1]),
        "max_joint_gap": max(gaps[-1]),
        "peak_mean_joint_gap": max(map(mean, gaps)),
        "peak_joint_gap": max(max(frame) for frame in gaps),
    }


def joint_limits(run: Run) -> Figures:
    """Radians past a limit. A hinge is taken as a ball joint that is allowed no swing."""
    excesses = []
    for joint in run.joints:
        turn_a, turn_b = (
            compose(run.end[i].rotation, inverse(run.start[i].rotation))
            for i in joint_ends(run, joint)
        )
        relative, axis = compose(inverse(turn_a), turn_b), unit(joint["axis"])
        swing = angle_between(axis, rotate(relative, axis))
        twist = math.remainder(2 * math.atan2(dot(relative, axis), relative[3]), math.tau)
        hinged = joint["type"] == "hinge"
        swing_limit = 0 if hinged else joint.get("swing_limit", math.pi)
        low, high = joint.get("limits" if hinged else "twist_limits", (-math.pi, math.pi))
        excesses.append(max(0.0, swing - swing_limit, low - twist, twist - high))
    return {"mean_limit_excess": mean(excesses), "max_limit_excess": max(excesses)}


def swing_energy(run: Run) -> Figures:
    """Energy gained, as a fraction of what falling from level to hanging straight would free."""
    pegs = [run.start[i].position for i, b in enumerate(run.bodies) if b.get("motion") == "static"]
    available = length(run.gravity) * sum(
        run.mass_and_inertia(i)[0] * min(math.dist(run.start[i].position, peg) for peg in pegs)
        for i in run.moving
    )
    before = run.energy(run.start, run.moving)
    gains = [(run.energy(frame, run.moving) - before) / available for frame in run.history()]
    return {"energy_change": gains[-1], "peak_energy_gain": max(gains)}


# ---- Figures of one scene


def terrain(run: Run) -> Figures:
    """A body has escaped when its origin is under the mesh or beyond its edge."""
    mesh = run.shapes[run.named("terrain")]
    cells: dict[tuple[int, int], list[list[Vec]]] = defaultdict(list)
    for triangle in mesh["triangles"]:
        corners = [mesh["vertices"][i] for i in triangle]
        xs, _, zs = zip(*corners)
        spans = (range(math.floor(min(s)), math.floor(max(s)) + 1) for s in (xs, zs))
        for x, z in itertools.product(*spans):
            cells[x, z].append(corners)

    def clearance(p: Vec) -> float:
        for a, b, c in cells.get((math.floor(p[0]), math.floor(p[2])), ()):
            if all(cross(sub(v, u), sub(p, u))[1] >= -1e-9 for u, v in ((a, b), (b, c), (c, a))):
                normal = cross(sub(b, a), sub(c, a))
                return dot(normal, sub(p, a)) / normal[1]
        return -math.inf

    above = [gap for i in run.moving if (gap := clearance(run.end[i].position)) >= 0]
    return {
        "escaped": len(run.moving) - len(above),
        "mean_clearance": mean(above),
        "min_clearance": min(above, default=0.0),
    }


def tray(run: Run) -> Figures:
    """A marble has escaped when it is under the tray's bed or beyond its edge."""
    i = run.named("tray")
    half_x, _, half_z = run.shapes[i]["parts"][0]["shape"]["half_extents"]
    origin, unturn = run.end[i].position, inverse(run.end[i].rotation)
    places = (rotate(unturn, sub(run.end[k].position, origin)) for k in run.of_type("sphere"))
    return {
        "escaped": sum(y < 0 or abs(x) > half_x or abs(z) > half_z for x, y, z in places),
        "tray_displacement": length(run.moved(i)),
    }


def flatness(run: Run) -> Figures:
    return {"max_out_of_plane": max(abs(run.moved(i)[2]) for i in run.moving)}


def sleepers(run: Run) -> Figures:
    boxes, balls = run.of_type("box"), run.of_type("sphere")
    at_rest = length(run.gravity) * sum(
        run.mass_and_inertia(i)[0] * run.shapes[i]["radius"] for i in balls
    )
    before, after = (run.energy(frame, balls) - at_rest for frame in (run.start, run.end))
    return {
        "max_box_displacement": max(length(run.moved(i)) for i in boxes),
        "moving_boxes": sum(length(run.end[i].velocity) > 1e-3 for i in boxes),
        "bouncer_energy_ratio": after / before,
    }


def slope(run: Run) -> Figures:
    ramp, holder, slider = map(run.named, ("slope", "holder", "slider"))
    downhill, normal = (rotate(run.start[ramp].rotation, v) for v in ((-1, 0, 0), (0, 1, 0)))
    friction = math.sqrt(run.bodies[ramp]["friction"] * run.bodies[slider]["friction"])
    acceleration = dot(run.gravity, downhill) + friction * dot(run.gravity, normal)
    speed, distance = acceleration * run.seconds, acceleration * run.seconds**2 / 2
    return {
        "holder_creep": abs(dot(run.moved(holder), downhill)),
        "slide_distance_error": dot(run.moved(slider), downhill) / distance - 1,
        "slide_speed_error": dot(run.end[slider].velocity, downhill) / speed - 1,
        "slide_side_drift": abs(dot(run.moved(slider), cross(downhill, normal))),
    }


def bounce(run: Run) -> Figures:
    """A rebound ratio is the height reached over e^2 times the drop: 1 is exact."""
    history = run.history()

    def rebound_ratios(i: int) -> list[float]:
        radius = run.shapes[i]["radius"]
        ideal = run.bodies[i]["restitution"] ** 2 * (run.start[i].position[1] - radius)
        return [
            (max(a.position[1], b.position[1]) - radius) / ideal
            for a, b in itertools.pairwise(frame[i] for frame in history)
            if a.velocity[1] > 0 >= b.velocity[1]
        ] or [0.0]

    half, full = ([i for i in run.moving if run.bodies[i]["restitution"] == e] for e in (0.5, 1))
    sinking = (run.shapes[i]["radius"] - f[i].position[1] for f in history for i in run.moving)
    figures = {}
    for name, ids in (("half", half), ("full", full)):
        firsts = [rebound_ratios(i)[0] for i in ids]
        figures[f"{name}_rebound_ratio"] = mean(firsts)
        figures[f"{name}_worst_rebound_ratio"] = max(firsts, key=lambda ratio: abs(ratio - 1))
    return figures | {
        "full_last_rebound_ratio": mean(rebound_ratios(i)[-1] for i in full),
        "half_final_speed": max(length(run.end[i].velocity) for i in half),
        "peak_penetration": max(0.0, *sinking),
    }


def cradle(run: Run) -> Figures:
    """As fractions of the striker's speed. Ideally the far ball takes it all."""
    shares = [run.end[i].velocity[0] / run.start[0].velocity[0] for i in run.moving]
    return {
        "far_ball_speed_ratio": shares[-1],
        "max_other_speed_ratio": max(abs(share) for share in shares[:-1]),
        "momentum_ratio": sum(shares),
    }


def bullets(run: Run) -> Figures:
    wall = run.start[run.named("target")].position[0]
    return {"tunnelled": sum(run.end[i].position[0] > wall for i in run.moving)}


def clump(run: Run) -> Figures:
    return {"max_distance": max(length(run.moved(i)) for i in run.moving)}


def sign_changes(values: Iterable[float]) -> int:
    return sum((a < 0) != (b < 0) for a, b in itertools.pairwise(values))


def free_spin(moments: Vec, spin: Vec, seconds: float) -> Iterator[Vec]:
    """Euler's equations for a torque-free body, by the classical Runge-Kutta method."""

    def rate(w: Vec) -> Vec:
        torque = cross(tuple(m * x for m, x in zip(moments, w)), w)
        return tuple(t / m for t, m in zip(torque, moments))

    step = 0.005
    for _ in range(round(seconds / step)):
        k1 = rate(spin)
        k2 = rate(add(spin, times(k1, step / 2)))
        k3 = rate(add(spin, times(k2, step / 2)))
        k4 = rate(add(spin, times(k3, step)))
        spin = add(spin, times(add(add(k1, k4), times(add(k2, k3), 2)), step / 6))
        yield spin


def tumbler(run: Run) -> Figures:
    """A flip is a change of sign in the spin about the body's own intermediate axis."""
    history, first = run.history(), run.start[0]
    before = run.angular_momentum(run.start, 0)
    momenta = [run.angular_momentum(frame, 0) for frame in history]
    moments = run.mass_and_inertia(0)[1]
    exact = free_spin(moments, rotate(inverse(first.rotation), first.spin), run.seconds)
    return {
        "angular_momentum_ratio": length(momenta[-1]) / length(before),
        "peak_angular_momentum_drift": max(math.dist(m, before) for m in momenta) / length(before),
        "flips": sign_changes(rotate(inverse(f[0].rotation), f[0].spin)[1] for f in history),
        "exact_flips": sign_changes(spin[1] for spin in exact),
    }


def seams(run: Run) -> Figures:
    i = run.moving[0]
    first, path = run.start[i], [frame[i] for frame in run.history()]
    rises = [state.position[1] - first.position[1] for state in path]
    return {
        "speed_loss": 1 - dot(path[-1].velocity, unit(first.velocity)) / length(first.velocity),
        "peak_bump": max(rises),
        "peak_sink": -min(rises),
        "peak_turn": max(angle_of(compose(s.rotation, inverse(first.rotation))) for s in path),
        "side_drift": abs(run.moved(i)[2]),
    }
