"""Edits: the only way to change a world. Vectors are in the world's frame unless noted."""

from __future__ import annotations

import threading
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator

import numpy as np

from . import records as r
from ._arrays import Ids
from ._fields import POSITION, QUAT, VEC3, Choice
from ._handles import Data, Handle, c_bytes, pointer_of, pointer_or_null
from ._native import ffi, lib
from .bulk_edits import BulkEdits
from .constants import NO_ID, UNLIMITED
from .engine import current
from .enums import Axis, BodyFlag, JointType, Lock, Motion, Property
from .errors import check
from .shape import Shape
from .soft import SoftEdits
from .storage import Omit, load_desc, save_desc, saved
from .vectors import Vector

if TYPE_CHECKING:
    from .world import World

__all__ = ["Edits"]


def _body(body: Shape | r.BodyDesc, **fields: Any) -> r.BodyDesc:
    if isinstance(body, r.BodyDesc):
        return r.BodyDesc._checked(body, **fields)
    return r.BodyDesc(shape=body, **fields)


class Edits(Handle, BulkEdits, SoftEdits):
    """A list of changes for a tick to make, in the order written.

    A malformed value raises at once. An edit that cannot be made at tick time is skipped, and
    reported as an event. Threads may share a list: each waits while another's call uses it."""

    __slots__ = ("_lock", "_stream")
    _kind = "Edits"
    _release = lib.zoe_edits_destroy

    def __init__(self, world: World | None = None, stream: int = 0) -> None:
        """Its automatic ids come from `stream`, and start past those that `world` has seen."""
        made = ffi.new("zoe_edits **")
        check(lib.zoe_edits_create(current(), pointer_or_null(world, "World"), stream, made))
        self._own(made[0])
        self._lock = threading.RLock()
        self._stream = int(stream)

    @classmethod
    def _copying(cls, borrowed: Any, stream: int = 0) -> Edits:
        copy = cls(stream=stream)
        if borrowed:
            copy._add(lib.zoe_edits_append, borrowed)
            copy.counter = lib.zoe_edits_counter(borrowed)
        return copy

    def _add(self, function: Callable[..., int], *arguments: Any) -> None:
        with self._lock:
            check(function(self._c, *arguments))

    def _add_named(self, function: Callable[..., int], *arguments: Any) -> int:
        made = ffi.new("uint64_t *")
        self._add(function, *arguments, made)
        return int(made[0])

    def _lists(self) -> tuple[Any, tuple[int, ...]]:
        return ffi.new("zoe_edits *[]", [self._c]), ()

    # ---- The list

    def __len__(self) -> int:
        with self._lock:
            return lib.zoe_edits_count(self._c)

    def __repr__(self) -> str:
        return f"<Edits, {len(self)} in stream {self._stream}>"

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return _restored, (self.to_bytes(), self._stream, self.counter)

    @property
    def stream(self) -> int:
        return self._stream

    @property
    def counter(self) -> int:
        """Of the next automatic id. Set it back to give the same ids again after a rollback."""
        with self._lock:
            return lib.zoe_edits_counter(self._c)

    @counter.setter
    def counter(self, counter: int) -> None:
        self._add(lib.zoe_edits_set_counter, counter)

    def copy(self) -> Edits:
        with self._lock:
            return self._copying(self._c, self._stream)

    def clear(self) -> None:
        """Empties the list. It keeps its counter."""
        with self._lock:
            lib.zoe_edits_clear(self._c)

    def extend(self, more: Edits) -> None:
        """Adds copies of another list's edits, with the ids that they have."""
        pointer_of(more, "Edits")
        with locked([self, more]) as pointers:
            check(lib.zoe_edits_append(*pointers))

    def to_bytes(self, *, omit: Omit = False) -> bytes:
        """For a network. `omit` lists the shapes that the reader has, or is True for all."""
        kept: list[object] = []
        desc = save_desc(omit, None, kept)
        with self._lock:
            return saved(lib.zoe_edits_save, self._c, desc)

    @classmethod
    def from_bytes(cls, data: Data, *, shapes: Iterable[Shape] = ()) -> Edits:
        """`shapes` supplies those that were left out."""
        data, edits = c_bytes(data), cls()
        kept: list[object] = []
        check(
            lib.zoe_edits_load(current(), data, len(data), load_desc(shapes, None, kept), edits._c)
        )
        return edits

    # ---- The world and its bodies

    def set_settings(self, settings: r.Settings) -> None:
        """Replaces them all: pass `world.settings.replace(...)` to change a few."""
        self._add(lib.zoe_set_settings, r.Settings._pointer_of(settings))

    def spawn(self, body: Shape | r.BodyDesc, /, **fields: Any) -> int:
        """Adds a body, and returns its id. The keywords are fields of BodyDesc."""
        desc = _body(body, **fields)
        return self._add_named(lib.zoe_spawn, desc._c)

    def spawn_many(self, body: Shape | r.BodyDesc, /, **columns: Any) -> Ids:
        """The same with an array, or one value, for each field. They are broadcast together."""
        kept: list[object] = []
        descs = _body(body)._varied(columns, kept)
        ids = np.empty(descs.shape, np.uint64)
        self._write(lib.zoe_each_spawn, ids, descs)
        return ids

    def despawn(self, body: int) -> None:
        self._add(lib.zoe_despawn, body)

    def wake(self, body: int) -> None:
        self._add(lib.zoe_wake, body)

    def set_position(self, body: int, position: Vector) -> None:
        self._add(lib.zoe_set_position, body, POSITION.to_c(position))

    def set_rotation(self, body: int, rotation: Vector) -> None:
        self._add(lib.zoe_set_rotation, body, QUAT.to_c(rotation))

    def set_pose(self, body: int, pose: r.Pose) -> None:
        self._add(lib.zoe_set_pose, body, r.Pose._pointer_of(pose)[0])

    def move_to(self, body: int, target: r.Pose) -> None:
        """Gives a kinematic body the velocity and spin that bring it there in the next tick."""
        self._add(lib.zoe_move_to, body, r.Pose._pointer_of(target)[0])

    def correct(self, body: int, state: r.BodyState) -> None:
        """Sets pose, velocity and spin. If they are equal already it does nothing at all."""
        self._add(lib.zoe_correct, body, r.BodyState._pointer_of(state))

    def set_velocity(self, body: int, velocity: Vector) -> None:
        self._add(lib.zoe_set_velocity, body, VEC3.to_c(velocity))

    def set_spin(self, body: int, spin: Vector) -> None:
        self._add(lib.zoe_set_spin, body, VEC3.to_c(spin))

    def set_force(self, body: int, force: Vector) -> None:
        """It acts until it is set again."""
        self._add(lib.zoe_set_force, body, VEC3.to_c(force))

    def set_torque(self, body: int, torque: Vector) -> None:
        """It acts until it is set again."""
        self._add(lib.zoe_set_torque, body, VEC3.to_c(torque))

    def add_force(self, body: int, force: Vector, at: Vector | None = None) -> None:
        """For the next tick only, at a point of the world or else at the centre of mass."""
        if at is None:
            self._add(lib.zoe_add_force, body, VEC3.to_c(force))
        else:
            self._add(lib.zoe_add_force_at, body, VEC3.to_c(force), POSITION.to_c(at))

    def add_torque(self, body: int, torque: Vector) -> None:
        """For the next tick only."""
        self._add(lib.zoe_add_torque, body, VEC3.to_c(torque))

    def add_impulse(self, body: int, impulse: Vector, at: Vector | None = None) -> None:
        """At a point of the world, or else at the centre of mass."""
        if at is None:
            self._add(lib.zoe_add_impulse, body, VEC3.to_c(impulse))
        else:
            self._add(lib.zoe_add_impulse_at, body, VEC3.to_c(impulse), POSITION.to_c(at))

    def add_spin_impulse(self, body: int, impulse: Vector) -> None:
        self._add(lib.zoe_add_spin_impulse, body, VEC3.to_c(impulse))

    def add_radial_impulse(
        self, blast: r.RadialImpulse = r.RadialImpulse(), /, **fields: Any
    ) -> None:
        """Strikes the bodies in reach. The keywords are fields of RadialImpulse."""
        self._add(lib.zoe_add_radial_impulse, r.RadialImpulse._checked(blast, **fields)._c)

    def set_motion(self, body: int, motion: Motion | str) -> None:
        self._add(lib.zoe_set_motion, body, Choice(Motion).to_c(motion))

    def set_shape(self, body: int, shape: Shape) -> None:
        self._add(lib.zoe_set_shape, body, pointer_of(shape, "Shape"))

    def set_property(self, body: int, property: Property | str, value: float) -> None:
        """Changes a number such as "mass", "friction" or "drag"."""
        self._add(lib.zoe_set_property, body, Choice(Property).to_c(property), value)

    def set_surface_velocity(self, body: int, velocity: Vector) -> None:
        """Of a conveyor's skin, in the body's frame."""
        self._add(lib.zoe_set_surface_velocity, body, VEC3.to_c(velocity))

    def set_filter(self, body: int, category: int, mask: int) -> None:
        self._add(lib.zoe_set_filter, body, category, mask)

    def set_group(self, body: int, group: int) -> None:
        self._add(lib.zoe_set_group, body, group)

    def set_one_way(self, body: int, side: Vector) -> None:
        """Makes it solid only from one side, in its own frame; zeros for all sides."""
        self._add(lib.zoe_set_one_way, body, VEC3.to_c(side))

    def set_max_speed(self, body: int, max_speed: float, max_spin: float = UNLIMITED) -> None:
        self._add(lib.zoe_set_max_speed, body, max_speed, max_spin)

    def set_center_of_mass(self, body: int, center: Vector | None) -> None:
        """In the body's frame; None for that of its shape."""
        given = ffi.NULL if center is None else ffi.new("zoe_vec3 *", VEC3.to_c(center))
        self._add(lib.zoe_set_center_of_mass, body, given)

    def set_inertia(self, body: int, inertia: Vector, products: Vector = (0, 0, 0)) -> None:
        self._add(lib.zoe_set_inertia, body, VEC3.to_c(inertia), VEC3.to_c(products))

    def set_fluid(
        self,
        body: int,
        density: float,
        drag: float = r.BodyDesc().fluid_drag,
        flow: Vector = (0, 0, 0),
    ) -> None:
        """Makes a static or kinematic body a fluid; or, with a density of 0, no longer one."""
        self._add(lib.zoe_set_fluid, body, density, drag, VEC3.to_c(flow))

    def set_locks(self, body: int, locks: Lock | str) -> None:
        self._add(lib.zoe_set_locks, body, Choice(Lock).to_c(locks))

    def set_flags(self, body: int, flags: BodyFlag | str) -> None:
        self._add(lib.zoe_set_flags, body, Choice(BodyFlag).to_c(flags))

    # ---- Joints

    def add_joint(self, joint: JointType | str | r.JointDesc, /, **fields: Any) -> int:
        """Adds a joint, and returns its id. The keywords are fields of JointDesc."""
        desc = joint if isinstance(joint, r.JointDesc) else r.JointDesc(type=joint)
        return self._add_named(lib.zoe_add_joint, desc.replace(**fields)._c)

    def remove_joint(self, joint: int) -> None:
        self._add(lib.zoe_remove_joint, joint)

    def set_joint_limits(self, joint: int, low: float, high: float) -> None:
        self._add(lib.zoe_set_joint_limits, joint, low, high)

    def set_joint_swing_limit(self, joint: int, swing_limit: float) -> None:
        self._add(lib.zoe_set_joint_swing_limit, joint, swing_limit)

    def set_joint_motor(self, joint: int, motor: r.Motor) -> None:
        self._add(lib.zoe_set_joint_motor, joint, r.Motor._pointer_of(motor)[0])

    def set_joint_spring(self, joint: int, spring: r.Spring) -> None:
        self._add(lib.zoe_set_joint_spring, joint, r.Spring._pointer_of(spring)[0])

    def set_joint_friction(self, joint: int, friction: float) -> None:
        self._add(lib.zoe_set_joint_friction, joint, friction)

    def set_joint_drive(self, joint: int, drive: r.Drive) -> None:
        self._add(lib.zoe_set_joint_drive, joint, r.Drive._pointer_of(drive)[0])

    def set_joint_axis(self, joint: int, which: Axis | str, axis: r.JointAxis) -> None:
        given = r.JointAxis._pointer_of(axis)[0]
        self._add(lib.zoe_set_joint_axis, joint, Choice(Axis).to_c(which), given)

    def set_joint_ratio(self, joint: int, ratio: float) -> None:
        self._add(lib.zoe_set_joint_ratio, joint, ratio)

    def set_joint_breaking(
        self, joint: int, break_force: float = UNLIMITED, break_torque: float = UNLIMITED
    ) -> None:
        self._add(lib.zoe_set_joint_breaking, joint, break_force, break_torque)

    def set_joint_collide(self, joint: int, collide: bool) -> None:
        self._add(lib.zoe_set_joint_collide, joint, bool(collide))

    def add_joint_force(self, joint: int, force: float) -> None:
        """A force or a torque that raises the joint's position, for the next tick only."""
        self._add(lib.zoe_add_joint_force, joint, force)

    # ---- Vehicles

    def set_vehicle(
        self, body: int, vehicle: r.VehicleDesc = r.VehicleDesc(), /, **fields: Any
    ) -> None:
        """Makes a vehicle of a body, or refits one. The keywords are fields of VehicleDesc."""
        desc = r.VehicleDesc._checked(vehicle, **fields)
        self._add(lib.zoe_set_vehicle, body, desc._c)

    def set_wheel(self, body: int, wheel: int, desc: r.WheelDesc) -> None:
        self._add(lib.zoe_set_wheel, body, wheel, r.WheelDesc._pointer_of(desc))

    def remove_vehicle(self, body: int) -> None:
        self._add(lib.zoe_remove_vehicle, body)

    def set_vehicle_input(
        self, body: int, input: r.VehicleInput = r.VehicleInput(), /, **fields: Any
    ) -> None:
        """It holds until it is set again. The keywords are fields of VehicleInput."""
        self._add(lib.zoe_set_vehicle_input, body, r.VehicleInput._checked(input, **fields)._c[0])

    # ---- Characters

    def spawn_character(
        self, character: r.Character, desc: r.CharacterDesc = r.CharacterDesc(), id: int = NO_ID
    ) -> r.Character:
        """Gives a character a body in the world, and returns the character that has it."""
        after = r.Character._checked(character).replace()
        self._add(lib.zoe_character_spawn, r.CharacterDesc._pointer_of(desc), id, after._c)
        return after

    def despawn_character(self, character: r.Character) -> r.Character:
        """Removes a character's body, and returns the character without it."""
        after = r.Character._checked(character).replace()
        self._add(lib.zoe_character_despawn, after._c)
        return after


def _restored(data: bytes, stream: int, counter: int) -> Edits:
    edits = Edits(stream=stream)
    edits.extend(Edits.from_bytes(data))
    edits.counter = counter
    return edits


@contextmanager
def locked(lists: Iterable[Edits | None]) -> Iterator[Any]:
    """A C array of the lists, for this thread alone. All threads take the locks in one order."""
    lists = list(lists)
    pointers = ffi.new("zoe_edits *[]", [pointer_or_null(edits, "Edits") for edits in lists])
    with ExitStack() as stack:
        for lock in sorted({edits._lock for edits in lists if edits is not None}, key=id):
            stack.enter_context(lock)
        yield pointers
