"""What the rules of nullness conclude, and what they must not."""

import pytest
from support import module_of

from wurst_dialect import nullness
from wurst_dialect.editing import ops_of
from wurst_dialect.program import Program


def result_of(op):
    module = module_of(f"""
wurst.class @Box(1)
wurst.func @f(%box: object, %other: object, %h: handle, %n: int) {{
  %null = wurst.constant null : object
  %zero = wurst.constant 0 : int
  %result = wurst.{op}
  wurst.return
}}""")
    return ops_of(Program(module).functions["f"].body)[2].results[0]


@pytest.mark.parametrize(
    ("op", "is_null", "is_never_null"),
    [
        ("constant null : handle", True, False),
        ("constant 5 : int", False, False),
        ("new @Box", False, True),
        ("erase %n", False, True),
        ("erase %h", False, False),
    ],
)
def test_values(op, is_null, is_never_null):
    value = result_of(op)
    assert (nullness.is_null(value), nullness.is_never_null(value)) == (is_null, is_never_null)


@pytest.mark.parametrize(
    ("test", "proving_outcome"),
    [
        ("ne %box, %null", True),
        ("eq %null, %box", False),
        ("is_live @Box %box", True),
        ("eq %box, %other", None),
        ("ne %n, %zero", None),
        ("ne %box, %other", None),
    ],
)
def test_what_a_test_proves(test, proving_outcome):
    for outcome in (True, False):
        proved = nullness.proved_not_null(result_of(test), outcome)
        assert (proved and proved.name_hint) == ("box" if outcome == proving_outcome else None)
