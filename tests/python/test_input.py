"""Values in whatever form they come: the same result as from clean ones, or a clear refusal."""

import copy
import pickle

import numpy as np
import pytest
from support import CUBE, DOWN, space

import zoetrope as zoe
from zoetrope import ArgumentError, Shape

WORLD = space()
CLEAN = np.arange(9, dtype=np.float32).reshape(3, 3)


def written(ids, values):
    edits = zoe.Edits()
    edits.set_velocities(ids, values)
    return edits.to_bytes()


@pytest.mark.parametrize(
    "values",
    [
        CLEAN.tolist(),
        CLEAN.astype(np.int8),
        CLEAN.astype(np.float16),
        CLEAN.astype(">f8"),
        np.asfortranarray(CLEAN),
        CLEAN[::-1, ::-1].copy()[::-1, ::-1],
        CLEAN.repeat(2, axis=1)[:, ::2],
        np.frombuffer(b"\0" + CLEAN.tobytes(), np.float32, offset=1).reshape(3, 3),
    ],
)
def test_any_layout_of_values_will_do(values):
    assert written([0, 1, 2], values) == written([0, 1, 2], CLEAN)


@pytest.mark.parametrize(
    "ids",
    [range(3), np.arange(3, dtype=">i2"), np.arange(3).repeat(2)[::2], [0, np.uint64(1), 2]],
)
def test_any_layout_of_ids_will_do(ids):
    assert written(ids, CLEAN) == written([0, 1, 2], CLEAN)


def test_large_ids_keep_every_bit():
    ids = [1, np.uint64(2**63 + 1), 2**64 - 3]
    assert zoe.QueryFilter(ignored=ids).ignored == (1, 2**63 + 1, 2**64 - 3)


def test_a_strided_table_will_do():
    a, b, states = zoe.Edits(), zoe.Edits(), WORLD.states()
    a.correct_many([0, 1], states[::-2])
    b.correct_many([0, 1], [states[2], states[0]])
    assert a.to_bytes() == b.to_bytes()


TRIANGLE = np.eye(3), [[0, 1, 2]]
REFUSALS = [
    (lambda e: e.set_velocity(0, (1, 2)), ArgumentError, "3 numbers, got 2"),
    (lambda e: e.set_velocity(0, 1), TypeError, "3 numbers, got int"),
    (lambda e: e.set_velocity(0, {1, 2, 3}), TypeError, "got set"),
    (lambda e: e.set_velocity(0, (np.nan, 0, 0)), ValueError, "velocity.x"),
    (lambda e: e.set_velocity(-1, DOWN), ArgumentError, "negative"),
    (lambda e: WORLD.state(2**64), ArgumentError, "too large"),
    (lambda e: zoe.Edits(stream=-1), ArgumentError, "negative"),
    (lambda e: zoe.Engine(threads=-1), ArgumentError, "threads"),
    (lambda e: zoe.History(WORLD, ticks=-1), ArgumentError, "negative"),
    (lambda e: e.set_velocity(1.0, DOWN), TypeError, "integer"),
    (lambda e: e.set_velocities([0, 1], CLEAN), ArgumentError, r"\(2, 3\), got \(3, 3\)"),
    (lambda e: e.set_velocities([0, 1, 2], [[1], [2], [3]]), ArgumentError, r"\(\.\.\., 3\)"),
    (lambda e: e.set_velocities([0], []), ArgumentError, r"\(1, 3\)"),
    (lambda e: e.set_velocities([0], [[1j, 0, 0]]), TypeError, "real numbers, got complex"),
    (lambda e: e.set_velocities([0], [["1", "2", "3"]]), TypeError, "real numbers"),
    (lambda e: e.set_velocities([0.0], DOWN), TypeError, "ids must be integers"),
    (lambda e: e.set_velocities(np.ones(2), DOWN), TypeError, "ids must be integers"),
    (lambda e: e.set_velocities([True], DOWN), TypeError, "integers, got bool"),
    (lambda e: e.set_velocities([-1], DOWN), ArgumentError, "got -1"),
    (lambda e: e.set_velocities(np.arange(-1, 99), DOWN), ArgumentError, "got -1"),
    (lambda e: e.set_velocities([2**64], DOWN), ArgumentError, f"got {2**64}"),
    (lambda e: e.add_forces([0, 1], [DOWN, (np.inf, 0, 0)]), ArgumentError, "^item 1: "),
    (lambda e: e.set_poses([0], WORLD.states([0])), TypeError, "must be Pose records"),
    (lambda e: e.set_poses([0], np.zeros((1, 7))), TypeError, "must be Pose records"),
    (lambda e: e.spawn(None), ArgumentError, "shape"),
    (lambda e: e.spawn(WORLD), TypeError, "expected Shape, got World"),
    (lambda e: e.spawn(CUBE, mas=1), TypeError, "no field 'mas'"),
    (lambda e: e.spawn(CUBE, mass="1"), TypeError, "^mass: "),
    (lambda e: e.spawn(CUBE, mask=-1), ArgumentError, "^mask: "),
    (lambda e: e.spawn(CUBE, asleep="no"), TypeError, "^asleep: "),
    (lambda e: e.spawn(CUBE, motion="fixed"), ArgumentError, "dynamic, static"),
    (lambda e: e.spawn(CUBE, motion=zoe.Lock.X), TypeError, "expected Motion"),
    (lambda e: e.spawn_many(CUBE, mass=[1, -1]), ArgumentError, "^item 1: .*mass"),
    (lambda e: e.spawn_many(CUBE, mass=[1, 2], position=CLEAN), ArgumentError, "do not agree"),
    (lambda e: e.spawn_many(CUBE, shape=np.ones(2, np.uintp)), TypeError, "expected Shape"),
    (lambda e: e.add_joint("six_axis", axes=[zoe.JointAxis()]), ArgumentError, "6 items, got 1"),
    (lambda e: e.set_vehicle(0, gears=range(13)), ArgumentError, "at most 12"),
    (lambda e: e.set_vehicle(0, wheels=np.zeros(2, zoe.WheelDesc.dtype)), TypeError, "records"),
    (lambda e: e.extend(None), TypeError, "expected Edits"),
    (lambda e: WORLD.tick(WORLD), TypeError, "expected Edits, got World"),
    (lambda e: WORLD.state(9), LookupError, "9"),
    (lambda e: WORLD.cast_ray(DOWN, DOWN, filter=3), TypeError, "expected QueryFilter"),
    (lambda e: WORLD.save("a\0b"), ArgumentError, "null character"),
    (lambda e: zoe.World.from_bytes(5), TypeError, "bytes-like"),
    (lambda e: zoe.World.from_bytes(WORLD.to_bytes()[:-9]), zoe.FormatError, "."),
    (lambda e: zoe.World.load("absent"), OSError, "absent"),
    (lambda e: zoe.Worlds([WORLD, None]), TypeError, "expected World"),
    (lambda e: zoe.Pose(DOWN, position=DOWN), TypeError, "each once"),
    (lambda e: zoe.Volume.table(), TypeError, "no tables"),
    (lambda e: zoe.Table(zoe.Volume, np.ones(1, zoe.Volume.dtype)), TypeError, "no table"),
    (lambda e: Shape.hull(np.zeros(12)), ArgumentError, r"\(n, 3\)"),
    (lambda e: Shape.mesh(np.eye(3), [[0, 1, 3]]), ArgumentError, "3"),
    (lambda e: Shape.mesh(np.eye(3), [[0, 1, 2**32]]), ArgumentError, f"got {2**32}"),
    (lambda e: Shape.mesh(*TRIANGLE, materials=[zoe.Material()]), ArgumentError, r"shape \(1,\)"),
    (lambda e: Shape.heightfield([1, 2, 3, 4]), ArgumentError, "rows, columns"),
    (lambda e: Shape.compound(np.ones(1, zoe.ShapePart.dtype)), TypeError, "ShapePart records"),
    (lambda e: copy.copy(zoe.History(WORLD, 1)), TypeError, "History cannot be copied"),
    (lambda e: e.__init__(), TypeError, "made already"),
]


@pytest.mark.parametrize("call, error, message", REFUSALS)
def test_bad_input_is_refused_with_its_cause_and_adds_nothing(call, error, message):
    edits = zoe.Edits()
    with pytest.raises(error, match=message):
        call(edits)
    assert (len(edits), edits.counter) == (0, 0)


def test_every_status_has_an_exception():
    statuses = {kind.status for kind in zoe.Error.__subclasses__()}
    assert statuses == set(zoe.Status) - {zoe.Status.OK}
    with zoe.Engine(memory_limit=1 << 20), pytest.raises(MemoryError) as raised:
        Shape.heightfield(np.zeros((1000, 1000)))
    assert pickle.loads(pickle.dumps(raised.value)).status_name == "out of memory"


@pytest.mark.parametrize("name", zoe.records.__all__)
def test_a_record_is_an_immutable_value(name):
    record = getattr(zoe, name)()
    assert len({record, record.replace(), pickle.loads(pickle.dumps(record))}) == 1
    field = next(iter(record.as_dict()))
    assert repr(record).startswith(f"{name}({field}=")
    with pytest.raises(AttributeError):
        setattr(record, field, getattr(record, field))


def test_a_width_has_the_name_that_the_command_gives_it():
    for simd in zoe.supported_simd():
        name = repr(zoe.Engine(1, simd=simd)).split()[-1].rstrip(">")
        assert zoe.Engine(1, simd=name).simd == simd


def test_tables_with_equal_records_are_equal():
    states = WORLD.states()
    assert states == WORLD.states() == pickle.loads(pickle.dumps(states))
    assert states != states[::-1] and states != states[:2] and states != WORLD.poses()
