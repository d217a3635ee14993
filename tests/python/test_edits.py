import copy
import pickle
from math import pi

import numpy as np
import pytest
from pytest import approx
from support import CUBE, SPHERE, G, edited, push, space, ticked, yard

import zoetrope as zoe

V = (1, 2, 3)
FLIPPED = (0, 1, 0, 0)
# Each edit of body 0, and the fields of its description that it changes.
SETTERS = [
    ("set_position", [V], {"position": V}),
    ("set_rotation", [FLIPPED], {"rotation": FLIPPED}),
    ("set_pose", [zoe.Pose(V, FLIPPED)], {"position": V, "rotation": FLIPPED}),
    ("correct", [zoe.BodyState(V, spin=V)], {"position": V, "spin": V}),
    ("set_velocity", [V], {"velocity": V}),
    ("set_spin", [np.array(V)], {"spin": V}),
    ("set_force", [V], {"force": V}),
    ("set_torque", [V], {"torque": V}),
    ("add_impulse", [(2, 4, 6)], {"velocity": V}),
    ("set_motion", ["kinematic"], {"motion": zoe.Motion.KINEMATIC}),
    ("set_shape", [SPHERE], {"shape": SPHERE}),
    ("set_property", ["friction", 0.25], {"friction": 0.25}),
    ("set_surface_velocity", [V], {"surface_velocity": V}),
    ("set_filter", [2, 4], {"category": 2, "mask": 4}),
    ("set_group", [7], {"group": 7}),
    ("set_one_way", [(0, 1, 0)], {"one_way": (0, 1, 0)}),
    ("set_max_speed", [5, 6], {"max_speed": 5, "max_spin": 6}),
    ("set_center_of_mass", [(0.25, 0, 0)], {"center_of_mass": (0.25, 0, 0)}),
    ("set_center_of_mass", [None], {}),
    ("set_inertia", [(2, 3, 4)], {"inertia": (2, 3, 4)}),
    ("set_locks", ["x | spin_y"], {"locks": zoe.Lock.X | zoe.Lock.SPIN_Y}),
    ("set_flags", [zoe.BodyFlag.NEVER_SLEEP], {"flags": "never_sleep"}),
]


@pytest.mark.parametrize("name, arguments, changes", SETTERS)
def test_an_edit_changes_its_own_fields(name, arguments, changes):
    world = space()
    after = edited(world, lambda edits: getattr(edits, name)(0, *arguments))
    assert after.body_desc(0) == world.body_desc(0).replace(**changes)


@pytest.mark.parametrize(
    "name, arguments, speed, spin",
    [
        ("add_force", [(120, 0, 0)], 1, 0),
        ("add_force", [(120, 0, 0), (0, -0.5, 0)], 1, 3),
        ("add_impulse", [(2, 0, 0), (0, -0.5, 0)], 1, 3),
        ("add_torque", [(0, 0, 20)], 0, 1),
        ("add_spin_impulse", [(0, 0, 1)], 0, 3),
    ],
)
def test_pushes_follow_newton(name, arguments, speed, spin):
    state = ticked(edited(space(), lambda edits: getattr(edits, name)(0, *arguments)), 3).state(0)
    assert (state.velocity.x, state.spin.z) == approx((speed, spin), rel=0.01)


def test_other_edits():
    def write(edits):
        edits.despawn(0)
        edits.set_motion(1, "kinematic")
        edits.move_to(1, zoe.Pose((3, 1, 0)))
        edits.add_radial_impulse(center=(5, 0, 0), radius=1, impulse=2, falloff=0)
        edits.set_motion(3, "static")
        edits.set_fluid(3, 500, flow=V)
        edits.wake(4)

    world = edited(space(6, asleep=True), write).tick()
    assert not world.has_body(0)
    assert world.state(1).position == approx((3, 1, 0))
    assert world.state(2).velocity == approx((1, 0, 0))
    assert (world.body_desc(3).fluid_density, world.body_desc(3).fluid_flow) == (500, V)
    assert world.body_info(4).awake and not world.body_info(5).awake


VECTORS = np.arange(9.0).reshape(3, 3)
POSES = zoe.Pose.table(position=VECTORS * 9, rotation=FLIPPED)


@pytest.mark.parametrize(
    "bulk, single, values",
    [
        ("set_positions", "set_position", VECTORS),
        ("set_velocities", "set_velocity", VECTORS),
        ("set_spins", "set_spin", VECTORS),
        ("set_forces", "set_force", VECTORS),
        ("set_torques", "set_torque", VECTORS),
        ("add_forces", "add_force", VECTORS),
        ("add_torques", "add_torque", VECTORS),
        ("add_impulses", "add_impulse", VECTORS),
        ("set_poses", "set_pose", POSES),
        ("move_many_to", "move_to", list(POSES)),
        ("correct_many", "correct", zoe.BodyState.table(velocity=VECTORS)),
    ],
)
def test_a_bulk_edit_is_its_single_edits(bulk, single, values):
    together, apart = zoe.Edits(), zoe.Edits()
    getattr(together, bulk)([2, 0, 1], values)
    for body, value in zip([2, 0, 1], values):
        getattr(apart, single)(body, value)
    assert len(together) == 3 and together.to_bytes() == apart.to_bytes()


def test_bodies_are_spawned_and_despawned_by_the_array():
    together, apart = zoe.Edits(), zoe.Edits()
    shapes, shared = [CUBE, SPHERE, CUBE], {"motion": "kinematic", "center_of_mass": (0.1, 0, 0)}
    ids = together.spawn_many(zoe.BodyDesc(), shape=shapes, position=VECTORS, **shared)
    singly = [apart.spawn(s, position=p, **shared) for s, p in zip(shapes, VECTORS)]
    assert ids.tolist() == singly and together.to_bytes() == apart.to_bytes()
    together.despawn_many(ids[:2])
    assert zoe.World().commit(together).bodies.tolist() == singly[2:]


def test_a_list_is_copied_saved_and_pickled():
    edits = zoe.Edits(stream=3)
    assert edits.spawn(CUBE) == 4 * zoe.FIRST_AUTOMATIC_ID
    for twin in edits.copy(), copy.copy(edits), pickle.loads(pickle.dumps(edits)):
        assert (twin.stream, twin.counter, twin.to_bytes()) == (3, 1, edits.to_bytes())
        twin.extend(edits)
        assert (len(twin), len(edits)) == (2, 1)
    loaded = zoe.Edits.from_bytes(edits.to_bytes(omit=True), shapes=[CUBE])
    assert loaded.to_bytes() == edits.to_bytes()
    edits.clear()
    edits.counter = 0
    assert len(edits) == 0 and edits.spawn(CUBE) == 4 * zoe.FIRST_AUTOMATIC_ID


def jointed(kind, **fields):
    def write(edits):
        edits.set_motion(0, "kinematic" if kind != "gear" else "dynamic")
        assert edits.add_joint(kind, id=5, a=0, b=1, anchor=(3, 0, 0), **fields) == 5

    return edited(space(), write)


MOTOR = zoe.Motor("speed", speed=2, max_force=100)
SPRING = zoe.Spring(2, 1, 0.5)
DRIVE = zoe.Drive(FLIPPED, hertz=3)


@pytest.mark.parametrize(
    "kind, name, arguments, changes",
    [
        ("hinge", "set_joint_limits", [-1, 2], {"low": -1, "high": 2}),
        ("ball", "set_joint_swing_limit", [1], {"swing_limit": 1}),
        ("hinge", "set_joint_motor", [MOTOR], {"motor": MOTOR}),
        ("hinge", "set_joint_motors", [MOTOR], {"motor": MOTOR}),
        ("hinge", "set_joint_spring", [SPRING], {"spring": SPRING}),
        ("hinge", "set_joint_friction", [3], {"friction": 3}),
        ("ball", "set_joint_drive", [DRIVE], {"drive": DRIVE}),
        ("ball", "set_joint_drives", [DRIVE], {"drive": DRIVE}),
        ("six_axis", "set_joint_axis", ["x", zoe.JointAxis(-1, 1)], None),
        ("gear", "set_joint_ratio", [3], {"ratio": 3}),
        ("weld", "set_joint_breaking", [4, 5], {"break_force": 4, "break_torque": 5}),
        ("weld", "set_joint_collide", [True], {"flags": "collide|local"}),
    ],
)
def test_an_edit_of_a_joint_changes_its_own_fields(kind, name, arguments, changes):
    world = jointed(kind)
    before = world.joint_desc(5)
    changes = changes or {"axes": [before.axes[0].replace(low=-1, high=1), *before.axes[1:]]}
    after = edited(world, lambda edits: getattr(edits, name)(5, *arguments))
    assert after.joint_desc(5) == before.replace(**changes)
    assert after.changed_joints(world).tolist() == [5]


def test_joints_are_read():
    world = ticked(jointed("hinge", motor=MOTOR.replace(speed=pi)), 60)
    assert (world.joint_count, list(world.joints), list(world.body_joints(1))) == (1, [5], [5])
    assert world.joint_info(5).position == world.joint_states().position[0] == approx(pi, rel=0.02)
    assert world.has_joint(5) and not edited(world, lambda e: e.remove_joint(5)).has_joint(5)


@pytest.mark.parametrize("name", ["add_joint_force", "add_joint_forces"])
def test_a_force_on_a_slider(name):
    world = edited(jointed("slider"), lambda edits: getattr(edits, name)(5, 120))
    assert world.tick().joint_states([5])[0].speed == approx(1, rel=0.01)


def test_a_car_rests_on_its_wheels_and_drives():
    wheels = [zoe.WheelDesc(position=(x, 0, z)) for x in (1.3, -1.3) for z in (0.8, -0.8)]

    def build(edits):
        edits.set_shape(1, zoe.Shape.box((2, 0.2, 0.8)))
        edits.set_vehicle(1, wheels=iter(wheels), gears=[10, 5])

    world = ticked(edited(yard(0.7, mass=1000), build), 120)
    assert world.has_vehicle(1) and world.vehicles.tolist() == [1]
    assert world.vehicle_desc(1) == zoe.VehicleDesc(wheels=wheels, gears=(10, 5))
    assert sum(world.wheel_info(1, k).load for k in range(4)) == approx(1000 * G, rel=0.02)
    single = edited(world, lambda edits: edits.set_vehicle_input(1, throttle=1))
    inputs = zoe.VehicleInput.table(throttle=[1])
    assert single == edited(world, lambda edits: edits.set_vehicle_inputs([1], inputs))
    assert ticked(single, 60).vehicle_info(1).speed > 1
    bald = wheels[2].replace(friction=0.25)
    assert edited(world, lambda edits: edits.set_wheel(1, 2, bald)).wheel_desc(1, 2) == bald
    assert not edited(world, lambda edits: edits.remove_vehicle(1)).has_vehicle(1)


def test_a_lenient_world_reports_what_it_skipped():
    (event,) = zoe.World().tick(push(9, V)).events
    assert (event.kind, event.a) == (zoe.EventKind.EDIT_SKIPPED, 9)
    assert event.status is zoe.Status.NOT_FOUND
