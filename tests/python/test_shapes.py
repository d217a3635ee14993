import itertools
import pickle
from math import pi

import numpy as np
import pytest
from pytest import approx
from support import CUBE, SPHERE

import zoetrope as zoe
from zoetrope import Shape

CORNERS = list(itertools.product((-1, 1), repeat=3))
SQUARE = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)], [(0, 1, 2), (0, 2, 3)]
ICE = [zoe.Material(), zoe.Material(friction=0)]
HILL = np.arange(6).reshape(2, 3)
SHAPES = [
    (SPHERE, pi / 6),
    (CUBE, 1),
    (Shape.capsule(1, 2), 4 * pi + 4 * pi / 3),
    (Shape.cylinder(1, 2), 4 * pi),
    (Shape.hull(CORNERS), 8),
    (Shape.compound(zoe.ShapePart(CUBE, (x, 0, 0)) for x in range(3)), 3),
    (CUBE.scaled((1, 2, 3)), 6),
    (Shape.plane(), 0),
    (Shape.mesh(*SQUARE), 0),
    (Shape.mesh(*SQUARE, materials=ICE, material_indices=[0, 1]).scaled((2, 2, 2)), 0),
    (Shape.heightfield(HILL), 0),
    (Shape.heightfield(HILL, 2, 3, materials=ICE, material_indices=[[1, 0]]), 0),
]


@pytest.mark.parametrize("shape, volume", SHAPES)
def test_a_shape_has_its_volume_and_is_made_again_from_its_numbers(shape, volume):
    assert shape.properties.volume == approx(volume, rel=1e-5)
    assert Shape(**shape.describe()) == pickle.loads(pickle.dumps(shape)) == shape
    assert [other for other, _ in SHAPES].count(shape) == 1
    assert shape.type.name.lower() in repr(shape)


def test_rows_of_a_height_field_lie_along_z():
    for heights in HILL, np.asfortranarray(HILL, ">f8"):
        corners = Shape.heightfield(heights, 2, 3).triangulate().reshape(-1, 3)
        expected = {(2 * column, y, 3 * row) for (row, column), y in np.ndenumerate(HILL)}
        assert set(map(tuple, corners)) == expected


def test_triangles_and_their_materials():
    mesh = Shape.mesh(*SQUARE, materials=ICE, material_indices=[1, 0])
    assert sorted(mesh.triangle_parts()) == [0, 1]
    assert mesh.material(0) == (1, ICE[1])
    corners = SPHERE.triangulate()
    assert len(corners) > 100 and np.linalg.norm(corners, axis=2) == approx(0.5, abs=1e-5)
