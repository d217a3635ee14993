#!/usr/bin/env python3
"""Usage: exports.py HEADER DLL OUTPUT DEPFILE

Write the module definition file of a DLL: the functions that HEADER declares. If it declares none,
it is an umbrella, and they are those of the headers that it includes.
"""

import re
import sys
from pathlib import Path


def functions(header: Path) -> list[str]:
    return re.findall(r"^ZOE_API [^(;]*\b(zoe_\w+)\(", header.read_text("utf-8"), re.M)


def main() -> None:
    header, dll, output, depfile = map(Path, sys.argv[1:])
    headers = [header]
    if not functions(header):
        included = re.findall(r"^#include <zoetrope/(.+)>", header.read_text("utf-8"), re.M)
        headers += [header.with_name(name) for name in included]
    names = sorted(name for part in headers for name in functions(part))
    output.write_text("\n".join([f"LIBRARY {dll}", "EXPORTS", *names, ""]))
    words = [path.as_posix().replace(" ", "\\ ") for path in [output, *headers]]
    depfile.write_text(f"{words[0]}: {' '.join(words[1:])}\n", "utf-8")


if __name__ == "__main__":
    main()
