"""What can be told of stored bytes without loading them, and the descriptors that save and load."""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterable, NamedTuple

from ._arrays import listed, pointer, wholes
from ._handles import Data, Path, c_bytes, c_path, filled, pointer_of, pointer_or_null
from ._native import ffi, lib
from .engine import current
from .enums import DataKind, Subject
from .errors import check, text
from .record import Table
from .records import Difference, LoadInfo
from .shape import Shape

__all__ = [
    "FORMAT_VERSION",
    "PHYSICS_REVISION",
    "SnapshotDiff",
    "delta_base",
    "diff_snapshot_files",
    "diff_snapshots",
    "identify",
    "omitted_shapes",
    "subject_name",
]

FORMAT_VERSION = lib.zoe_format_version()
"""Of the snapshots and replays that this library writes. It reads all earlier ones."""
PHYSICS_REVISION = lib.zoe_physics_revision()
"""Libraries with one revision give the same bits."""

Omit = bool | Iterable[Shape | int]


def saved(function: Callable[..., int], subject: Any, desc: Any) -> bytes:
    made = ffi.new("zoe_bytes **")
    check(function(current(), subject, desc, made))
    try:
        return bytes(ffi.buffer(lib.zoe_bytes_data(made[0]), lib.zoe_bytes_size(made[0])))
    finally:
        lib.zoe_bytes_destroy(made[0])


def save_desc(omit: Omit, base: object, kept: list[object]) -> Any:
    """Adds to `kept` what the result points to."""
    listing = [] if isinstance(omit, bool) else omit
    hashes = wholes("omit", [each.hash if isinstance(each, Shape) else each for each in listing])
    kept.append(hashes)
    return filled(
        "zoe_save_desc",
        lib.zoe_save_desc_init,
        omit_all=omit is True,
        omit_count=hashes.size,
        omit=pointer(hashes, "uint64_t"),
        base=pointer_or_null(base, "World"),
    )


def load_desc(shapes: Iterable[Shape], base: object, kept: list[object]) -> Any:
    """Adds to `kept` what the result points to."""
    owned = [pointer_of(shape, "Shape") for shape in shapes]
    array = ffi.new("zoe_shape *[]", owned)
    kept += owned, array
    return filled(
        "zoe_load_desc",
        lib.zoe_load_desc_init,
        shape_count=len(owned),
        shapes=array,
        base=pointer_or_null(base, "World"),
    )


def identify(data: Data) -> DataKind:
    """What some stored bytes are, by the first 8 alone."""
    data = c_bytes(data)
    return DataKind(lib.zoe_identify(data, len(data)))


def delta_base(delta: Data) -> tuple[int, int]:
    """The tick count and the hash of the world that a delta was saved against."""
    delta = c_bytes(delta)
    found = ffi.new("uint64_t[2]")
    check(lib.zoe_delta_base(delta, len(delta), found, found + 1))
    return found[0], found[1]


def omitted_shapes(data: Data) -> list[int]:
    """The hashes of the shapes that were left out of a snapshot, a delta or an edit list."""
    data = c_bytes(data)
    call = functools.partial(lib.zoe_snapshot_omitted_shapes, data, len(data))
    return list(listed("uint64_t", call).tolist())


def subject_name(subject: Subject) -> str:
    """A word for what a difference is in, such as "body"."""
    return text(lib.zoe_subject_name(Subject(subject)))


class SnapshotDiff(NamedTuple):
    differences: Table[Difference]
    a: LoadInfo
    b: LoadInfo


def _compare(function: Callable[..., int], *sources: Any) -> SnapshotDiff:
    a, b = LoadInfo(), LoadInfo()
    found = Difference._list(lambda *last: function(current(), *sources, *last, a._c, b._c))
    return SnapshotDiff(found, a, b)


def diff_snapshots(a: Data, b: Data) -> SnapshotDiff:
    """As World.diff, with no need of the shapes that were left out."""
    a, b = c_bytes(a), c_bytes(b)
    return _compare(lib.zoe_snapshot_diff, a, len(a), b, len(b))


def diff_snapshot_files(a: Path, b: Path) -> SnapshotDiff:
    return _compare(lib.zoe_snapshot_diff_files, c_path(a), c_path(b))
