"""Run the benchmarks and write report.md, its SVG plots and cases.json.

With a --benchmark_... flag no report is made: the flags go to Google Benchmark, over the whole
grid of scene, engine, threads and SIMD width. Try --benchmark_list_tests.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import price
import scaling
import soft
import versus
from page import table
from runner import SPEED_SCENES, CaseFailed, Runner

REPORTED_TOPICS = ("tick", "speedup", "effort", "horde", "idle", "machine")
LIBRARY_KEYS = """name family_index per_family_instance_index run_name run_type repetitions
    repetition_index threads iterations real_time cpu_time time_unit""".split()
MACHINE_KEYS = """date processor num_cpus allowed_cpus smt_active numa_nodes OMP_PROC_BIND
    OMP_PLACES OMP_WAIT_POLICY load_avg compiler zoetrope""".split()


def features(runner: Runner) -> Iterator[str]:
    """Other benchmarks"""
    folder = runner.folder(runner.scenes, runner.scale)
    for topic in dict.fromkeys(name.split("/")[0] for name in runner.names(folder)):
        if topic not in REPORTED_TOPICS:
            cases = runner.cases(runner.command(folder, [runner.cores]), f"^{topic}/")
            keys = list(dict.fromkeys(k for case in cases for k in case if k not in LIBRARY_KEYS))
            rows = (
                [re.sub("/(iterations:|manual_time).*", "", case["name"]), case["real_time"]]
                + [case.get(key, "") for key in keys]
                for case in cases
            )
            yield f"### {topic}"
            yield table(["case", "ms", *keys], rows)


PARTS = {
    part.__name__: part
    for part in (
        versus.speed,
        versus.cliffs,
        scaling.phases,
        scaling.strong,
        scaling.weak,
        scaling.size,
        scaling.simd,
        versus.small,
        scaling.waiting,
        scaling.busy,
        versus.quality,
        price.effort,
        versus.horde,
        soft.soft,
        features,
        versus.bullet,
    )
}


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:10}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", metavar="PART", nargs="*", help="default: all of them")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--out", type=Path, metavar="FOLDER", help="default: report, in the build folder")
    add("--scenes", metavar="A,B", default=",".join(SPEED_SCENES), help="default: %(default)s")
    add("--threads", type=int, metavar="N", default=len(os.sched_getaffinity(0)), help="the most")
    add(
        "--repeat",
        type=int,
        metavar="N",
        default=1,
        help="the fastest time, or middle ratio, of N",
    )
    add("--quick", action="store_true", help="a tenth of the bodies")
    add("--smoke", action="store_true", help="tiny and short, to see that it all runs")
    args, flags = parser.parse_known_intermixed_args()
    args.scenes = args.scenes.split(",")
    unknown = [flag for flag in flags if not flag.startswith("--benchmark_")]
    unknown += sorted(set(args.parts) - set(PARTS)) + sorted(set(args.scenes) - set(SPEED_SCENES))
    if unknown:
        parser.error(f"no such option, part or scene: {', '.join(unknown)}")
    if min(args.threads, args.repeat) < 1:
        parser.error("--threads and --repeat must be at least 1")
    return args, flags


def write_report(runner: Runner, sections: list[str]) -> None:
    machine = table(["machine", ""], ([key, runner.context.get(key, "")] for key in MACHINE_KEYS))
    method = (
        f"Scenes are at a scale of {runner.scale:g}. A time is the mean over a scene's ticks, "
        f"without loading or output, in the fastest of {runner.repeat}. Every run of a scene must "
        "end on one hash, whatever its threads and SIMD width, or its part fails."
    )
    text = "\n\n".join(["# Benchmarks", machine, method, *sections]) + "\n"
    (runner.out / "report.md").write_text(text, encoding="utf-8")
    cases = {"context": runner.context, "benchmarks": runner.records}
    (runner.out / "cases.json").write_text(json.dumps(cases, indent=1))


def main() -> int:
    args, flags = parse_arguments()
    runner = Runner(
        build=args.build,
        out=args.out or args.build / "report",
        scenes=args.scenes,
        scale=0.01 if args.smoke else 0.1 if args.quick else 1,
        cores=args.threads,
        repeat=args.repeat,
        quick=args.quick or args.smoke,
        most_ticks=30 if args.smoke else sys.maxsize,
    )
    if flags:
        folder = runner.folder(runner.scenes, runner.scale)
        return subprocess.run(runner.command(folder, runner.threads) + flags).returncode

    runner.out.mkdir(parents=True, exist_ok=True)
    sections: list[str] = []
    status = 0
    for name in args.parts or PARTS:
        start = time.monotonic()
        sections.append(f"## {PARTS[name].__doc__}")
        try:
            sections.extend(PARTS[name](runner))
        except CaseFailed as error:
            sections.append(f"**Failed:** {error}")
            print(sections[-1], file=sys.stderr)
            status = 1
        write_report(runner, sections)  # After every part, so that an interrupted run leaves one.
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(f"The report is {runner.out / 'report.md'}")
    return status


if __name__ == "__main__":
    sys.exit(main())
