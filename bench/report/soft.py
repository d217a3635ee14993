"""The part on soft bodies. It runs the command and Jolt's driver, which both write --points."""

from __future__ import annotations

import csv
import itertools
import json
import math
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from builder import Json
from make_scenes import RECIPES
from page import plot, table
from runner import CaseFailed, Runner, Ticks

JOLT_ITERATIONS = (5, 10, 20, 40, 80, 160)  # The first is its default.
SIZE_TICKS = 30


def play(runner: Runner, program: Path, scene: Path, ticks: int, *more: object) -> Json:
    """The fastest of the runs."""
    words = [program, "run", scene, "--ticks", ticks, "--threads", runner.cores, "--json", *more]
    runs = []
    for _ in range(runner.repeat):
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
        if done.returncode != 0:
            raise CaseFailed(f"{scene.stem}: {done.stderr.strip()}")
        runs.append(json.loads(done.stdout))
    best: Json = min(runs, key=lambda run: float(run["seconds"]))
    return {**best, "ms": 1e3 * best["seconds"] / ticks}


def stretch(scene: Path, points: Path) -> tuple[float, float]:
    """In percent: the mean over all edges in the frame where that is greatest, and the worst edge.
    An edge that is too short counts as none."""
    bodies = json.loads(scene.read_text())["soft_bodies"]
    edges = [
        {
            (a, b): math.dist(body["vertices"][a], body["vertices"][b])
            for triangle in body["triangles"]
            for a, b in itertools.combinations(sorted(triangle), 2)
        }
        for body in bodies
    ]
    mean = worst = 0.0
    with points.open() as file:
        for _, rows in itertools.groupby(csv.DictReader(file), key=lambda row: row["tick"]):
            at = {(int(r["id"]), int(r["vertex"])): [float(r[k]) for k in "xyz"] for r in rows}
            strains = [
                max(math.dist(at[body, a], at[body, b]) / rest - 1, 0)
                for body, lengths in enumerate(edges)
                for (a, b), rest in lengths.items()
            ]
            if not math.isfinite(sum(strains)):
                return math.inf, math.inf
            mean, worst = max(mean, statistics.fmean(strains)), max(worst, *strains)
    return 100 * mean, 100 * worst


def measure(runner: Runner, program: Path, name: str, *more: object) -> list[float]:
    """Milliseconds a tick, and the stretch."""
    scene = runner.folder([name], runner.scale) / f"{name}.json"
    points = scene.with_suffix(".points.csv")
    ticks = min(RECIPES[name].ticks, runner.most_ticks)
    words = ["--points", points, "--every", RECIPES[name].every, *more]
    return [play(runner, program, scene, ticks, *words)["ms"], *stretch(scene, points)]


def jolt_rows(runner: Runner, jolt: Path, name: str, ours: list[float]) -> Iterator[list[object]]:
    """At its defaults; then, with tethers, with more iterations until it stretches no more."""
    tethers = ["--opt-ins"] if name == "cloth" else []
    for count in JOLT_ITERATIONS:
        for more in ([], tethers) if tethers and count == JOLT_ITERATIONS[0] else (tethers,):
            run = measure(runner, jolt, name, "--soft-iterations", count, *more)
            setting = f"jolt, {count} iterations" + ", tethers" * len(more)
            yield [name, setting, *run, ours[0] / run[0]]
        if run[1] <= ours[1] and run[2] <= ours[2]:
            return


def sized(kind: str, wanted: int) -> tuple[int, list[Json]]:
    """Soft bodies with about so many vertices in all, and how many they have."""
    if kind == "balls":
        side = round(math.sqrt(wanted / 198))
        ball: Json = {"ball": {"radius": 0.5, "divisions": 7}, "mass": 2, "pressure": 300}
        places = itertools.product(range(0, 2 * side, 2), [0.6], range(0, 2 * side, 2))
        return 198 * side**2, [{**ball, "position": place} for place in places]
    side = round(math.sqrt(wanted))
    cloth = {
        "sheet": {"width": 0.04 * side, "depth": 0.04 * side, "columns": side, "rows": side},
        "position": [0, 0.5, 0],
        "pinned": list(range(side)),
        "self_collision": kind == "with self-collision",
    }
    return side**2, [cloth]


def sizes(runner: Runner, command: Path) -> Iterator[str]:
    scene = runner.folder([], 1) / "soft_size.json"
    floor = {"motion": "static", "shape": {"type": "plane"}}
    rows: list[list[object]] = []
    series: dict[str, list[tuple[float, float]]] = {}
    for kind in ("one cloth", "with self-collision", "balls"):
        for wanted in (10**power for power in range(3, 5 if runner.quick else 7)):
            count, bodies = sized(kind, wanted)
            sections = {"world": {"sleep": False}, "bodies": [floor], "soft_bodies": bodies}
            scene.write_text(json.dumps({"zoetrope_scene": 1, **sections}))
            run = play(runner, command, scene, SIZE_TICKS)
            memory = run["peak_engine_bytes"]
            rows.append([kind, count, run["ms"], 1e6 * run["ms"] / count])
            rows[-1] += [memory / 2**20, memory / count]
            series.setdefault(kind, []).append((count, run["ms"]))
    yield f"The first {SIZE_TICKS} ticks of a fall onto a plane. Memory is the engine's peak."
    yield table(["scene", "vertices", "ms a tick", "ns a vertex", "MiB", "bytes a vertex"], rows)
    yield plot(runner.out / "soft.svg", "vertices", "milliseconds a tick", series, 10)


def soft(runner: Runner) -> Iterator[str]:
    """Soft bodies, beside Jolt"""
    command, jolt = runner.build / "src/cli/zoetrope", runner.build / "bench/peers/jolt"
    runner.play(Ticks("cradle", 1, 1, ticks=1))  # Only a case describes the machine.
    has_jolt = "jolt" in runner.engines()
    ours = {name: measure(runner, command, name) for name in ("cloth", "cloth_self", "soft_balls")}
    rows: list[list[object]] = []
    for name, run in ours.items():
        rows.append([name, "zoetrope", *run, ""])
        if has_jolt and name != "cloth_self":
            rows += jolt_rows(runner, jolt, name, run)
    yield (
        f"On {runner.cores} threads. Stretch is of the edges: their mean in the worst of the "
        "frames that are written, and the worst one. "
        + ("Jolt's first row is its default." if has_jolt else "Jolt is not installed.")
    )
    header = ["scene", "engine", "ms a tick", "mean stretch, %", "worst edge, %"]
    yield table([*header, "zoetrope's time over this"], rows)
    yield f"Self-collision takes {ours['cloth_self'][0] / ours['cloth'][0]:.2f} times as long."
    yield from sizes(runner, command)
