"""What the helpers on control flow say of each shape of op."""

import pytest
from support import module_of

from wurst_dialect import regions
from wurst_dialect.editing import ops_of
from wurst_dialect.program import Program


def first_op(text):
    module = module_of(f"wurst.func @f(%c: bool, %n: int) {{ {text}\n wurst.return }}")
    return ops_of(Program(module).functions["f"].body)[0]


@pytest.mark.parametrize(
    ("text", "is_guard", "falls_through"),
    [
        ("wurst.if %c { wurst.return }", True, True),
        ("wurst.if %c { wurst.yield }", False, True),
        ("wurst.if %c { wurst.return } else { %x = wurst.neg %n : int\n wurst.yield }", False, True),
        ("wurst.if %c { wurst.return } else { wurst.abort }", False, False),
        ("%x = wurst.if %c -> int { wurst.return } else { wurst.yield %n }", False, True),
        ("wurst.for %l %i = %n to %n { wurst.continue %l }", False, True),
        ("wurst.loop %l { wurst.break %l }", False, True),
        ("wurst.loop %l { wurst.continue %l }", False, False),
        ("%x = wurst.neg %n : int", False, True),
    ],
)
def test_shapes(text, is_guard, falls_through):
    op = first_op(text)
    assert regions.is_guard(op) == is_guard
    assert regions.falls_through(op) == falls_through


def test_only_a_carried_value_has_sources():
    loop = first_op("%x = wurst.for %l %i = %n to %n (%v = %n) -> int { wurst.continue %l(%i) }")
    label, counter, carried = loop.body.args
    assert regions.sources(label) is None
    assert regions.sources(counter) is None
    assert regions.sources(carried) == [loop.inputs[0], counter]
