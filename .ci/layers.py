#!/usr/bin/env python3
"""Check that includes in src/ point one way: down the layers, and never in a circle."""

from __future__ import annotations

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# From the top down. A file belongs to the longest name that starts its path. It may include its own
# folder and those of later rows, but no other folder of its own row.
LIBRARY = [
    ["store/", "draw/"],
    ["query/"],
    ["tick/"],
    ["tick/again/", "tick/many/"],
    ["tick/publish/"],
    ["tick/soft/"],
    ["tick/retake/"],
    ["tick/step/"],
    ["tick/finish/"],
    ["tick/solve/"],
    [
        "tick/solve/bodies/",
        "tick/solve/contacts/",
        "tick/solve/joints/",
        "tick/solve/particles/",
        "tick/solve/wheels/",
    ],
    ["tick/solve/shared/"],
    ["tick/graph/"],
    ["tick/narrow/"],
    ["tick/broad/"],
    ["tick/forces/"],
    ["tick/edit/"],
    ["tick/common/"],
    ["world/"],
    ["geometry/"],
    ["base/"],
    ["system/"],
]
DEPTHS = {folder: depth for depth, row in enumerate(LIBRARY) for folder in row}

# Only their own files may include these: the first three are built on the public API and system/,
# and the solver reaches a family only through its table.
PRIVATE = [
    "cli/",
    "python/",
    "scene/",
    "tick/solve/contacts/",
    "tick/solve/joints/",
    "tick/solve/particles/",
    "tick/solve/wheels/",
]


def layer_of(path: str) -> str | None:
    folders = [folder for folder in [*DEPTHS, *PRIVATE] if path.startswith(folder)]
    folder = max(folders, key=len, default=None)
    # Each folder of the tick must have a place of its own.
    if folder in ("tick/", "tick/solve/") and "/" in path[len(folder) :]:
        return None
    return folder


def may_include(own: str, other: str) -> bool:
    if other in (own, "system/"):
        return True
    return own in DEPTHS and other not in PRIVATE and DEPTHS[other] > DEPTHS[own]


def faults(source: Path) -> list[str]:
    includes = {
        str(path.relative_to(source)): re.findall(r'^#include "(.+)"', path.read_text(), re.M)
        for path in sorted(source.rglob("*.[ch]"))
    }
    found = []
    for path, names in includes.items():
        own = layer_of(path)
        if own is None:
            found.append(f"{path}: its folder has no place in the layers")
            continue
        for name in names:
            other = layer_of(name)
            if name not in includes or other is None:
                found.append(f"{path}: {name} is not the path from src/ of a file in a layer")
            elif not may_include(own, other):
                found.append(f"{path}: {own} may not include {name}")
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as error:
        found.append("a circle of includes: " + " <- ".join(error.args[1]))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
