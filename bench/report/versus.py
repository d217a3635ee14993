"""The parts that set Zoetrope beside other engines."""

from __future__ import annotations

import statistics
from collections.abc import Iterator

from builder import Json
from check import TARGETS, missed_targets
from make_scenes import RECIPES, scenes_of
from page import cell, geometric_mean, table
from runner import Runner, Ticks

# Jolt 5.5.0's time over that of the faster of it and Box3D 0.1, each at its defaults on 2 threads
# of an AMD EPYC (Zen 3). No package serves Box3D, so it cannot be measured again in each run.
JOLT_OVER_FASTER_PEER = {
    "spheres": 2.1,
    "pyramids": 1.9,
    "big_pyramid": 2.7,
    "box_pile": 2.1,
    "hull_pile": 1.8,
    "terrain": 1.3,
    "crowd": 1.7,
    "gas": 1.0,
    "net": 1.0,
    "ragdolls": 1.2,
    "sleepers": 1.5,
    "forest": 1.0,
}
# One slow spell of the machine misleads a whole search.
HORDE_ROUNDS = 7
PEER_SETTINGS = (
    "Every engine is at its defaults. Zoetrope substeps by default and its peers do not; "
    "Jolt's continuous collision, gyroscopic force and mesh-edge smoothing are off."
)


def play_on(runner: Runner, engine: str, scene: str) -> Json:
    threads = 1 if engine == "bullet" else runner.cores
    # The judge's targets are for whole runs at full size.
    return runner.play(Ticks(scene, threads, runner.scale, engine=engine), judged=runner.scale == 1)


def verdict(scene: str, run: Json) -> str:
    figures = run.get("quality")
    if figures is None:
        return "not judged"
    shown = ", ".join(f"{key} {cell(figures[key])}" for key in TARGETS[scene] if key in figures)
    return f"{'**misses**' if missed_targets(scene, figures) else 'meets'}: {shown}"


def comparison(runner: Runner, engines: list[str], scenes: list[str]) -> Iterator[str]:
    runs = {s: [play_on(runner, engine, s) for engine in engines] for s in scenes}
    peers = engines[1:]
    header = ["scene", "bodies", *(f"{engine}, ms a tick" for engine in engines)]
    header += [f"times as fast as {peer}" for peer in peers]
    ratios = {s: [r["real_time"] / runs[s][0]["real_time"] for r in runs[s][1:]] for s in runs}
    if peers == ["jolt"] and all(scene in JOLT_OVER_FASTER_PEER for scene in scenes):
        header.append("as the faster of Jolt and Box3D (estimate)")
        for scene, row in ratios.items():
            row.append(row[0] / JOLT_OVER_FASTER_PEER[scene])
    rows = [[s, runs[s][0]["bodies"], *(r["real_time"] for r in runs[s]), *ratios[s]] for s in runs]
    if peers:
        means = map(geometric_mean, zip(*ratios.values()))
        rows.append(["geometric mean", *[""] * (1 + len(engines)), *means])
    yield table(header, rows)

    header = ["scene", *(f"{engine}, worst tick, ms" for engine in engines)]
    header += [f"{engine}, peak MiB" for engine in engines]
    rows = [
        [s, *(1e3 * r["worst_tick_seconds"] for r in row), *(r["peak_rss_mb"] for r in row)]
        for s, row in runs.items()
    ]
    yield "Peak memory is the process's resident size after the JSON tree is freed."
    yield table(header, rows)
    if runner.scale == 1:
        yield "The judge's figures for the same runs, against the targets:"
        yield table(["scene", *engines], ([s, *(verdict(s, r) for r in runs[s])] for s in runs))


def speed(runner: Runner) -> Iterator[str]:
    """Speed, beside Jolt"""
    engines = [engine for engine in runner.engines() if engine != "bullet"]
    yield f"On {runner.cores} threads. {PEER_SETTINGS}"
    if "jolt" in engines:
        yield "The estimate divides Jolt's time by a ratio measured once, on 2 threads of a Zen 3."
    else:
        yield "Jolt is not installed."
    yield from comparison(runner, engines, runner.scenes)


def cliffs(runner: Runner) -> Iterator[str]:
    """Cliffs: unusual loads, beside Jolt"""
    engines = [engine for engine in runner.engines() if engine != "bullet"]
    yield f"On {runner.cores} threads. {PEER_SETTINGS}"
    if "jolt" not in engines:
        yield "Jolt is not installed."
    yield from comparison(runner, engines, scenes_of("cliff"))


def bullet(runner: Runner) -> Iterator[str]:
    """Speed, beside Bullet"""
    if "bullet" not in runner.engines():
        yield "Bullet is not installed."
        return
    yield f"Zoetrope has {runner.cores} threads, and Bullet one."
    yield from comparison(runner, ["zoetrope", "bullet"], runner.scenes)


def quality(runner: Runner) -> Iterator[str]:
    """The quality scenes"""
    engines = runner.engines()
    rows = []
    for scene, recipe in RECIPES.items():
        if recipe.kind == "quality" and recipe.ticks <= runner.most_ticks:
            runs = (runner.play(Ticks(scene, 1, 1, engine=e), judged=True) for e in engines)
            rows.append([scene, *(verdict(scene, run) for run in runs)])
    yield PEER_SETTINGS
    yield table(["scene", *engines], rows)


def horde(runner: Runner) -> Iterator[str]:
    """Hordes"""
    words = runner.command(runner.folder([], 1), [runner.cores])
    count = 1 if runner.quick else max(runner.repeat, HORDE_ROUNDS)
    rounds = [
        {"/".join(case["name"].split("/")[1:3]): case for case in runner.cases(words, "^horde/")}
        for _ in range(count)
    ]
    rows = []
    for name in rounds[0]:
        units, overlaps = ([r[name][key] for r in rounds] for key in ("units", "overlap"))
        rows.append([name, statistics.median(units), 100 * max(overlaps)])
        if "jolt/rigid" in rounds[0]:
            ratios = [r[name]["units"] / max(r["jolt/rigid"]["units"], 1) for r in rounds]
            rows[-1] += [statistics.median(ratios), min(ratios), max(ratios)]
    yield (
        f"The most units that fit in 1/60 s a tick on {runner.cores} threads, chasing a player in "
        f"a plane: the median of {count} rounds, in each of which every kind is searched in turn."
    )
    header = [
        "units",
        "count",
        "mean overlap, % of the radius",
        "times Jolt's",
        "lowest",
        "highest",
    ]
    yield table(header[: len(rows[0])], rows)


def small(runner: Runner) -> Iterator[str]:
    """Small worlds"""
    engines = [engine for engine in runner.engines() if engine != "bullet"]
    columns = [(engine, threads) for engine in engines for threads in sorted({1, runner.cores})]
    repeat = 1 if runner.quick else 3
    rows = []
    for scene, full in (("spheres", 20_000), ("box_pile", 8_000)):
        for bodies in (50, 200) if runner.quick else (50, 200, 400, 1000):
            cases = [Ticks(scene, n, bodies / full, engine=engine) for engine, n in columns]
            rows.append([scene, bodies, *(runner.play(c, repeat)["real_time"] for c in cases)])
            if runner.cores > 1:
                rows[-1].append(runner.speedup(cases[1], repeat)["speedup"])
    header = ["scene", "bodies", *(f"{engine} on {n}" for engine, n in columns)]
    yield f"Milliseconds a tick, in the fastest of {repeat}. The speed-up is from taking turns."
    yield table(header + ["zoetrope's speed-up"] * (runner.cores > 1), rows)
