"""The printer on IR that no Lua text reads as: clashing names, negative constants, deep expressions."""

import math
import random

import pytest
from support.lua import run
from xdsl.context import Context
from xdsl.parser import Parser

from lua_dialect.builder import LuaBuilder
from lua_dialect.ops import Lua
from lua_dialect.printer import print_lua, print_lua_with_locations
from lua_dialect.reader import read_lua


def printed(build):
    build.module.verify()
    return print_lua(build.module)


CONSTANTS = [0, 1, 1.0, True, None, -5, -(2**31), -(2**63), 2**63 - 1, 0.0, -0.0, 0.1, 1e30, 5e-324]
CONSTANTS += [math.inf, -math.inf, math.nan, bytes(range(256)), b"\x001", b""]


def test_constants_read_back_from_lua_and_from_ir():
    b = LuaBuilder()
    b.return_([b.const(value) for value in CONSTANTS])
    assert repr(run(printed(b))) == repr(tuple(CONSTANTS))
    context = Context(allow_unregistered=True)
    context.load_dialect(Lua)
    assert print_lua(Parser(context, str(b.chunk)).parse_module()) == printed(b)


def test_least_32_bit_integer_has_no_numeral_that_overflows():
    b = LuaBuilder()
    b.return_([b.const(-(2**31))])
    assert printed(b) == "return (-2147483647 - 1)\n"


def test_negative_constants_as_operands():
    b = LuaBuilder()
    minus_two = b.const(-2)
    b.return_(
        [b.binary("^", minus_two, b.const(2)), b.unary("-", minus_two), b.binary("-", minus_two, minus_two)]
    )
    assert run(printed(b)) == (4.0, 2, 0)


def test_names_that_would_clash():
    b = LuaBuilder()
    names = ["x", "x", "x1", "end", "type", "_ENV", None, "9 é", "a_1", "a_1"]
    variables = [b.local(name, b.const(number)) for number, name in enumerate(names)]
    b.assign([b.global_("not a name")], [b.call(b.global_("type"), [b.global_("v1")])])
    b.return_([*variables, b.global_("not a name")])
    text = printed(b)
    assert run(text) == (*range(len(names)), b"nil")
    assert text.endswith('return x, x2, x1, end1, type1, _ENV1, v2, _9__, a_1, a_2, _ENV["not a name"]\n')


def test_return_in_the_middle_of_a_block():
    b = LuaBuilder()
    b.return_([b.const(1)])
    b.return_([b.const(2)])
    assert run(printed(b)) == 1


def test_any_number_of_strings_can_be_joined():
    b = LuaBuilder()
    b.return_([b.concat([b.const(f"{i},") for i in range(3000)])])
    assert run(printed(b)).decode() == "".join(f"{i}," for i in range(3000))


@pytest.mark.parametrize("seed", range(10))
def test_deep_expressions_keep_their_grouping(seed):
    """Past the depth at which the printer drops redundant parentheses, against a fully bracketed text."""
    choose, b = random.Random(seed).choice, LuaBuilder()
    value, text = b.const(1), "1"
    for _ in range(60):
        symbol, number = choose(["+", "-", "*", "|", "~", "and", "negate"]), choose([3, -5, 7])
        if symbol == "negate":
            value, text = b.unary("-", value), f"(-{text})"
        elif symbol == "and" or choose([True, False]):
            value, text = b.binary(symbol, b.const(number), value), f"({number} {symbol} {text})"
        else:
            value, text = b.binary(symbol, value, b.const(number)), f"({text} {symbol} {number})"
    b.return_([value])
    assert run(printed(b)) == run(f"return {text}")


def test_each_line_has_the_location_of_its_statement():
    module = read_lua(b"\nf(function()\n\n  g() h()\nend)\n\nif x then\n  y = 1 end")
    text, locations = print_lua_with_locations(module)
    assert text == print_lua(module)
    lines = [(line.strip(), at.line.data) for line, at in zip(text.splitlines(), locations, strict=True)]
    assert lines == [
        ("f(function()", 2),
        ("g()", 4),
        ("h()", 4),
        ("end)", 2),
        ("if x then", 7),
        ("y = 1", 8),
        ("end", 7),
    ]
