import pickle

import numpy as np
import pytest
from pytest import approx
from support import CUBE, G, edited, ticked

import zoetrope as zoe
from zoetrope import Shape

CORNER = [(0, 0, 0), *np.eye(3)]
SHEET = Shape.soft_sheet(2, 1, 3, 2, damping=5)
CLOTH, POST = 0, 1


def spread_out(shape=SHEET, **settings):
    edits = zoe.Edits()
    edits.spawn(shape, id=CLOTH, position=(0, 5, 0), mass=6)
    edits.spawn(CUBE, id=POST, position=(9, 5, 0), motion="static")
    return zoe.World(strict=True, **settings).commit(edits)


@pytest.mark.parametrize(
    "shape, vertices, elements",
    [
        (SHEET, 6, "triangles"),
        (Shape.soft_ball(1, 7, pressure=100), 198, "triangles"),
        (Shape.soft_block((1, 1, 1), 2, 3, 4, poisson_ratio=0.25), 24, "tetrahedra"),
        (Shape.soft(CORNER[:3], triangles=[(0, 1, 2)], self_collision=False), 3, "triangles"),
        (Shape.soft(CORNER, tetrahedra=[(0, 1, 2, 3)]), 4, "tetrahedra"),
    ],
)
def test_a_soft_shape_is_made_again_and_its_world_pickles(shape, vertices, elements):
    numbers = shape.describe()
    assert set(numbers) == {"type", "soft", "points", elements}
    assert Shape(**numbers) == pickle.loads(pickle.dumps(shape)) == shape
    world = spread_out(shape)
    assert (world.vertex_count(CLOTH), world.vertex_count(POST)) == (vertices, 0)
    assert world.vertex_positions(CLOTH) == approx(numbers["points"] + (0, 5, 0), abs=1e-5)
    assert pickle.loads(pickle.dumps(world.tick())).tick() == world.tick().tick()


def test_vertices_are_read():
    world = ticked(spread_out(), 30)
    assert SHEET.describe()["soft"].damping == 5
    assert world.vertex_velocities(CLOTH) == approx(np.tile((0, -G / 2, 0), (6, 1)), abs=0.02)
    assert world.vertex_normals(CLOTH, slice(-2, None)) == approx(np.eye(3)[[1, 1]], abs=1e-3)
    assert (world.vertex_positions(CLOTH, slice(1, 3)) == world.vertex_positions(CLOTH)[1:3]).all()


def test_vertices_are_held_and_let_go():
    def hold(edits):
        edits.pin_vertices(CLOTH, range(2))
        edits.attach_vertices(CLOTH, 2, to=POST)

    world = edited(spread_out(), hold)
    holds = world.holds(CLOTH)
    assert (list(holds.vertex), holds.body.tolist()) == ([0, 1, 2], [zoe.NO_ID, zoe.NO_ID, POST])
    heights = ticked(world, 30).vertex_positions(CLOTH)[:, 1]
    assert heights[:3] == approx(5, abs=0.01) and (heights[3:] < 4.8).all()
    freed = edited(world, lambda edits: edits.release_vertices(CLOTH, holds.vertex[::2]))
    assert list(freed.holds(CLOTH).vertex) == [1]


def test_vertices_are_pushed_and_moved():
    world = spread_out(gravity=(0, 0, 0))
    pushed = edited(world, lambda edits: edits.push_vertices(CLOTH, range(6), (0, 2, 0)))
    assert pushed.tick().state(CLOTH).velocity == approx((0, 2, 0), abs=0.01)
    places = world.vertex_positions(CLOTH) + (1, 2, 3)
    moved = edited(world, lambda edits: edits.move_vertices(CLOTH, range(6)[::-1], places[::-1]))
    assert moved.vertex_positions(CLOTH) == approx(places, abs=1e-5)


def test_bad_input_is_refused():
    with pytest.raises(zoe.ArgumentError, match=r"tetrahedra must have the shape \(n, 4\)"):
        Shape.soft(CORNER, tetrahedra=[(0, 1, 2)])
    with pytest.raises(zoe.ArgumentError, match=r"impulses must have the shape \(3, 3\)"):
        zoe.Edits().push_vertices(CLOTH, range(3), np.zeros((2, 3)))
    with pytest.raises(zoe.Error):
        spread_out().vertex_positions(POST)
