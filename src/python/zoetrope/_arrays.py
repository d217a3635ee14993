"""Arrays for C. Those that come in are always copied, which settles their type, byte order and
strides, and keeps other threads from changing them after C has checked them."""

import functools
import operator
from typing import Any, Callable

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._native import ffi
from .errors import ArgumentError, check

Array = NDArray[Any]
Ids = NDArray[np.uint64]

VECTORS = {"zoe_vec3": "(3,)f4", "zoe_quat": "(4,)f4", "zoe_position": "(3,)f8"}


@functools.cache
def dtype_of(c_name: str) -> np.dtype[Any]:
    """The layout of a C type, with vectors as rows of numbers."""
    c_type = ffi.typeof(c_name)
    size = ffi.sizeof(c_type)
    c_name = c_name.removeprefix("struct ")
    if c_name in VECTORS:
        return np.dtype(VECTORS[c_name])
    if c_type.kind == "array":
        item = c_type.item.cname
        if item == "char":
            return np.dtype(f"S{size}")
        return np.dtype((dtype_of(item), (c_type.length,)))
    if c_type.kind != "struct":
        kind = "f" if c_name in ("float", "double") else "i" if c_name.startswith("int") else "u"
        return np.dtype(f"{kind}{size}")
    by_offset = {field.offset: (name, field.type) for name, field in reversed(c_type.fields)}
    offsets = sorted(by_offset)
    return np.dtype(
        {
            "names": [by_offset[at][0].replace("from", "from_") for at in offsets],
            "formats": [dtype_of(by_offset[at][1].cname) for at in offsets],
            "offsets": offsets,
            "itemsize": size,
        }
    )


def pointer(array: Array, c_name: str) -> Any:
    """A pointer that keeps its array alive."""
    return ffi.from_buffer(f"{c_name}[]", array)


def reals(name: str, values: object, dtype: DTypeLike, width: int = 0) -> Array:
    """`width` is the length that the last axis must have, if any."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be real numbers, got {array.dtype}")
    if width and array.shape[-1:] != (width,):
        if array.shape != (0,):
            raise ArgumentError(f"{name} must have the shape (..., {width}), got {array.shape}")
        array = array.reshape(0, width)
    return array.astype(dtype, order="C")


@functools.cache
def _bounds(dtype: Any) -> tuple[int, int]:
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def wholes(name: str, values: Any, dtype: Any = np.uint64) -> Array:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        # NumPy makes floats of a list that mixes its own unsigned integers with Python's.
        if isinstance(values, np.ndarray) or array.dtype.kind not in "fO":
            raise TypeError(f"{name} must be integers, got {array.dtype}")
        try:
            array = np.asarray(np.frompyfunc(operator.index, 1, 1)(np.array(values, object)))
        except TypeError as error:
            raise TypeError(f"{name} must be integers: {error}") from None
    if array.size and array.dtype != dtype:
        low, high = _bounds(dtype)
        few = array.size < 64  # NumPy is slow to start.
        for extreme in array.ravel().tolist() if few else [int(array.min()), int(array.max())]:
            if not low <= extreme <= high:
                raise ArgumentError(f"{name} must be {low} to {high}, got {extreme}")
    return array.astype(dtype, order="C")


def spread(name: str, values: Array, shape: tuple[int, ...]) -> Array:
    """Broadcasts an array that is already a private copy."""
    if values.shape == shape:
        return values
    try:
        return np.broadcast_to(values, shape).copy()
    except ValueError:
        raise ArgumentError(f"{name} must have the shape {shape}, got {values.shape}") from None


def listed(
    c_name: str, call: Callable[[Any, int, Any], int], guess: int = 32, width: int = 1
) -> Array:
    """All that `call(items, capacity, count)` lists. Each thing takes `width` items."""
    count = ffi.new("size_t *", guess)
    while True:
        capacity = count[0]
        items = np.empty(capacity * width, dtype_of(c_name))
        check(call(pointer(items, c_name), capacity, count))
        if count[0] <= capacity:
            return items[: count[0] * width]
