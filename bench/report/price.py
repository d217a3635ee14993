"""The part that shows what it costs to give each island the effort that it needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from builder import Json
from fewest_steps import Attempt, CannotRun, fewest_steps, variants
from make_scenes import scenes_of
from page import geometric_mean, table
from runner import CaseFailed, Runner

BALL_TARGET = 1.10
CAP_TARGET = 1.05
MOST_STEPS = 256
MOST_QUICK_STEPS = 4
TIMED_RUNS = 5


def effort(runner: Runner) -> Iterator[str]:
    """The price of effort"""
    yield (
        f"On {runner.cores} threads, two worlds take turns of a few ticks. Effort is the mean "
        "over the awake bodies and the ticks: 1 if no island took more than the base."
    )
    yield from one_hard_island(runner)
    yield from easy_worlds(runner)
    yield from hard_scenes(runner)


def take_turns(runner: Runner, question: str, scenes: list[str]) -> Json:
    words = runner.command(runner.folder(scenes, runner.scale), [runner.cores])
    return runner.middle(words, f"^effort/{question}/{scenes[0]}/", "time_ratio")


def times(runner: Runner, run: Json, target: float) -> list[object]:
    ratio = run["time_ratio"]
    verdict = "meets" if ratio <= target else "**misses**"
    if runner.scale != 1:  # The targets are for whole runs at full size.
        verdict = "not judged"
    return [1e3 * run["control_seconds"], run["real_time"], f"{ratio:.3f}", verdict]


def one_hard_island(runner: Runner) -> Iterator[str]:
    run = take_turns(runner, "added", ["box_pile_and_ball", "box_pile"])
    yield "### One wrecking ball"
    yield "A tonne on twenty 1 kg links swings apart from the pile."
    header = ["scene", "ms a tick without", "with", "ratio", f"target of {BALL_TARGET:.2f}"]
    row = ["box_pile", *times(runner, run, BALL_TARGET), run["control_effort"], run["effort"]]
    yield table([*header, "effort without", "with"], [row])


def easy_worlds(runner: Runner) -> Iterator[str]:
    runs = {scene: take_turns(runner, "capped", [scene]) for scene in runner.scenes}
    rows = [
        [s, *times(runner, r, CAP_TARGET), r["effort"], 100 * r["retaken"]] for s, r in runs.items()
    ]
    mean = geometric_mean([run["time_ratio"] for run in runs.values()])
    rows.append(["geometric mean", "", "", f"{mean:.3f}", "", "", ""])
    yield "### The speed scenes, with effort off and on"
    header = ["scene", "ms a tick at max_effort 1", "at the default", "ratio"]
    yield table([*header, f"target of {CAP_TARGET:.2f}", "effort", "% of bodies retaken"], rows)


def hard_scenes(runner: Runner) -> Iterator[str]:
    most = MOST_QUICK_STEPS if runner.quick else MOST_STEPS
    repeat = max(runner.repeat, 1 if runner.quick else TIMED_RUNS)
    has_jolt = "jolt" in runner.engines()
    rows = []
    for scene in scenes_of("effort"):
        ours = Attempt(runner.build / "src/cli/zoetrope", runner.build / "scenes/effort", scene)
        try:
            missed = ours.misses()
        except CannotRun as error:
            raise CaseFailed(f"{scene}: {error}") from error
        seconds = ours.tick_seconds(repeat)
        row = [scene, f"**fails:** {'; '.join(missed)}" if missed else "passes", 1e6 * seconds]
        if has_jolt:
            jolt = replace(ours, program=runner.build / "bench/peers/jolt")
            steps, theirs = cheapest_pass(jolt, most, repeat)
            row += [steps, 1e6 * theirs if theirs else ""]
            row.append(theirs / seconds if theirs and not missed else "")
        rows.append(row)
    yield "### Hard scenes, beside Jolt"
    yield (
        f"On one thread, in the fastest of {repeat}. Zoetrope is at its defaults. Jolt has the "
        "fewest collision steps a tick with which it meets the same targets, found by doubling and "
        "bisection. It is tried with and without its opt-ins (continuous collision, gyroscopic "
        "force, edge smoothing) and with several gains for position motors, and the cheapest pass "
        "is shown. Its other settings, such as its iterations and the 2 cm by which it lets bodies "
        "overlap, stay at their defaults."
        if has_jolt
        else f"On one thread, in the fastest of {repeat}. Jolt is not installed."
    )
    header = ["scene", "zoetrope", "µs a tick"]
    yield table(header + ["jolt's steps", "µs a tick", "times as fast as jolt"] * has_jolt, rows)


def cheapest_pass(attempt: Attempt, most: int, repeat: int) -> tuple[str, float | None]:
    """What the peer needs, in words, and the seconds that a tick then takes."""
    try:
        found = [fewest_steps(variant, most) for variant in variants(attempt)]
    except CannotRun as error:
        return f"cannot run it ({error})", None
    timed = {way: way.tick_seconds(repeat) for way, missed in found if not missed}
    if not timed:
        nearest = min((missed for _, missed in found), key=len)
        return f"fails at up to {most}: {'; '.join(nearest)}", None
    best = min(timed, key=timed.__getitem__)
    return " ".join([str(best.steps), *best.flags]), timed[best]
