"""What a world holds. Any thread may read any world, while ticks run."""

from __future__ import annotations

import functools
from typing import Any, Callable, TypeVar

from numpy.typing import ArrayLike

from . import records as r
from ._arrays import Ids, listed, pointer, wholes
from ._handles import Immutable, pointer_of
from ._native import ffi, lib
from .bulk_edits import Records
from .errors import check
from .record import Record, Table
from .shape import Shape

R = TypeVar("R", bound=Record)


class WorldReads(Immutable):
    """Lists are in id order. A bulk read gives a table of the shape of its ids."""

    __slots__ = ()
    _kind = "World"
    _release = lib.zoe_world_release

    def _ids(self, function: Callable[..., int], *arguments: Any, guess: int = 32) -> Ids:
        return listed("uint64_t", functools.partial(function, self._c, *arguments), guess)

    def _rows(
        self, kind: type[R], function: Callable[..., int], ids: ArrayLike, *more: Any
    ) -> Table[R]:
        ids = wholes("ids", ids)
        table, rows = kind._empty(ids.shape)
        check(function(self._c, *more, pointer(ids, "uint64_t"), ids.size, rows))
        return table

    @property
    def tick_count(self) -> int:
        return lib.zoe_world_tick_count(self._c)

    @property
    def hash(self) -> int:
        """Of everything that can affect a later world: the same on every machine."""
        return lib.zoe_world_hash(self._c)

    @property
    def settings(self) -> r.Settings:
        return r.Settings._read(lib.zoe_world_settings, self._c)

    @property
    def events(self) -> Table[r.Event]:
        """Of the tick or the edits that made this world."""
        count = ffi.new("size_t *")
        events = lib.zoe_world_events(self._c, count)
        table, rows = r.Event._empty((count[0],))
        if count[0]:
            ffi.memmove(rows, events, ffi.sizeof(rows))
        return table

    @property
    def shapes(self) -> list[Shape]:
        """The distinct shapes of its bodies, in order of hash."""
        found = listed("zoe_shape *", functools.partial(lib.zoe_world_shapes, self._c))
        return [Shape._retaining(shape) for shape in pointer(found, "zoe_shape *")]

    def diff(self, other: WorldReads) -> Table[r.Difference]:
        """The first field that differs, of each thing that does."""
        return r.Difference._list(lib.zoe_world_diff, self._c, pointer_of(other, "World"))

    def draw(self, desc: r.DrawDesc = r.DrawDesc(), /, **fields: Any) -> Table[r.Line]:
        """Lines for a debug view. The keywords are fields of DrawDesc."""
        return r.Line._list(lib.zoe_world_draw, self._c, r.DrawDesc._checked(desc, **fields)._c)

    # ---- Bodies

    @property
    def body_count(self) -> int:
        return lib.zoe_world_body_count(self._c)

    @property
    def awake_count(self) -> int:
        return lib.zoe_world_awake_count(self._c)

    @property
    def bodies(self) -> Ids:
        return self._ids(lib.zoe_world_bodies, guess=self.body_count)

    def has_body(self, body: int) -> bool:
        return lib.zoe_world_has_body(self._c, body)

    def changed_bodies(self, since: WorldReads) -> Ids:
        """Those that were spawned, despawned or changed."""
        other = pointer_of(since, "World")
        return self._ids(lib.zoe_world_changed_bodies, other, guess=self.awake_count + 32)

    def state(self, body: int) -> r.BodyState:
        return r.BodyState._read(lib.zoe_world_body_state, self._c, body)

    def body_desc(self, body: int) -> r.BodyDesc:
        """What would spawn the body as it is now."""
        desc = r.BodyDesc._read(lib.zoe_world_body_desc, self._c, body)
        return desc.replace(shape=desc.shape)

    def body_info(self, body: int) -> r.BodyInfo:
        return r.BodyInfo._read(lib.zoe_world_body_info, self._c, body)

    def body_hash(self, body: int) -> int:
        """Of its pose, velocity and spin."""
        found = ffi.new("uint64_t *")
        check(lib.zoe_world_body_hash(self._c, body, found))
        return int(found[0])

    def states(self, bodies: ArrayLike | None = None) -> Table[r.BodyState]:
        """Of these bodies, or else of all."""
        ids = self.bodies if bodies is None else bodies
        return self._rows(r.BodyState, lib.zoe_world_states, ids)

    def poses(self, bodies: ArrayLike | None = None) -> Table[r.Pose]:
        """Of these bodies, or else of all."""
        return self._rows(r.Pose, lib.zoe_world_poses, self.bodies if bodies is None else bodies)

    def interpolate(self, to: WorldReads, fraction: float, bodies: ArrayLike) -> Table[r.Pose]:
        """Poses at `fraction`, 0 to 1, of the way from this world to another."""
        other = pointer_of(to, "World")
        return self._rows(r.Pose, lib.zoe_world_interpolate, bodies, other, fraction)

    def contacts(self, body: int) -> Table[r.Contact]:
        return r.Contact._list(lib.zoe_world_contacts, self._c, body)

    def contact_materials(
        self, body: int, contacts: Records[r.Contact]
    ) -> Table[r.ContactMaterial]:
        """What meets in each of the contacts that were listed for a body."""
        given = r.Contact._array_of("contacts", contacts, [])
        table, rows = r.ContactMaterial._empty(given.shape)
        items = pointer(given, "zoe_contact")
        check(lib.zoe_world_contact_materials(self._c, body, items, given.size, rows))
        return table

    # ---- Joints

    @property
    def joint_count(self) -> int:
        return lib.zoe_world_joint_count(self._c)

    @property
    def joints(self) -> Ids:
        return self._ids(lib.zoe_world_joints, guess=self.joint_count)

    def has_joint(self, joint: int) -> bool:
        return lib.zoe_world_has_joint(self._c, joint)

    def body_joints(self, body: int) -> Ids:
        return self._ids(lib.zoe_world_body_joints, body)

    def changed_joints(self, since: WorldReads) -> Ids:
        """Those that were added, removed or changed."""
        return self._ids(lib.zoe_world_changed_joints, pointer_of(since, "World"))

    def joint_desc(self, joint: int) -> r.JointDesc:
        """What would make the joint again."""
        return r.JointDesc._read(lib.zoe_world_joint_desc, self._c, joint)

    def joint_info(self, joint: int) -> r.JointInfo:
        return r.JointInfo._read(lib.zoe_world_joint_info, self._c, joint)

    def joint_states(self, joints: ArrayLike | None = None) -> Table[r.JointState]:
        """Of these joints, or else of all."""
        ids = self.joints if joints is None else joints
        return self._rows(r.JointState, lib.zoe_world_joint_states, ids)

    # ---- Vehicles

    @property
    def vehicles(self) -> Ids:
        return self._ids(lib.zoe_world_vehicles)

    def has_vehicle(self, body: int) -> bool:
        return lib.zoe_world_has_vehicle(self._c, body)

    def vehicle_desc(self, body: int) -> r.VehicleDesc:
        """As it was given, with its wheels."""
        desc = r.VehicleDesc._read(lib.zoe_world_vehicle_desc, self._c, body)
        return desc.replace(wheels=[self.wheel_desc(body, i) for i in range(desc._c.wheel_count)])

    def wheel_desc(self, body: int, wheel: int) -> r.WheelDesc:
        return r.WheelDesc._read(lib.zoe_world_wheel_desc, self._c, body, wheel)

    def vehicle_info(self, body: int) -> r.VehicleInfo:
        return r.VehicleInfo._read(lib.zoe_world_vehicle_info, self._c, body)

    def wheel_info(self, body: int, wheel: int) -> r.WheelInfo:
        return r.WheelInfo._read(lib.zoe_world_wheel_info, self._c, body, wheel)
