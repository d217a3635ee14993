"""Edits of many bodies or joints at once, for one list or for a list in each of many worlds."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any, Callable, Iterable, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Ids, pointer, reals, spread, wholes
from ._native import ffi, lib
from .engine import current
from .errors import check
from .record import Record, Table
from .records import BodyState, Drive, Motor, Pose, VehicleInput

R = TypeVar("R", bound=Record)
Records = Union[R, Iterable[R], Table[R]]
Job = Callable[[Any], int]


class BulkEdits:
    """Values are broadcast to the shape of the ids, with an axis of worlds in front for EditLists,
    and an axis of components behind for vectors. If one is refused, no edit is added."""

    __slots__ = ()
    _lock: AbstractContextManager[Any]

    def _lists(self) -> tuple[Any, tuple[int, ...]]:
        """A C array of the lists, and the axes that they put in front of the values."""
        raise NotImplementedError

    def _write(self, function: Job, ids: Ids, values: Array) -> None:
        lists, leading = self._lists()
        engine, c_ids, c_values = current(), pointer(ids, "uint64_t"), ffi.from_buffer(values)
        job = ffi.new("zoe_each_edit *", (engine, lists, len(lists), c_ids, ids.size, c_values))
        with self._lock:
            status = function(job)
        if status:
            place = f"world {job.list}: " if leading else ""
            is_known = ids.ndim and job.item < ids.size
            check(status, f"{place}item {job.item}: " if is_known else place)

    def _each(self, function: Job, ids: ArrayLike, name: str, values: Array, *width: int) -> None:
        ids = wholes("ids", ids)
        self._write(function, ids, spread(name, values, self._lists()[1] + ids.shape + width))

    def _vectors(self, function: Job, ids: ArrayLike, name: str, values: ArrayLike) -> None:
        self._each(function, ids, name, reals(name, values, np.float32, 3), 3)

    def _records(
        self, function: Job, ids: ArrayLike, name: str, kind: type[R], values: Records[R]
    ) -> None:
        self._each(function, ids, name, kind._array_of(name, values, []))

    def despawn_many(self, bodies: ArrayLike) -> None:
        self._each(lib.zoe_each_despawn, bodies, "", np.zeros((), np.uint8))

    def set_positions(self, bodies: ArrayLike, positions: ArrayLike) -> None:
        values = reals("positions", positions, np.float64, 3)
        self._each(lib.zoe_each_set_position, bodies, "positions", values, 3)

    def set_poses(self, bodies: ArrayLike, poses: Records[Pose]) -> None:
        self._records(lib.zoe_each_set_pose, bodies, "poses", Pose, poses)

    def move_many_to(self, bodies: ArrayLike, targets: Records[Pose]) -> None:
        self._records(lib.zoe_each_move_to, bodies, "targets", Pose, targets)

    def correct_many(self, bodies: ArrayLike, states: Records[BodyState]) -> None:
        self._records(lib.zoe_each_correct, bodies, "states", BodyState, states)

    def set_velocities(self, bodies: ArrayLike, velocities: ArrayLike) -> None:
        self._vectors(lib.zoe_each_set_velocities, bodies, "velocities", velocities)

    def set_spins(self, bodies: ArrayLike, spins: ArrayLike) -> None:
        self._vectors(lib.zoe_each_set_spin, bodies, "spins", spins)

    def set_forces(self, bodies: ArrayLike, forces: ArrayLike) -> None:
        """They act until they are set again."""
        self._vectors(lib.zoe_each_set_forces, bodies, "forces", forces)

    def set_torques(self, bodies: ArrayLike, torques: ArrayLike) -> None:
        """They act until they are set again."""
        self._vectors(lib.zoe_each_set_torques, bodies, "torques", torques)

    def add_forces(self, bodies: ArrayLike, forces: ArrayLike) -> None:
        """They act for the next tick only."""
        self._vectors(lib.zoe_each_add_force, bodies, "forces", forces)

    def add_torques(self, bodies: ArrayLike, torques: ArrayLike) -> None:
        """They act for the next tick only."""
        self._vectors(lib.zoe_each_add_torque, bodies, "torques", torques)

    def add_impulses(self, bodies: ArrayLike, impulses: ArrayLike) -> None:
        self._vectors(lib.zoe_each_add_impulse, bodies, "impulses", impulses)

    def add_joint_forces(self, joints: ArrayLike, forces: ArrayLike) -> None:
        """They raise the joints' positions, for the next tick only."""
        values = reals("forces", forces, np.float32)
        self._each(lib.zoe_each_add_joint_forces, joints, "forces", values)

    def set_joint_motors(self, joints: ArrayLike, motors: Records[Motor]) -> None:
        self._records(lib.zoe_each_set_joint_motors, joints, "motors", Motor, motors)

    def set_joint_drives(self, joints: ArrayLike, drives: Records[Drive]) -> None:
        self._records(lib.zoe_each_set_joint_drives, joints, "drives", Drive, drives)

    def set_vehicle_inputs(self, bodies: ArrayLike, inputs: Records[VehicleInput]) -> None:
        self._records(lib.zoe_each_set_vehicle_inputs, bodies, "inputs", VehicleInput, inputs)
