"""A round trip through the lua dialect keeps what a script does. Lua's own compiler is the reference."""

import pytest
from lupa.lua53 import LuaError
from support.lua import rewrite, run
from xdsl.utils.exceptions import ParseError

from lua_dialect.reader import read_lua

PROGRAMS = {
    "integers": "return 3, 0xff, 0XA, 007, 0xffffffffffffffff, 0x10000000000000001, 9223372036854775807",
    "overflow": "return 9223372036854775808, -9223372036854775808, 0x8000000000000000, 1e999, 0x1p9999",
    "floats": "return 3., .5, 3e2, 3E-2, 0x.8, 0xA.8p1, 0x1P-2, 5e-324, -0.0, 1" + "0" * 400,
    "escapes": r'return "\a\b\f\n\r\t\v\\\"\'", "\0001\65\x41\u{48}\u{20AC}\u{D800}\u{10FFFF}"',
    "line breaks in strings": 'return "a\\\nb\\\r\nc\\z  \r\n\n d", [[\r\na\r\nb\n\rc\rd]], [==[]]]=]]==]',
    "bytes": b'return "\xff\x00\x85\xa0", [[\xc3\x00]] -- \xfe',
    "comments": "--[==[ ]] \n ]==] local a = 1 --[[ x ]] + 2 --[ not long\rreturn a --",
    "truncation": "function f(...) return ... end return #{f(1, 2)}, #{(f(1, 2))}, #{f(1, 2), 3}, (f())",
    "varargs": "return (function(a, ...) return select('#', ...), (...), ... end)(1, 2, nil, 4)",
    "precedence": "return -2 ^ 2, 2 ^ -1 ^ 2, (-2) ^ 2, 1 << 2 + 1, 1 .. 2 + 3, not 1 == 2, 5 - - -3, "
    "1 | 6 ~ 3 & 5",
    "grouping": """local mt = {__concat = function(a, b) return "(" .. (a.n or a) .. (b.n or b) .. ")" end}
        local function o(n) return setmetatable({n = n}, mt) end
        return o"a" .. o"b" .. o"c", (o"a" .. o"b") .. o"c" """,
    "closures": "local t = {} for i = 1, 2 do t[i] = function() i = i + 1 return i end end "
    "return t[1](), t[2]()",
    "scopes": "local x = 1 local x = x + 1 do local x = x * 5 end repeat local y = x until y return x",
    "recursion": "local f = 1 local function f(n) return n and f() or 7 end "
    "local g = function() return g end return f(1), g()",
    "environment": "x = 1 local function f(_ENV) y = x return y end return f {x = 2}, y, _ENV.x",
    "assigned environment": "local _ENV = {} function f() _ENV = {z = 3} end f() return z",
    "methods": "local o = {p = {}} function o.p:m(a) return self == o.p, a end return o.p:m'x', ('a'):rep(2)",
    "goto": "local n = 0 ::a:: n = n + 1 do if n < 3 then goto a end goto b local z ::b:: ; ::c:: end "
    "return n",
    "leading parenthesis": "local a = tostring; (a)(1) local t = {}; (t).x = 2 return t.x",
    "constructors": "local t = {1; x = 2, ['end'] = 3, [1.5] = 4, 5,} return t[2], t.x, t['end'], t[1.5]",
    "late upvalue": "local u = {1} local function f() u = {2} return 1 end "
    "return (function() return (u)[f()] end)()",
    "long sum": "local a = 1 return a" + " + a" * 5000,
    "long suffixes": "local t = {} t.t = t return t" + ".t" * 5000 + " == t",
    "long elseif": "local a = 700 if a == 0 then"
    + "".join(f" elseif a == {i} then return {i}" for i in range(800))
    + " end",
    "deep nesting": "return #" + "{" * 180 + "}" * 180 + ", " + "'a' .. " * 180 + "'b'",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_round_trip(name):
    printed = rewrite(PROGRAMS[name])
    assert repr(run(printed)) == repr(run(PROGRAMS[name]))
    assert rewrite(printed) == printed


def test_byte_order_mark_and_interpreter_line():
    assert rewrite(b"\xef\xbb\xbf#!/usr/bin/lua\r\nreturn 1\r\n") == "return 1\n"
    assert rewrite("") == ""


def test_numerals_that_differ_on_a_32_bit_lua_keep_their_base():
    assert rewrite("return 0xFFFFFFFF, 4294967295, 0x10") == "return 0xFFFFFFFF, 4294967295, 16\n"


FAULTS = [
    ("x = = 1", "1:5", "expression expected near '='"),
    ("if x then\n  y = 1\n", "3:1", "'end' expected (to close 'if' at line 1) near <eof>"),
    ("x = {1, 2\ny = 3", "2:1", "'}' expected (to close '{' at line 1)"),
    ("x = 'abc\ny'", "1:5", "unfinished string"),
    ("x = [==[ ]]", "1:5", "unfinished string"),
    ("x = 1 --[[", "1:7", "unfinished long comment"),
    ('x = "ab\\q"', "1:8", "invalid escape sequence"),
    ('x = "\\256"', "1:6", "invalid escape sequence"),
    ('x = "\\u{110000}"', "1:6", "invalid escape sequence"),
    ("x = 1..2", "1:5", "malformed number '1..2'"),
    ("x = 0x", "1:5", "malformed number"),
    ("x = a != b", "1:7", "unexpected '!'"),
    ("é = 1", "1:1", "unexpected byte 0xC3"),
    ("local end = 1", "1:7", "<name> expected near 'end'"),
    ("local x <const> = 1", "1:9", "statement expected near '<'"),
    ("x", "1:2", "'=' expected"),
    ("(a.b) = 1", "1:7", "syntax error"),
    ("a, f() = 1", "1:8", "syntax error"),
    ("a:b = 1", "1:5", "function arguments expected"),
    ("return 1 x = 2", "1:10", "<eof> expected"),
    ("for a, b = 1, 2 do end", "1:10", "'in' expected"),
    ("while x do\r\n f = function() break end end", "2:17", "break is not inside a loop"),
    ("function f() return ... end", "1:14", "cannot use '...'"),
    ("do ::a:: end goto a", "1:14", "no visible label 'a'"),
    ("::a:: ::a::", "1:7", "label 'a' is already defined"),
    ("goto a local x ::a:: f()", "1:1", "jumps into the scope of a local"),
    ("repeat goto a local x ::a:: until x", "1:8", "jumps into the scope of a local"),
    ("local x\n" * 201, "201:1", "too many local variables"),
    ("x = " + "(" * 5000, "1:204", "too many nesting levels"),
]


@pytest.mark.parametrize(("source", "position", "message"), FAULTS, ids=[fault[0][:20] for fault in FAULTS])
def test_syntax_error(source, position, message):
    with pytest.raises(LuaError):
        run(source)
    with pytest.raises(ParseError) as caught:
        read_lua(source.encode(), "in.lua")
    assert str(caught.value.span.get_location()) == f"in.lua:{position}"
    assert message in caught.value.msg
