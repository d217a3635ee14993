import math

import pytest
from pytest import approx

import zoetrope as zoe
from zoetrope import exact_math, motion


@pytest.mark.parametrize(
    "name, arguments, expected",
    [
        ("jump_height_at", (10, 8, 1), 6),
        ("jump_apex_time", (10, 5), 2),
        ("jump_apex_height", (10, 5), 10),
        ("jump_gravity", (10, 2), 5),
        ("jump_speed", (10, 4), 5),
        ("jump_speed_for_height", (10, 5), 10),
        ("jump_time_for_height", (10, 5), 2),
        ("jump_height_with_fall", (10, 5, 2, 3), 5),
        ("impulse_speed", (6, 2), 3),
        ("force_speed", (6, 2, 4), 12),
        ("impulse_rise", (20, 2, 5), 10),
        ("thrust_rise", (20, 2, 5, 1), 5),
        ("decay_factor", (2, 0.5), 1 - 1 / math.e),
        ("drag_step", ((math.e, 0, 0), 2, 0.5), (1, 0, 0)),
        ("quadratic_drag_step", ((0, 2, 0), 1, 0.5), (0, 1, 0)),
        ("terminal_speed", (10, 2), 5),
        ("quadratic_terminal_speed", (8, 2), 2),
    ],
)
def test_a_formula(name, arguments, expected):
    assert getattr(motion, name)(*arguments) == approx(expected)


def test_formulas_with_records():
    assert motion.jump_design(height=10, apex_time=2) == zoe.Jump(gravity=5, speed=10)
    assert motion.jump_air_time(2, 4) == zoe.AirTime(2, 1, 3)
    flown = motion.projectile_step(zoe.Projectile(velocity=(1, 0, 0)), (0, -2, 0), 0, 1)
    assert flown == zoe.Projectile((1, -2, 0), (1, -2, 0))


def test_exact_math():
    for name, *arguments in ("sin", 1), ("cos", 2), ("exp", 3), ("atan2", 1, -2):
        assert getattr(exact_math, name)(*arguments) == approx(getattr(math, name)(*arguments))
