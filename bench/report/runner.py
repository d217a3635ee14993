"""Runs cases of zoetrope-bench, each in a fresh process and at most once for the whole report."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from builder import Json
from judge import judge
from make_scenes import RECIPES, scenes_of, write_scene
from outcome import Run

SPEED_SCENES = scenes_of("speed")


class CaseFailed(Exception):
    pass


@dataclass(frozen=True)
class Ticks:
    """One way to play a scene."""

    scene: str
    threads: int
    scale: float
    ticks: int = 0  # 0: the scene's own
    engine: str = "zoetrope"
    simd: str = "auto"
    wait_policy: str = ""

    def name(self) -> str:
        name = f"tick/{self.engine}/{self.scene}/threads:{self.threads}"
        return f"{name}/simd:{self.simd}" if self.engine == "zoetrope" else name


@dataclass
class Runner:
    build: Path
    out: Path
    scenes: list[str]
    scale: float
    cores: int
    repeat: int
    quick: bool
    most_ticks: int

    def __post_init__(self) -> None:
        self.program = self.build / "bench" / "zoetrope-bench"
        self.context: Json = {}
        self.records: list[Json] = []
        self.results: dict[Ticks, Json] = {}
        self.hashes: dict[tuple[str, float, int], str] = {}
        self.written: set[Path] = set()
        self.threads = [2**i for i in range((self.cores - 1).bit_length())] + [self.cores]

    def folder(self, names: list[str], scale: float, ticks: int = 0) -> Path:
        """A folder for --scenes whose index lists just these."""
        folder = self.build / "scenes" / f"{scale:.6g}"
        folder.mkdir(parents=True, exist_ok=True)
        lines = []
        for name in names:
            if folder / name not in self.written:
                write_scene(folder, name, scale)
                self.written.add(folder / name)
            count = min(ticks or RECIPES[name].ticks, self.most_ticks)
            lines.append(f"{name} {count} {RECIPES[name].every}\n")
        (folder / "index.txt").write_text("".join(lines))
        return folder

    def names(self, folder: Path) -> list[str]:
        words = self.command(folder, self.threads) + ["--benchmark_list_tests"]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout.split()

    def command(self, folder: Path, threads: list[int]) -> list[str]:
        counts = ",".join(map(str, threads))
        words = [str(self.program), f"--scenes={folder}", f"--threads={counts}"]
        return words + ["--quick"] * self.quick

    def cases(self, words: list[str], pattern: str, wait_policy: str = "") -> list[Json]:
        """Google Benchmark's record of each case that matches; real_time is in milliseconds."""
        environment = {**os.environ, **({"OMP_WAIT_POLICY": wait_policy} if wait_policy else {})}
        words = [*words, f"--benchmark_filter={pattern}", "--benchmark_format=json"]
        done = subprocess.run(words, stdout=subprocess.PIPE, text=True, env=environment)
        report = json.loads(done.stdout) if done.stdout and done.returncode >= 0 else {}
        found: list[Json] = report.get("benchmarks", [])
        if done.returncode != 0:
            errors = [case["error_message"] for case in found if "error_message" in case]
            raise CaseFailed(f"{pattern}: {'; '.join(errors) or f'exit status {done.returncode}'}")
        if not wait_policy:
            self.context = report["context"]
        for case in found:
            print(f"  {case['name']:72}{case['real_time']:10.3f} ms", file=sys.stderr)
        self.records += found
        return found

    def engines(self) -> list[str]:
        return list(dict.fromkeys(name.split("/")[1] for name in self.tick_names()))

    def widths(self) -> list[str]:
        names = (name.partition("/simd:")[2].partition("/")[0] for name in self.tick_names())
        return [width for width in dict.fromkeys(names) if width not in ("", "auto")]

    def tick_names(self) -> list[str]:
        return [name for name in self.names(self.folder(["cradle"], 1)) if name.startswith("tick/")]

    def play(self, how: Ticks, repeat: int = 0, judged: bool = False) -> Json:
        """The fastest of some runs. With `judged`, the judge's figures are under "quality"."""
        if how in self.results and (not judged or "quality" in self.results[how]):
            return self.results[how]
        folder = self.folder([how.scene], how.scale, how.ticks)
        words = self.command(folder, [how.threads]) + ["--csv"] * judged
        runs = []
        for _ in range(max(repeat, self.repeat)):
            runs += self.cases(words, f"^{how.name()}/", how.wait_policy)
            runs[-1]["case"] = asdict(how)
            self.check_hash(how, runs[-1])
        best = self.results[how] = min(runs, key=lambda run: float(run["real_time"]))
        if judged:
            scene = folder / f"{how.scene}.json"
            best["quality"] = judge(how.scene, Run(scene, Path(f"{scene}.csv")))
        return best

    def speedup(self, how: Ticks, repeat: int = 0) -> Json:
        """The middle of some runs, in each of which one thread and several take turns."""
        words = self.command(self.folder([how.scene], how.scale), [how.threads])
        return self.middle(words, f"^speedup/{how.scene}/", "speedup", repeat, how.wait_policy)

    def middle(
        self, words: list[str], pattern: str, counter: str, repeat: int = 0, wait_policy: str = ""
    ) -> Json:
        """Of some runs of one case, that in which the counter has its middle value."""
        runs = []
        for _ in range(max(repeat, self.repeat)):
            runs += self.cases(words, pattern, wait_policy)
        return sorted(runs, key=lambda run: float(run[counter]))[(len(runs) - 1) // 2]

    def check_hash(self, how: Ticks, run: Json) -> None:
        if how.engine == "zoetrope":
            found = run["label"].split()[-1]
            first = self.hashes.setdefault((how.scene, how.scale, run["iterations"]), found)
            if found != first:
                raise CaseFailed(f"{how} gave the hash {found}, and an earlier run {first}")
