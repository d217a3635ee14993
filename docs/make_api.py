#!/usr/bin/env python3
"""Writes docs/api.md from the comments in the public headers.

Usage: docs/make_api.py [--check]

With --check it writes nothing, and fails if the page is out of date. It always fails on a
declaration without a comment.
"""

import re
import sys
from pathlib import Path
from typing import Iterator

PAGE = Path(__file__).resolve().with_name("api.md")
HEADERS = PAGE.parents[1] / "include" / "zoetrope"
# These come first, in the order in which a program meets them. The rest follow by name.
LEADING = ["types", "engine", "world", "edits", "body", "shape"]

INTRODUCTION = """# API reference

`docs/make_api.py` writes this page from the comments in `include/zoetrope`: change those, and run
it again. `<zoetrope/zoetrope.h>` includes every header but `scene.h`. Each section opens with its
rules for threads. [Limits](limits.md) has the range of every value.
"""

SCAFFOLDING = re.compile(
    r"^#if(?:def __cplusplus| defined).*?^#endif\n|^#(?:ifndef|include|endif|define \w+_H$).*?\n",
    re.MULTILINE | re.DOTALL,
)
ITEM = re.compile(
    r"""\s*(?:
        /\*(?!\*)(?P<prose>.*?)\*/
      | /\*\*(?P<comment>.*?)\*/\n(?P<code>
            \#define(?:[^\n]*\\\n)*[^\n]*
          | typedef[^;{]*\{.*?\n\}\ \w+;
          | [^;]*;))""",
    re.VERBOSE | re.DOTALL,
)
NAMES = (r"^#define (\w+)", r"^typedef \w+ (\w+) \{", r"\(\*(\w+)\)", r"(\w+)\(", r"(\w+);")


def as_markdown(comment: str) -> str:
    text = re.sub(r"^ \* ?", "", comment, flags=re.MULTILINE).strip()
    return re.sub(r"`[^`]*`|\b((?:zoe|ZOE)_(?:\w|\.\.\._)*)", quote_name, text)


def quote_name(found: re.Match[str]) -> str:
    return f"`{found[1]}`" if found[1] else found[0]


def name_of(code: str) -> str:
    return next(found[1] for pattern in NAMES if (found := re.search(pattern, code)))


def without_export(code: str) -> str:
    mark = "ZOE_API "
    if not code.startswith(mark):
        return code
    return code.removeprefix(mark).replace("\n" + " " * len(mark), "\n")


def paragraphs(header: Path) -> Iterator[str]:
    yield f"## {header.name}"
    rest = SCAFFOLDING.sub("", header.read_text(encoding="utf-8"))
    while rest.strip():
        item = ITEM.match(rest)
        if not item:
            sys.exit(f"{header}: no /** */ comment on: {rest.strip().splitlines()[0]}")
        rest = rest[item.end() :]
        if item["prose"]:
            yield as_markdown(item["prose"])
        else:
            yield f"### `{name_of(item['code'])}`"
            yield f"{as_markdown(item['comment'])}\n```c\n{without_export(item['code'])}\n```"


def make_page() -> str:
    others = {path.stem for path in HEADERS.glob("*.h")} - {*LEADING, "zoetrope"}
    names = LEADING + sorted(others)
    parts = [INTRODUCTION, " ·\n".join(f"[{name}.h](#{name}h)" for name in names)]
    for name in names:
        parts += paragraphs(HEADERS / f"{name}.h")
    return "\n\n".join(part.strip() for part in parts) + "\n"


def main() -> None:
    if sys.argv[1:] == []:
        PAGE.write_text(make_page(), encoding="utf-8")
    elif sys.argv[1:] != ["--check"]:
        sys.exit(__doc__)
    elif PAGE.read_text(encoding="utf-8") != make_page():
        sys.exit("docs/api.md is out of date: run docs/make_api.py")


if __name__ == "__main__":
    main()
