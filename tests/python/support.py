import subprocess
import sys
import textwrap
from pathlib import Path

import zoetrope as zoe

ROOT = Path(__file__).resolve().parents[2]
G = 9.81
GROUND, BALL = 0, 1
SPHERE = zoe.Shape.sphere(0.5)
CUBE = zoe.Shape.box((0.5, 0.5, 0.5))
DOWN = (0, -1, 0)


def edited(world, write):
    edits = zoe.Edits(world)
    write(edits)
    return world.commit(edits)


def ticked(world, ticks):
    for _ in range(ticks):
        world = world.tick()
    return world


def yard(height=0.5, **ball):
    """A ball over the ground."""
    edits = zoe.Edits()
    edits.spawn(zoe.Shape.plane(), id=GROUND, motion="static")
    edits.spawn(SPHERE, id=BALL, position=(0, height, 0), **ball)
    return zoe.World(strict=True).commit(edits)


def space(count=3, **fields):
    """Weightless cubes of 2 kg, 3 m apart along x, with the ids 0, 1, 2..."""
    edits = zoe.Edits()
    for body in range(count):
        edits.spawn(CUBE, id=body, position=(3 * body, 0, 0), mass=2, **fields)
    return zoe.World(gravity=(0, 0, 0), strict=True).commit(edits)


def push(body, impulse):
    edits = zoe.Edits()
    edits.add_impulse(body, impulse)
    return edits


def run_python(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "dev", *arguments], capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def run_program(text):
    return run_python("-c", "import zoetrope as zoe\n" + textwrap.dedent(text))
