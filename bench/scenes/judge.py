#!/usr/bin/env python3
"""Print one JSON object of physical quality figures for a run of a reference scene.

Run the scene with the ticks and the --every that `make_scenes.py --list` shows. Figures are in SI
units and describe the last tick; those named peak_ are the worst over every tick in the CSV.
If the CSV holds a NaN or an infinity, `non_finite` counts such bodies and no figures follow.
Exit status: 0 judged, 2 bad usage or bad input.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import effort_figures
import figures
from builder import Json
from outcome import Run

PILE = (figures.escaped, figures.heights, figures.speeds)
COLUMN = (figures.standing, figures.swaying, figures.speeds)
JUDGES: dict[str, tuple[Callable[[Run], figures.Figures], ...]] = {
    "spheres": (*PILE, figures.overlaps),
    "pyramids": (figures.standing, figures.speeds),
    "big_pyramid": (figures.standing, figures.speeds),
    "box_pile": PILE,
    "box_pile_and_ball": (effort_figures.stretch,),
    "hull_pile": PILE,
    "terrain": (figures.terrain, figures.speeds),
    "crowd": (*PILE, figures.overlaps, figures.flatness),
    "gas": (figures.escaped, figures.kinetic_energy, figures.speeds, figures.overlaps),
    "net": (figures.joint_gaps, figures.swing_energy, figures.speeds),
    "ragdolls": (*PILE, figures.joint_gaps, figures.joint_limits),
    "sleepers": (figures.escaped, figures.sleepers),
    "forest": (figures.terrain, figures.peak_speed, figures.speeds),
    "large_hulls": PILE,
    "cylinders": PILE,
    "chairs": PILE,
    "fine_mesh": (figures.terrain, figures.speeds),
    "mixed_sizes": PILE,
    "movers": PILE,
    "fountain": PILE,
    "cars": (figures.terrain, figures.speeds),
    "tray": (figures.tray, figures.speeds),
    "stack": COLUMN,
    "heavy_top": COLUMN,
    "heavy_top_1000": COLUMN,
    "slope": (figures.slope,),
    "bounce": (figures.bounce,),
    "cradle": (figures.cradle, figures.kinetic_energy),
    "bullets": (figures.bullets, figures.speeds),
    "clump": (figures.peak_speed, figures.clump, figures.speeds, figures.overlaps),
    "tumbler": (figures.tumbler, figures.kinetic_energy),
    "chain": (figures.joint_gaps, figures.swing_energy),
    "seams": (figures.seams,),
    "heavy_landing": (effort_figures.heavy_landing,),
    "wrecking_ball": (effort_figures.stretch,),
    "steered_car": (effort_figures.steering,),
    "bridge": (effort_figures.bridge,),
    "long_arm": (effort_figures.long_arm,),
    "gripper": (effort_figures.gripper,),
    "small_dice": (effort_figures.small_dice,),
    "bat": (effort_figures.bat,),
    "shot_doors": (effort_figures.shot_doors,),
    "pool_cut": (effort_figures.pool_cut,),
    "newtons_cradle": (figures.cradle,),
    "fast_top": (effort_figures.fast_top,),
    "ball_in_pen": (effort_figures.ball_in_pen,),
}


def judge(name: str, run: Run) -> Json:
    report: Json = {"scene": name, "ticks": run.ticks, "non_finite": run.non_finite()}
    if not report["non_finite"]:
        for measure in JUDGES[name]:
            for key, value in measure(run).items():
                report[key] = value if isinstance(value, int) else float(f"{value:.6g}") + 0.0
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", metavar="NAME", choices=JUDGES)
    parser.add_argument("scene", metavar="SCENE.json", type=Path)
    parser.add_argument("csv", metavar="OUT.csv", type=Path)
    args = parser.parse_args()
    try:
        print(json.dumps(judge(args.name, Run(args.scene, args.csv)), allow_nan=False))
    except (OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except LookupError as error:
        parser.exit(2, f"{parser.prog}: {args.scene} is not a {args.name} scene ({error!r})\n")


if __name__ == "__main__":
    main()
