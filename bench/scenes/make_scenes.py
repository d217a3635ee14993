#!/usr/bin/env python3
"""Write the reference scenes, in the format of docs/scenes.md.

The same arguments always give the same files. --scale multiplies the body count of the large
scenes, roughly; the quality and effort scenes have one size. judge.py finds bodies by the names
given here.
"""

from __future__ import annotations

import argparse
import math
from pathlib import Path

import cliff_scenes
import effort_scenes
import quality_scenes
import soft_scenes
import speed_scenes
from builder import Json, Recipe, Scene, recipes_in

RECIPES: dict[str, Recipe] = {
    **recipes_in(speed_scenes),
    **recipes_in(cliff_scenes),
    **recipes_in(quality_scenes),
    **recipes_in(effort_scenes),
    **recipes_in(soft_scenes),
}


def scenes_of(kind: str) -> list[str]:
    return [name for name, recipe in RECIPES.items() if recipe.kind == kind]


def write_scene(
    folder: Path, name: str, scale: float = 1, seed: int = 1, world: Json | None = None
) -> Path:
    """`world` has settings to put over the recipe's."""
    scene = Scene(scale, seed)
    RECIPES[name].build(scene)
    scene.world |= world or {}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.json"
    path.write_text(scene.text(), encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", metavar="OUT_DIR", nargs="?", type=Path)
    parser.add_argument("names", metavar="NAME", nargs="*", help="default: every scene")
    parser.add_argument("--scale", metavar="F", type=float, default=1.0)
    parser.add_argument("--seed", metavar="N", type=int, default=1)
    parser.add_argument(
        "--list", action="store_true", help="print name, kind, ticks, --every and description"
    )
    args = parser.parse_intermixed_args()

    if args.list:
        for name, entry in RECIPES.items():
            print(f"{name:18}{entry.kind:8}{entry.ticks:5}{entry.every:5}  {entry.build.__doc__}")
        return
    if args.out_dir is None:
        parser.error("give OUT_DIR or --list")
    if not 0 < args.scale < math.inf:
        parser.error("--scale must be positive")
    if unknown := [name for name in args.names if name not in RECIPES]:
        parser.error(f"no such scene: {', '.join(unknown)}")

    for name in args.names or RECIPES:
        write_scene(args.out_dir, name, args.scale, args.seed)


if __name__ == "__main__":
    main()
