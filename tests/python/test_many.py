import pickle

import numpy as np
import pytest
from support import edited, push, space

import zoetrope as zoe

START = edited(space(), lambda edits: edits.add_joint("slider", id=0, a=0, b=1))


def test_each_world_gets_the_bits_that_it_would_alone():
    worlds = zoe.Worlds([START] * 5)
    edits, impulses = zoe.EditLists(worlds), np.arange(30).reshape(5, 2, 3)
    edits.add_impulses([0, 2], impulses)
    edits.set_velocities(1, (0, 1, 0))
    edits[3].despawn(2)
    alone = [START.tick(each) for each in edits]
    assert [world.state(2).velocity for world in alone[:3]] == [*map(tuple, impulses[:3, 1] / 2)]
    assert list(worlds.tick(edits)) == list(worlds.tick(list(edits))) == alone
    after = worlds.advance(edits)
    assert after.hashes.tolist() == [world.hash for world in alone]
    assert (after.tick_counts.tolist(), worlds.tick_counts.tolist()) == ([1] * 5, [0] * 5)
    assert [len(each) for each in edits] == [0] * 5
    assert list(after.states(0)) == [world.state(0) for world in alone]
    assert list(after.joint_states(0)) == [world.joint_states()[0] for world in alone]
    assert after.poses([1, 0]).position[4].tolist() == alone[4].poses([1, 0]).position.tolist()
    with pytest.raises(zoe.NotFoundError, match="^world 3: "):
        after.states([2])


def test_one_list_or_none_serves_all():
    worlds, edits = zoe.Worlds([START, space()]), push(2, (1, 0, 0))
    assert list(worlds.tick()) == [START.tick(), space().tick()]
    assert list(worlds.tick([None, edits])) == [START.tick(), space().tick(edits)]
    assert list(worlds.tick(edits)) == [START.tick(edits), space().tick(edits)]
    with pytest.raises(zoe.ArgumentError, match="2 worlds need as many edit lists, got 1"):
        worlds.tick([edits])


def test_worlds_are_selected_and_replaced_as_arrays_are():
    a, b, c = each = [space(count) for count in (1, 2, 3)]
    worlds, mask = zoe.Worlds(iter(each)), np.array([True, False, True])
    assert (worlds[-1], list(worlds[::-1]), list(worlds[mask])) == (c, [c, b, a], [a, c])
    assert list(worlds.replace(mask, b)) == [b, b, b]
    assert list(worlds.replace([2, 0], worlds[:2])) == [b, b, a]
    assert list(worlds) == each and pickle.loads(pickle.dumps(worlds)) == worlds
    assert len(worlds[:0].advance(zoe.EditLists([]))) == 0
    for index in 3, [[0]], None, mask[:2], 0.5:
        with pytest.raises(IndexError):
            worlds[index]


def test_a_pickle_holds_each_shape_once():
    rock = zoe.Shape.hull(np.random.default_rng(1).normal(size=(200, 3)))
    ground = zoe.Shape.heightfield(np.zeros((100, 100)), 1, 1)

    def furnish(edits):
        edits.spawn(ground, motion="static")
        edits.spawn(rock.scaled((1, 2, 1)), position=(0, 20, 0))
        edits.spawn(zoe.Shape.compound([zoe.ShapePart(shape=rock)]), position=(0, 40, 0))
        edits.spawn(zoe.Shape.soft_ball(1, 2), position=(0, 60, 0))

    each = [edited(zoe.World(wind=(k, 0, 0)), furnish) for k in range(10)]
    worlds = zoe.Worlds(each * 2)
    data = pickle.dumps(worlds)
    assert pickle.loads(data) == worlds and len(data) < 3 * len(pickle.dumps(each[0]))
    assert pickle.loads(pickle.dumps(worlds[:0])) == worlds[:0]


def test_a_failure_in_one_world_changes_none():
    worlds = zoe.Worlds([START] * 3)
    edits = zoe.EditLists(worlds)
    with pytest.raises(zoe.ArgumentError, match="^world 2: .*finite"):
        edits.add_joint_forces(0, [1, 2, np.nan])
    assert [len(each) for each in edits] == [0, 0, 0]
    edits[1].wake(99)
    with pytest.raises(zoe.NotFoundError, match="^world 1: "):
        worlds.advance(edits)
    assert list(worlds) == [START] * 3 and len(edits[1]) == 1
    edits.clear()
    assert len(edits[1]) == 0
