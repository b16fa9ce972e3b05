"""Constants are folded only where the game and a stock Lua agree."""

import pytest

from wurst_dialect import ops
from wurst_dialect.evaluation import UNKNOWN, evaluate


@pytest.mark.parametrize(
    ("kind", "operands"),
    [
        (ops.FloorModOp, (7.5, 2.0)),
        (ops.RemainderOp, (7.5, 2.0)),
        (ops.MulOp, (2.0**100, 2.0**100)),
        (ops.MulOp, (2.0**-100, 2.0**-100)),
        (ops.AddOp, (1.0, 2.0**-70)),
        (ops.RealDivOp, (1.0, 0.0)),
    ],
)
def test_left_to_the_game(kind, operands):
    assert evaluate(kind, operands) is UNKNOWN
