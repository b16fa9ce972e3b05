"""What the escape analysis says of factories, and of what callees do with an object."""

import math

import pytest
from support import module_of

from transforms.analysis.escape import EscapeAnalysis, Origin
from transforms.analysis.hierarchy import Hierarchy
from wurst_dialect.editing import last_op
from wurst_dialect.program import Program

DECLARATIONS = """
wurst.class @Shape(1) methods {run = @ignores, take = @second}
wurst.class @Box(2) extends @Shape methods {run = @ignores, take = @second} attributes {closure}
wurst.class @Plain(3) methods {run = @ignores}
wurst.global @kept : object
wurst.func @ignores(%this: object) { wurst.return }
wurst.func @second(%this: object, %other: object) { wurst.return }
wurst.func @many(%all: varargs<object>) { wurst.return }
wurst.func @makes() -> object { %made = wurst.new @Box  wurst.return %made }
"""


def analysed(body):
    """The analysis, with a cost of 1 for each function, and the value that `@main` gets from `@f`."""
    text = f"""{DECLARATIONS}
wurst.func @f(%given: object, %c: bool) -> object {{ %null = wurst.constant null : object {body} }}
wurst.func @main(%given: object, %c: bool) -> object {{
  %result = wurst.call @f(%given, %c) : object
  wurst.return %result
}}"""
    program = Program(module_of(text))
    result = last_op(program.functions["main"].body).inputs[0]
    return EscapeAnalysis(program, Hierarchy(program), lambda _: 1), result


@pytest.mark.parametrize(
    ("body", "origin"),
    [
        ("%a = wurst.new @Box  wurst.return %a", Origin("Box", 1)),
        ("%a = wurst.new @Box  wurst.if %c { wurst.return %null } wurst.return %a", Origin("Box", 1)),
        (
            "%a = wurst.new @Box  %b = wurst.new @Shape  wurst.if %c { wurst.return %b } wurst.return %a",
            Origin(None, 1),
        ),
        ("%a = wurst.new @Box  wurst.if %c { wurst.return %a } wurst.return %a", Origin("Box", 1)),
        ("%a = wurst.call @makes() : object  wurst.return %a", Origin("Box", 2)),
        ("wurst.return %null", None),
        ("wurst.return %given", None),
        ("%a = wurst.get @kept : object  wurst.return %a", None),
        ("%a = wurst.new @Box  wurst.set @kept, %a  wurst.return %a", None),
    ],
)
def test_what_counts_as_a_factory(body, origin):
    escapes, result = analysed(body)
    assert escapes.origin(result) == origin


MERGED = "%m = wurst.if %c -> object {{ wurst.yield %given }} else {{ {} wurst.yield %a }}"


@pytest.mark.parametrize(
    ("body", "cost", "dispatched"),
    [
        ("wurst.invoke @Shape run(%given)", 1, True),
        ("wurst.invoke @Plain run(%given)", 1, False),
        ("%a = wurst.new @Box  wurst.invoke @Shape take(%a, %given)", 1, False),
        ("%a = wurst.get @kept : object  wurst.invoke @Shape take(%a, %given)", math.inf, False),
        ("wurst.call @many(%given)", math.inf, False),
        ("wurst.call @many(%null, %given)", math.inf, False),
        (MERGED.format("%a = wurst.new @Box"), 0, False),
        (MERGED.format("%a = wurst.get @kept : object"), math.inf, False),
    ],
)
def test_what_a_function_does_with_its_parameter(body, cost, dispatched):
    escapes, _ = analysed(f"{body} wurst.return %null")
    assert escapes.parameter("f", 0, "Box") == (cost, False, dispatched)
