#!/usr/bin/env python3
"""Run reference scenes on a program and hold the judge's figures against targets.json.

PROGRAM is zoetrope, or a peer's driver. Exit status: 0 all targets met, 1 some missed.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from builder import Json
from judge import judge
from make_scenes import RECIPES, write_scene
from outcome import Run

HERE = Path(__file__).resolve().parent
TARGETS: dict[str, dict[str, list[float]]] = json.loads((HERE / "targets.json").read_text())


def missed_targets(name: str, figures: Json) -> list[str]:
    if figures["non_finite"]:
        return [f"{figures['non_finite']} bodies are not finite"]
    return [
        f"{key} {figures[key]} is outside [{low}, {high}]"
        for key, (low, high) in TARGETS[name].items()
        if not low <= figures[key] <= high
    ]


def misses(program: str, name: str, seed: int) -> list[str]:
    recipe = RECIPES[name]
    with tempfile.TemporaryDirectory() as folder:
        scene, csv = write_scene(Path(folder), name, seed=seed), Path(folder, "out.csv")
        words = [program, "run", scene, "--ticks", recipe.ticks, "--every", recipe.every]
        done = subprocess.run([*map(str, words), "--csv", csv], capture_output=True, text=True)
        if done.returncode != 0:
            return [f"exit {done.returncode}: {done.stderr.strip()}"]
        try:
            return missed_targets(name, judge(name, Run(scene, csv)))
        except ValueError as error:
            return [str(error)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="PROGRAM")
    parser.add_argument("names", metavar="NAME", nargs="*", help="default: every scene")
    parser.add_argument("--seed", metavar="N", type=int, default=1)
    args = parser.parse_intermixed_args()
    if unknown := set(args.names) - set(TARGETS):
        parser.error(f"no such scene: {', '.join(sorted(unknown))}")

    # The judge reads rigid bodies alone; bench/run measures the soft scenes.
    chosen = args.names or [name for name in RECIPES if RECIPES[name].kind != "soft"]
    short = []
    for name in chosen:
        missed = misses(args.program, name, args.seed)
        print(f"{name}: {'; '.join(missed) or 'ok'}", flush=True)
        if missed:
            short.append(name)
    print(f"{len(chosen) - len(short)} of {len(chosen)} scenes meet their targets", *short)
    sys.exit(1 if short else 0)


if __name__ == "__main__":
    main()
