"""Vectors. Calls give these named tuples, and take any sequence of as many numbers."""

from typing import Any, Iterable, NamedTuple, Sequence, TypeVar, Union

from numpy.typing import NDArray

__all__ = ["Position", "Quat", "Vec3", "Vector"]

_T = TypeVar("_T")
Vector = Union[Sequence[float], NDArray[Any]]
Many = Union[Iterable[_T], NDArray[Any]]


class Vec3(NamedTuple):
    """A direction, a velocity or an offset, in single precision."""

    x: float
    y: float
    z: float


class Position(NamedTuple):
    """A place in the world, in metres and in double precision."""

    x: float
    y: float
    z: float


class Quat(NamedTuple):
    """A rotation. Any length but zero is accepted and normalised."""

    x: float = 0
    y: float = 0
    z: float = 0
    w: float = 1
