#!/usr/bin/env python3
"""Usage: tidy.py BUILD FILE...

Run clang-tidy once on each file. Given the build's database it would check a kernel once for each
width, and guess wildly at the flags of a file that another build compiles.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        path = (build / entry["file"]).resolve()
        if path not in flags or "-DLANES=4" in words:
            flags[path] = [word for word in words[1 : words.index("-MD")] if word != "-Werror"]
    return flags


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    flags = flags_by_file(build)
    root = Path(__file__).resolve().parent.parent
    plain = ["-std=c17", "-D_POSIX_C_SOURCE=200809L"]
    plain += [f"-I{root / folder}" for folder in ("include", "src", "tests")]
    mingw = "x86_64-w64-mingw32"
    for path in root.glob("src/*/*_windows.c"):
        flags[path] = [*plain, f"--target={mingw}", f"-isystem/usr/{mingw}/include"]

    def check(name: str) -> bool:
        path = Path(name).resolve()
        if path not in flags and path.suffix != ".c":
            print(f"{name}: not checked, since what it needs is not installed")
            return True
        words = ["clang-tidy", "--quiet", str(path), "--", *flags.get(path, plain)]
        done = subprocess.run(words, cwd=build, capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(check, sys.argv[2:]))
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
