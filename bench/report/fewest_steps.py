"""Plays the effort scenes through `run` commands, and finds how many steps a peer needs."""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from builder import Scene
from check import missed_targets
from judge import judge
from make_scenes import RECIPES, write_scene
from outcome import Run

# The best gain differs by machine: a stiff servo shakes a long arm, and a soft one steers late.
SERVO_FLAGS = ((), ("--servo-rate", "10"), ("--servo-rate", "3"))


class CannotRun(Exception):
    """The program refused the scene, or gave up. That says nothing of its physics."""


@dataclass(frozen=True)
class Attempt:
    """One way to play a scene on one thread."""

    program: Path
    folder: Path
    scene: str
    steps: int = 0  # a tick; 0: the engine's default
    flags: tuple[str, ...] = ()

    def command(self) -> list[str]:
        world = {"substeps": self.steps} if self.steps else {}
        path = write_scene(self.folder, self.scene, world=world)
        words = [self.program, "run", path, "--ticks", RECIPES[self.scene].ticks, "--threads", 1]
        return [*map(str, words), *self.flags]

    def misses(self) -> list[str]:
        scene, csv = (self.folder / f"{self.scene}.{ending}" for ending in ("json", "csv"))
        words = [*self.command(), "--every", str(RECIPES[self.scene].every), "--csv", str(csv)]
        done = subprocess.run(words, capture_output=True, text=True)
        if done.returncode != 0:
            raise CannotRun(f"exit {done.returncode}: {done.stderr.strip()}")
        try:
            missed = missed_targets(self.scene, judge(self.scene, Run(scene, csv)))
        except ValueError as error:
            missed = [str(error)]
        name = f"{self.program.name}/{self.scene}/steps:{self.steps or 'default'}"
        print(" ", name, *self.flags, "; ".join(missed) or "ok", file=sys.stderr)
        return missed

    def tick_seconds(self, repeat: int) -> float:
        """The mean over the ticks, in the fastest of some runs that write no CSV."""
        words = [*self.command(), "--json"]
        runs = (json.loads(subprocess.check_output(words)) for _ in range(repeat))
        return min(float(run["seconds"] / run["ticks"]) for run in runs)


def variants(attempt: Attempt) -> list[Attempt]:
    """With each choice of a driver's flags that could matter to the scene."""
    scene = Scene(scale=1, seed=1)
    RECIPES[attempt.scene].build(scene)
    has_servo = any("position" in joint.get("motor", {}) for joint in scene.joints)
    choices = itertools.product(((), ("--opt-ins",)), SERVO_FLAGS if has_servo else [()])
    return [replace(attempt, flags=(*opt_ins, *servo)) for opt_ins, servo in choices]


def fewest_steps(attempt: Attempt, most: int) -> tuple[Attempt, list[str]]:
    """Doubles the steps until the scene passes, then bisects; or gives what `most` steps miss.

    More steps do not always do better, so a count that was skipped may pass by luck.
    """
    failing, steps = 0, 1
    while missed := replace(attempt, steps=steps).misses():
        if steps == most:
            return replace(attempt, steps=most), missed
        failing, steps = steps, min(2 * steps, most)
    while steps - failing > 1:
        middle = (failing + steps) // 2
        if replace(attempt, steps=middle).misses():
            failing = middle
        else:
            steps = middle
    return replace(attempt, steps=steps), []
