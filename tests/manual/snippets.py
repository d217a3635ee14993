#!/usr/bin/env python3
"""Finds the fenced blocks of README.md and docs/*.md, so that tests can hold them to the product.

A block that is quoted from a program that tests run (see QUOTED) needs nothing more. It may be
indented differently, and a line of just `/* ... */` stands for lines left out. Of the rest:

    c       goes into PAGE.inc, which a test must include and call; `snippets_dep` provides it
    json    is run as a scene
    python  is run by tests/python/test_manual.py
    sh      has its `zoetrope` commands run, and must name only scripts that exist
    text    is output, or a command that builds or installs, and is not checked

Any other block fails test_snippets.py. docs/api.md is generated, and has a check of its own.

Usage: snippets.py        lists the pages that have C to include
       snippets.py PAGE   prints that C
"""

import functools
import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
QUOTED = (
    "examples/*.*",
    "examples/netplay/*.*",
    "examples/scenes/*",
    "examples/web/*.*",
    "tests/install/outside/**/*.*",
)
FENCE = re.compile(r"^ *(```+|~~~+) *(\S*).*\n((?:.*\n)*?) *\1$", re.MULTILINE)
GAP = re.compile(r"^ */\* (?:\.\.\.|…) \*/$", re.MULTILINE)


class Snippet(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def unindented(text: str) -> str:
    return "".join(f"\n{line.strip()}" for line in text.strip().splitlines()) + "\n"


@functools.cache
def programs() -> list[str]:
    return [unindented(read(path)) for pattern in QUOTED for path in ROOT.glob(pattern)]


def is_quoted(text: str) -> bool:
    pieces = [unindented(piece) for piece in GAP.split(text)]
    return any(all(piece in program for piece in pieces) for program in programs())


def snippets_of(page: Path) -> list[Snippet]:
    """The blocks of a page that are not quotations."""
    text = read(page)
    return [
        Snippet(page, text.count("\n", 0, block.start(3)) + 1, block[2].lower(), block[3])
        for block in FENCE.finditer(text)
        if not is_quoted(block[3])
    ]


def all_snippets() -> list[Snippet]:
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    return [found for page in pages if page.name != "api.md" for found in snippets_of(page)]


def main() -> None:
    if len(sys.argv) == 1:
        print(*sorted({s.page for s in all_snippets() if s.language == "c"}), sep="\n")
        return
    for snippet in snippets_of(Path(sys.argv[1]).resolve()):
        if snippet.language == "c":
            code = f'#line {snippet.line} "{snippet.page}"\n{snippet.text}'
            sys.stdout.buffer.write(code.encode())


if __name__ == "__main__":
    main()
