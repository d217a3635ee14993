"""Markdown and SVG. A part of the report yields its paragraphs and tables, one string each."""

from __future__ import annotations

import math
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

Series = Mapping[str, Sequence[tuple[float, float]]]


def cell(value: object) -> str:
    """Numbers get three significant digits, which is more than timings deserve."""
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"
    return str(value)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines)


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(math.fsum(map(math.log, values)) / len(values))


def plot(path: Path, x: str, y: str, series: Series, base: int) -> str:
    """Draws lines on logarithmic axes, and returns the Markdown that shows them."""
    lines = [
        "set terminal svg size 760,460 font 'sans-serif,13' noenhanced background 'white'",
        f"set logscale xy {base}",
        f"set xlabel '{x}'; set ylabel '{y}'; set format xy '%.10g'",
        "set key outside right top Left reverse; set grid linecolor '#cccccc'",
        "plot " + ", ".join(f"'-' with linespoints linewidth 2 title '{name}'" for name in series),
    ]
    for points in series.values():
        lines += [f"{a} {b}" for a, b in points] + ["e"]
    with path.open("w") as file:
        subprocess.run(["gnuplot"], input="\n".join(lines), text=True, stdout=file, check=True)
    return f"![{y} against {x}]({path.name})"
