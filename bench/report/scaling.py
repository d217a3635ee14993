"""The parts that vary the threads, the width of the kernels and the size of the world."""

from __future__ import annotations

import math
import statistics
import subprocess
import sys
from collections.abc import Iterator

from builder import Json
from page import plot, table
from runner import Runner, Ticks

# Scenes that keep their character as they grow, with their moving bodies at a scale of 1.
EVEN_SCENES = {"gas": 50_000, "pyramids": 10_780}
EVEN_TICKS = 20
BUSY_ROUNDS = 9
PROJECTED_CORES = (8, 16, 64)


def machine_figure(runner: Runner, case: str, counter: str, threads: int) -> float:
    words = runner.command(runner.folder([], 1), [threads])
    return float(runner.cases(words, f"^machine/{case}/")[0][counter])


def strong(runner: Runner) -> Iterator[str]:
    """Strong scaling: more threads for the same world"""
    counts = runner.threads[1:]
    if not counts:
        yield "There is only one thread."
        return
    runs = {s: [runner.speedup(Ticks(s, n, runner.scale)) for n in counts] for s in runner.scenes}
    gains = {
        scene: [*(run["speedup"] for run in row), row[0]["speedup_of_copies"]]
        for scene, row in runs.items()
    }
    rows = [
        [scene, 1e3 * row[0]["alone_seconds"], *(run["real_time"] for run in row), *gains[scene]]
        for scene, row in runs.items()
    ]
    rows.append(
        ["median", *[""] * (1 + len(counts)), *map(statistics.median, zip(*gains.values()))]
    )
    yield (
        "One thread and several take turns of a few ticks. The last column is the machine's own "
        "speed-up: that of two unrelated copies of the scene, run side by side on a thread each."
    )
    header = ["scene", *(f"ms on {n}" for n in runner.threads)]
    yield table([*header, *(f"speed-up on {n}" for n in counts), "two copies"], rows)
    series = {"ideal": [(float(n), float(n)) for n in runner.threads]}
    series |= {scene: list(zip(runner.threads, [1.0, *row])) for scene, row in gains.items()}
    yield plot(runner.out / "speedup.svg", "threads", "speed-up", series, 2)
    yield from projection(runner, {scene: row[-1] for scene, row in runs.items()})


def projection(runner: Runner, runs: dict[str, Json]) -> Iterator[str]:
    barrier = machine_figure(runner, "barrier", "barrier_seconds", runner.cores)
    rows = []
    for scene, run in runs.items():
        alone = run["alone_seconds"]
        serial = min(run["serial_seconds"], alone)
        row = [scene, 100 * serial / alone, 1e5 * serial / run["real_time"], run["barriers"]]
        for cores in PROJECTED_CORES:
            waiting = run["barriers"] * barrier * math.log(cores, runner.cores)
            row.append(alone / (serial + (alone - serial) / cores + waiting))
        rows.append(row)
    yield (
        "The serial time and the barriers are measured. The last columns are a **projection**, not "
        f"a measurement: Amdahl's law, with a barrier that costs {1e6 * barrier:.2g} µs on "
        f"{runner.cores} threads and grows with their logarithm. It ignores memory bandwidth and "
        "uneven work, so it is an upper bound."
    )
    header = ["scene", "serial, % of a tick on 1", f"on {runner.cores}", "barriers a tick"]
    yield table(header + [f"projected speed-up on {n}" for n in PROJECTED_CORES], rows)


def weak(runner: Runner) -> Iterator[str]:
    """Weak scaling: a world that grows with the threads"""
    rows = []
    for scene in EVEN_SCENES:
        runs = [runner.play(Ticks(scene, n, n * runner.scale, EVEN_TICKS)) for n in runner.threads]
        for threads, run in zip(runner.threads, runs):
            efficiency = runs[0]["real_time"] / run["real_time"]
            rows.append([scene, threads, run["bodies"], run["real_time"], efficiency])
    yield table(["scene", "threads", "bodies", "ms a tick", "efficiency"], rows)


def size(runner: Runner) -> Iterator[str]:
    """Size"""
    rows: list[list[object]] = []
    series = {}
    for scene, full in EVEN_SCENES.items():
        counts = [10**power for power in range(3, 5 if runner.quick else 7)]
        runs = [runner.play(Ticks(scene, runner.cores, n / full, EVEN_TICKS)) for n in counts]
        for previous, run in zip([None, *runs], runs):
            growth = [b / a if previous else "" for a, b in zip(costs(previous or run), costs(run))]
            rows.append([scene, run["bodies"], *costs(run), run["bytes_per_body"], *growth])
        series[scene] = [(run["bodies"], run["real_time"]) for run in runs]
    yield f"The first {EVEN_TICKS} ticks, on {runner.cores} threads. Memory is the engine's peak."
    header = ["scene", "bodies", "ms a tick", "MiB", "bytes a body", "time grew", "memory grew"]
    yield table(header, rows)
    yield plot(runner.out / "size.svg", "bodies", "milliseconds a tick", series, 10)


def costs(run: Json) -> tuple[float, float]:
    return run["real_time"], run["bytes_per_body"] * run["bodies"] / 2**20


def simd(runner: Runner) -> Iterator[str]:
    """The width of the kernels"""
    widths, scale = runner.widths(), runner.scale / 10
    rows = [
        [scene, *(runner.play(Ticks(scene, 1, scale, simd=w))["real_time"] for w in widths)]
        for scene in runner.scenes
    ]
    yield "Milliseconds a tick on one thread, with a tenth of the bodies."
    yield table(["scene", *widths], rows)


def waiting(runner: Runner) -> Iterator[str]:
    """Waiting: OpenMP's policies, and more threads than cores"""
    cores, scale, policies = runner.cores, runner.scale / 4, ("active", "passive")
    if cores == 1:
        yield "There is only one thread."
        return
    rows = []
    for scene in [s for s in runner.scenes if s in ("spheres", "pyramids", "box_pile", "gas")]:
        cases = [Ticks(scene, cores, scale, wait_policy=p) for p in ("", *policies)]
        gains = [runner.speedup(c)["speedup"] for c in [*cases, Ticks(scene, 4 * cores, scale)]]
        rows.append([scene, *gains[:-1], gains[0] / gains[-1]])
    yield f"Speed-up on {cores} threads by OMP_WAIT_POLICY, with a quarter of the bodies."
    yield table(["scene", "default", *policies, f"time on {4 * cores} over time on {cores}"], rows)
    words = runner.command(runner.folder(["pyramids"], scale), [cores])
    idle = (runner.cases(words, "^idle/", p)[0]["cores_per_idle_worker"] for p in ("", *policies))
    row = ["% of a core that a worker uses between frames", *(100 * share for share in idle)]
    yield table(["", "default", *policies], [row])


def busy(runner: Runner) -> Iterator[str]:
    """Beside a process that spins"""
    if runner.cores == 1:
        yield "There is only one thread."
        return
    folder = runner.folder(["box_pile"], 0.15 * runner.scale)
    rounds = 1 if runner.quick else max(runner.repeat, BUSY_ROUNDS)

    def play(threads: int) -> Json:
        name = Ticks("box_pile", threads, 1).name()
        return runner.cases(runner.command(folder, [threads]), f"^{name}/")[0]

    def ratios() -> list[float]:
        pairs = [(play(1), play(runner.cores)) for _ in range(rounds)]
        keys = ("real_time", "worst_tick_seconds")
        return [statistics.median(team[key] / alone[key] for alone, team in pairs) for key in keys]

    rows = [["quiet", *ratios()]]
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            rows.append(["busy", *ratios()])
        finally:
            spinner.kill()
    yield (
        f"The time on {runner.cores} threads over that on one, for `box_pile` with 15% of its "
        f"bodies: the median of {rounds} pairs of runs."
    )
    yield table(["machine", "mean tick", "worst tick"], rows)


def phases(runner: Runner) -> Iterator[str]:
    """Where a tick goes, and what the machine could do"""
    runs = {s: runner.play(Ticks(s, runner.cores, runner.scale)) for s in runner.scenes}
    keys = [key for key in runs[runner.scenes[0]] if key.startswith("phase")]
    yield f"Milliseconds a tick on {runner.cores} threads."
    yield table(
        ["scene", *(key.partition("_")[2] for key in keys), "million body-ticks a second"],
        (
            [s, *(1e3 * r[k] for k in keys), r["body_ticks_per_second"] / 1e6]
            for s, r in runs.items()
        ),
    )
    (substeps,) = (key for key in keys if key.endswith("_substeps"))
    bandwidth = machine_figure(runner, "bandwidth", "bytes_per_second", runner.cores)
    flops = machine_figure(runner, "arithmetic", "flops", runner.cores)
    yield (
        f"These threads stream {bandwidth / 1e9:.3g} GB/s from memory, and do {flops / 1e9:.3g} "
        "billion unfused float operations a second. In the time that the substep phase spends on "
        "one contact for one substep, they could move or compute at most this much:"
    )
    rows = []
    for scene, run in runs.items():
        if run["contacts"] >= run["bodies"] / 2:
            each = run[substeps] / (run["contacts"] * run["substeps"])
            rows.append([scene, run["contacts"], 1e9 * each, each * bandwidth, each * flops])
    yield table(["scene", "contacts", "ns", "bytes", "operations"], rows)
