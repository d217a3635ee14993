import copy
import pickle

import numpy as np
import pytest
from pytest import approx
from support import BALL, CUBE, GROUND, SPHERE, G, edited, push, space, ticked, yard

import zoetrope as zoe


def test_a_tick_leaves_the_old_world_and_the_edits_as_they_were():
    world, edits = yard(10, mass=2), push(BALL, (6, 0, 0))
    later = ticked(world.tick(edits), 59)
    assert later.state(BALL).position == approx((3, 10 - G / 2, 0), abs=0.02)
    assert (world.tick_count, later.tick_count, len(edits)) == (0, 60, 1)
    assert world == yard(10, mass=2) != later
    with pytest.raises(AttributeError):
        world.tick_count = 3


def test_advance_and_commit_clear_the_edits():
    world = yard(10)
    for keeping, clearing, ticks in (world.tick, world.advance, 1), (world.apply, world.commit, 0):
        edits = push(BALL, (1, 0, 0))
        assert keeping(edits) == clearing(edits) != keeping(None)
        assert (len(edits), keeping(None).tick_count) == (0, ticks)
    assert world == yard(10)


def test_a_tick_that_fails_keeps_the_edits():
    world, edits = yard(), push(77, (1, 0, 0))
    with pytest.raises(zoe.NotFoundError, match="77"):
        world.advance(edits)
    assert len(edits) == 1 and world == yard()


def test_a_tick_again_equals_a_tick():
    world, edits = space(), push(0, (1, 0, 0))
    assert world.tick_again(edits, (world, None, world.tick())) == world.tick(edits)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickled_world_goes_on_bit_for_bit(protocol):
    world = ticked(yard(1, restitution=0.5), 25)
    twin = pickle.loads(pickle.dumps(world, protocol))
    assert twin is not world and len({twin, world}) == 1
    assert ticked(twin, 50).hash == ticked(world, 50).hash
    assert copy.deepcopy(world) is world


def test_settings():
    world = zoe.World(zoe.Settings(substeps=4), gravity=(0, -1, 0))
    assert (world.settings.substeps, world.settings.gravity.y) == (4, -1)
    faster = world.settings.replace(tick_rate=120, planar=True)
    assert edited(world, lambda edits: edits.set_settings(faster)).settings == faster


def test_bodies_are_listed_and_described():
    world = yard(3, mass=5)
    assert world.bodies.tolist() == [GROUND, BALL]
    assert (world.body_count, world.awake_count) == (2, 1)
    assert world.has_body(BALL) and not world.has_body(9)
    assert world.body_info(BALL).mass == 5 and world.body_info(BALL).awake is True
    assert world.body_desc(BALL) == zoe.BodyDesc(id=BALL, shape=SPHERE, position=(0, 3, 0), mass=5)
    assert set(world.shapes) == {SPHERE, zoe.Shape.plane()}
    later = world.tick()
    assert later.changed_bodies(world).tolist() == [BALL]
    assert [world.body_hash(body) == later.body_hash(body) for body in world.bodies] == [1, 0]
    assert [(d.subject, d.id) for d in world.diff(later)][-1] == (zoe.Subject.BODY, BALL)
    assert repr(world) == f"<World of 2 bodies at tick 0, {world.hash:016x}>"


def test_bulk_reads_have_the_shape_of_their_ids():
    world = space(100)
    assert world.states().position[:, 0].tolist() == list(range(0, 300, 3))
    assert world.poses([[1, 2], [3, 4]]).position.shape == (2, 2, 3)
    assert world.states([]).velocity.shape == (0, 3)
    assert list(world.states([7, 5])) == [world.state(7), world.state(5)]
    moved = edited(world, lambda edits: edits.set_position(0, (0, 8, 0)))
    assert world.interpolate(moved, 0.25, [0]).position.tolist() == [[0, 2, 0]]
    assert len(moved.changed_bodies(zoe.World())) == 100


def test_events_and_contacts():
    world = yard(1, mass=2)
    assert len(world.events) == 0
    while not len(world.events):
        world = world.tick()
    (hit,) = world.events[world.events.kind == zoe.EventKind.HIT]
    assert (hit.a, hit.b, hit.speed) == (GROUND, BALL, approx(G**0.5, rel=0.1))
    world = ticked(world, 15)
    (contact,) = contacts = world.contacts(BALL)
    assert (contact.other, contact.impulse) == (GROUND, approx(2 * G / 60, rel=0.05))
    assert list(world.contact_materials(BALL, contacts)) == [zoe.ContactMaterial(0, 0)]


def test_a_cube_is_drawn_as_its_edges():
    lines = space(10).draw(kinds="shape")
    assert np.linalg.norm(lines.to - lines.from_, axis=1).tolist() == [1] * 120
    assert lines[0].from_ == tuple(lines.from_[0])


def test_snapshots_and_deltas(tmp_path):
    world = space()
    later = world.tick(push(1, (1, 0, 0)))
    bare, delta = world.to_bytes(omit=[CUBE]), later.to_bytes(base=world)
    assert bare == world.to_bytes(omit=True) == world.to_bytes(omit=[CUBE.hash])
    assert zoe.omitted_shapes(bare) == [CUBE.hash]
    with pytest.raises(zoe.NotFoundError):
        zoe.World.from_bytes(bare)
    assert zoe.World.from_bytes(bytearray(bare), shapes=iter([CUBE])) == world
    assert (zoe.identify(delta), zoe.delta_base(delta)) == (zoe.DataKind.DELTA, (0, world.hash))
    assert zoe.World.from_bytes(delta, base=world) == later
    found = zoe.diff_snapshots(bare, later.to_bytes())
    assert list(found.differences) == list(world.diff(later))
    assert zoe.subject_name(found.differences[0].subject) == "tick"

    world.save(tmp_path / "é")
    later.save(str(tmp_path / "b"))
    loaded = zoe.World.load(tmp_path / "é")
    assert loaded == world and world.load_info is None
    assert loaded.load_info.format_version == zoe.FORMAT_VERSION
    assert zoe.diff_snapshot_files(tmp_path / "é", tmp_path / "b").b == loaded.load_info
    assert loaded.load_info.physics_revision == zoe.PHYSICS_REVISION


def test_every_engine_gives_the_same_world():
    expected, outer = ticked(yard(1), 30), zoe.Engine.current()
    for simd in zoe.supported_simd():
        with zoe.Engine(1, simd=simd, pair_finder="all") as engine:
            assert ticked(yard(1), 30) == expected
            assert zoe.Engine.current() is engine
        assert (engine.threads, engine.simd, engine.stats.bodies) == (1, simd, 1)
        assert engine.phase_seconds["substeps"] > 0 and "of 1 threads" in repr(engine)
        held = engine.memory
        engine.trim()
        assert engine.memory < held
    assert zoe.Engine.current() is outer
    engine.make_default()
    assert zoe.Engine.current() is engine
    outer.make_default()
