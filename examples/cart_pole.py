"""Many cart-poles at once, as a learning loop runs them. cart_pole.c does the same work in C.

Usage: cart_pole.py [WORLDS [TICKS]]

Each world has a controller of its own, from too weak to strong enough. A pole that falls starts
afresh. No loop in Python goes over the worlds.
"""

import sys
import time

import numpy as np

import zoetrope as zoe

RAIL, CART, POLE = range(3)
SLIDER, HINGE = range(2)


def cart_pole() -> zoe.World:
    edits = zoe.Edits()
    edits.spawn(zoe.Shape.box((5, 0.02, 0.02)), id=RAIL, motion="static", mask=0)
    edits.spawn(zoe.Shape.box((0.25, 0.15, 0.15)), id=CART, mass=1)
    edits.spawn(zoe.Shape.box((0.02, 0.5, 0.02)), id=POLE, mass=0.1, position=(0, 0.5, 0))
    edits.add_joint("slider", id=SLIDER, a=RAIL, b=CART, axis=(1, 0, 0))
    edits.add_joint("hinge", id=HINGE, a=CART, b=POLE, axis=(0, 0, 1))
    return zoe.World(sleep=False).commit(edits)


def main(count: int = 1000, ticks: int = 600) -> None:
    gain = np.arange(count) / count
    starts = zoe.Worlds([cart_pole()] * count)
    edits = zoe.EditLists(starts)
    edits.set_spins(POLE, np.outer(1 + gain, (0, 0, 0.5)))
    worlds = starts = starts.advance(edits)

    falls = 0
    began = time.perf_counter()
    for _ in range(ticks):
        joints = worlds.joint_states([SLIDER, HINGE])
        (x, angle), (speed, spin) = joints.position.T, joints.speed.T.astype(float)
        fallen = (abs(angle) > 0.2) | (abs(x) > 2.4)
        force = gain * (2 * x + 4 * speed - 60 * angle - 12 * spin)
        edits.add_joint_forces(SLIDER, np.where(fallen, 0, force))
        worlds = worlds.replace(fallen, starts[fallen]).advance(edits)
        falls += int(fallen.sum())
    seconds = time.perf_counter() - began

    print(f"{falls} falls, hashes sum to {worlds.hashes.sum():016x}")
    print(f"{seconds:.3f} s for {ticks} ticks of {count} worlds")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
