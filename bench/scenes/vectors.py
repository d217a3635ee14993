"""Vectors and rotations as plain tuples."""

from __future__ import annotations

import math

Vec = tuple[float, ...]  # x, y, z; or x, y, z, w for a rotation

X: Vec = (1, 0, 0)
Y: Vec = (0, 1, 0)
Z: Vec = (0, 0, 1)
ZERO: Vec = (0, 0, 0)
AXES = (X, Y, Z)


def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(v: Vec, factor: float) -> Vec:
    return tuple(p * factor for p in v)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(v: Vec) -> float:
    return math.hypot(*v)


def unit(v: Vec) -> Vec:
    return times(v, 1 / length(v))


def angle_between(a: Vec, b: Vec) -> float:
    return math.atan2(length(cross(a, b)), dot(a, b))


def inverse(q: Vec) -> Vec:
    return (-q[0], -q[1], -q[2], q[3])


def compose(a: Vec, b: Vec) -> Vec:
    """The rotation b followed by the rotation a."""
    return (*add(add(times(b, a[3]), times(a, b[3])), cross(a, b)), a[3] * b[3] - dot(a, b))


def rotate(q: Vec, v: Vec) -> Vec:
    return add(v, times(cross(q, add(cross(q, v), times(v, q[3]))), 2))


def angle_of(q: Vec) -> float:
    return 2 * math.atan2(length(q[:3]), abs(q[3]))


def turn(axis: Vec, angle: float) -> Vec:
    return (*times(axis, math.sin(angle / 2)), math.cos(angle / 2))
