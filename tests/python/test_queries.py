import pickle

import numpy as np
from pytest import approx
from support import BALL, CUBE, DOWN, GROUND, SPHERE, space, yard

import zoetrope as zoe

EAST = (1, 0, 0)
ABOVE = [(0, 5, 0), (1.5, 5, 0), (3, 4, 0)]


def test_rays():
    world = space(40)
    hit = world.cast_ray((3, 5, 0), DOWN)
    assert (hit.body, hit.distance, hit.normal) == (1, 4.5, (0, 1, 0))
    assert world.cast_ray((3, 5, 0), DOWN, 4) is None
    assert world.cast_ray_any((3, 5, 0), DOWN) and not world.cast_ray_any((3, 5, 0), EAST)
    others = zoe.QueryFilter(ignored=[0, 2])
    assert list(world.cast_ray_all((-5, 0, 0), EAST, filter=others).body) == [1, *range(3, 40)]
    hits = world.cast_rays(ABOVE, DOWN)
    assert (hits.body.tolist(), hits.distance.tolist()) == ([0, zoe.NO_ID, 1], [4.5, 0, 3.5])
    assert world.cast_rays_any(ABOVE, DOWN, [1, 9, 9]).tolist() == [False, False, True]
    assert world.cast_rays(np.zeros((4, 1, 3)), np.ones((5, 3))).shape == (4, 5)


def test_casts_of_shapes():
    world = space()
    assert world.cast_shape(SPHERE, (3, 5, 0), DOWN).distance == approx(4, abs=1e-3)
    assert world.cast_shape_all(SPHERE, (-5, 0, 0), EAST, 8).body.tolist() == [0, 1]
    hits = world.cast_shapes([SPHERE, CUBE, zoe.Shape.sphere(2)], ABOVE, DOWN)
    assert hits.distance == approx([4, 0, 1.5], abs=1e-3)
    assert world.cast_shapes(SPHERE, ABOVE, DOWN)[0] == hits[0]


def test_overlaps_and_closest_points():
    world, rod = space(40), zoe.Shape.box((30, 0.1, 0.1))
    assert world.overlap(rod, (0, 0, 0)).tolist() == list(range(11))
    assert world.overlap(rod, (0, 0, 0), rotation=(0, 1, 0, 1)).tolist() == [0]
    bodies, counts = world.overlaps(rod, [(0, 0, 0), (-30, 0, 0), (0, 9, 0)])
    assert counts.tolist() == [11, 1, 0]
    assert bodies.tolist() == [list(range(11)), [0] + [zoe.NO_ID] * 10, [zoe.NO_ID] * 11]
    assert world.closest_point((3, 2, 0)).point == approx((3, 0.5, 0))
    assert world.closest_points(ABOVE, 4).body.tolist() == [zoe.NO_ID, zoe.NO_ID, 1]


def test_a_character_walks_and_jumps():
    world, start = yard(), zoe.Character(position=(5, 0, 0))
    walker = start
    for _ in range(60):
        walker = world.move_character(walker, (0, 0, 2))
    assert (walker.position.z, walker.ground) == (approx(2, abs=0.1), GROUND)
    assert zoe.CharacterFlag.JUMPED in world.move_character(walker, jump=True).flags
    assert start == zoe.Character(position=(5, 0, 0))
    assert pickle.loads(pickle.dumps(walker)) == walker


def test_a_character_with_a_body_pushes_what_it_touches():
    world = yard(mass=5)
    edits, touched = zoe.Edits(world), set()
    walker = edits.spawn_character(zoe.Character(position=(-1, 0, 0)), id=9)
    world = world.commit(edits)
    for _ in range(30):
        same = zoe.Edits()
        expected = world.move_character(walker, EAST, edits=same)
        walker, touches = world.move_character_touching(walker, EAST, edits=edits)
        assert (walker, edits.to_bytes()) == (expected, same.to_bytes())
        touched |= set(touches.body)
        world = world.advance(edits)
    assert touched == {GROUND, BALL} and world.state(BALL).position.x > 0
    assert walker.body == 9 and edits.despawn_character(walker).body is None
    assert not world.commit(edits).has_body(9)
