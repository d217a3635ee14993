#!/usr/bin/env python3
"""Zoetrope through ctypes: a thrown ball follows its parabola, and a bad value raises.

Usage: from_python.py [PATH/TO/libzoetrope.so]

A binding declares a whole descriptor, and has its zoe_..._init function fill in the defaults.
"""

import ctypes
import sys
from ctypes import byref, c_double, c_float, c_size_t, c_uint32, c_uint64, c_void_p


class Vec3(ctypes.Structure):
    _fields_ = [(axis, c_float) for axis in "xyz"]


class Position(ctypes.Structure):
    _fields_ = [(axis, c_double) for axis in "xyz"]


class BodyState(ctypes.Structure):
    _fields_ = [
        ("position", Position),
        ("rotation", c_float * 4),
        ("velocity", Vec3),
        ("spin", Vec3),
    ]


class BodyDesc(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("motion", c_uint32),
        ("id", c_uint64),
        ("shape", c_uint64),
        *BodyState._fields_,
        *((name, Vec3) for name in ("force", "torque", "surface_velocity")),
        *((name, c_float) for name in ("density", "mass", "friction", "restitution")),
        *((name, c_float) for name in ("rolling_resistance", "drag", "quadratic_drag")),
        *((name, c_float) for name in ("spin_drag", "gravity_scale", "fall_multiplier")),
        *((name, c_uint32) for name in ("category", "mask", "locks", "flags", "reserved")),
    ]


class ZoetropeError(Exception):
    """A call failed, and changed nothing."""


class Library:
    """Arguments are given as ctypes values, so that no function needs its argtypes declared."""

    def __init__(self, path: str) -> None:
        self.exports = ctypes.CDLL(path)
        self.exports.zoe_last_error.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: object) -> None:
        """Call a function that returns a zoe_status."""
        if self.exports[f"zoe_{name}"](*arguments) != 0:
            raise ZoetropeError(self.exports.zoe_last_error().decode())

    def do(self, name: str, *arguments: object) -> None:
        """Call a function that returns nothing."""
        function = self.exports[f"zoe_{name}"]
        function.restype = None
        function(*arguments)

    def create(self, name: str, *arguments: object) -> c_void_p:
        """Call a function whose last argument receives a handle."""
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle


def main() -> int:
    zoe = Library(sys.argv[1] if len(sys.argv) > 1 else "libzoetrope.so.0")
    engine = zoe.create("engine_create", None)
    world = zoe.create("world_create", engine, None)
    edits = zoe.create("edits_create", engine, world, c_uint32(0))
    sphere = zoe.create("shape_create_sphere", engine, c_float(0.5))

    desc, ball, state = BodyDesc(), c_uint64(), BodyState()
    zoe.do("body_desc_init", byref(desc), c_size_t(ctypes.sizeof(desc)))
    desc.shape = sphere.value
    desc.mass = 2
    zoe.call("spawn", edits, byref(desc), byref(ball))
    zoe.call("add_impulse", edits, ball, Vec3(6, 20, 0))
    for _ in range(60):
        zoe.call("advance", engine, byref(world), edits)
    zoe.call("world_body_state", world, ball, byref(state))
    x, y = state.position.x, state.position.y
    print(f"After a second the ball is at x = {x:.2f} m, y = {y:.2f} m")

    refusal = ""
    try:
        zoe.call("set_velocity", edits, ball, Vec3(float("nan"), 0, 0))
    except ZoetropeError as error:
        refusal = str(error)
    print(f"Refused: {refusal}")

    zoe.do("shape_release", sphere)
    zoe.do("edits_destroy", edits)
    zoe.do("world_release", world)
    zoe.do("engine_destroy", engine)
    on_course = abs(x - 3) < 0.01 and abs(y - (10 - 9.81 / 2)) < 0.02
    return 0 if on_course and "velocity.x" in refusal else 1


if __name__ == "__main__":
    sys.exit(main())
