"""An array keeps its default metatable unless each read is sure to follow a write."""

import pytest
from xdsl.context import Context

from lua_dialect import ops
from lua_dialect.printer import print_lua
from lua_dialect.reader import read_lua
from transforms.lua.drop_array_defaults import DropArrayDefaultsPass

MARKED = "local a = setmetatable({}, defaults)"


def kept_metatables(code, declaration=MARKED):
    """Only the first call is marked."""
    module = read_lua(f"local n, m = ... {declaration} {code}".encode())
    next(op for op in module.walk() if isinstance(op, ops.CallOp)).attributes[ops.ARRAY_DEFAULTS] = ops.UNIT
    DropArrayDefaultsPass().apply(Context(), module)
    module.verify()
    return print_lua(module).count("setmetatable")


@pytest.mark.parametrize(
    "code",
    [
        "a[0] = 1 use(a)",
        "a[0] = 1 use(t[a])",
        "a[0] = 1 a(a[0])",
        "a[0] = 1 use(function() return a[1] end)",
        "local function get() return a[1] end a[0] = 1 use(get)",
        "a[0] = 1 a[1] = 1 use(a[0.5])",
        "a[-1] = 1 use(a[~1])",
        "a[0] = 1 use(a[-n])",
        "a[0] = 1 use(a[-f()])",
        "a[n - 2] = 1 use(a[n * 2])",
        "a[0] = 1 use(a[f() + 1])",
        "a[n] = 1 use(a[n + m])",
        "a[g] = 1 f() use(a[g])",
        "local function change() n = 2 end a[n] = 1 change() use(a[n])",
        "a[n] = 1 n = n + 1 use(a[n])",
        "for i = 0, n do a[i] = 1 end n = n + 1 for i = 0, n do use(a[i]) end",
        "for i = n, 9 do a[i] = 1 end n = n - 1 for i = n, 9 do use(a[i]) end",
        "for i = 0, n - 1 do a[i] = 1 end for i = 0, n do use(a[i]) end",
        "for i = 0, 3 do a[i] = 1 end for i = 0, 3 do for j = 0, i + 1 do use(a[j]) end end",
        "a[5] = 1 a[0] = 1 use(a[3])",
        "if f() then a[0] = 1 end use(a[0])",
        "a[n] = 1 ::again:: use(a[n]) n = n + 1 goto again",
        "for i = 0, 3 do if f() then break end a[i] = 1 end use(a[3])",
        "for i = 0, 3 do a[f()] = 1 end use(a[3])",
        "for i = f(), 3 do a[i] = 1 end use(a[3])",
        "for i = 0, f() do a[i] = 1 end use(a[0])",
        "for i = 0, 3, f() do a[i] = 1 end use(a[3])",
        "for i = 0, 3, n + 1 do a[i] = 1 end use(a[3])",
        "a[0] = 1 for i = 0, 0, 0 do use(a[i]) end",
        "for i = n, 3 do a[i] = 1 n = n - 1 end for i = n, 3 do use(a[i]) end",
        "for i = 0, n do a[i] = 1 n = n + 1 end for i = 0, n do use(a[i]) end",
        "for i = 0, 3 do i = 0 a[i] = 1 end use(a[3])",
    ],
)
def test_a_read_may_come_first(code):
    assert kept_metatables(code)


@pytest.mark.parametrize(
    "declaration",
    [
        "local a = setmetatable({})",
        "local a = library.setmetatable({}, defaults)",
        "local a = setmetatable({}, all.defaults)",
    ],
)
def test_a_call_of_another_shape_stays(declaration):
    assert kept_metatables("a[0] = 1 use(a[0])", declaration)


@pytest.mark.parametrize(
    "code",
    [
        "a[-1] = 1 use(a[-1])",
        "a[n + 1] = 1 use(a[n + 1]) n = 2",
        "if f() then a[0] = 1 else a[0] = 2 end use(a[0])",
        "local copy = n a[0] = 1 use(a[0])",
        "local function other() local n = 1 return n end a[0] = 1 use(a[0])",
    ],
)
def test_each_read_follows_a_write(code):
    assert not kept_metatables(code)


def test_a_call_without_the_mark_stays():
    assert kept_metatables("local b = setmetatable({}, other) a[0] = 1 b[0] = 1") == 1
