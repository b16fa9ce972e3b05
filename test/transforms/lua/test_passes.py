"""The passes on the lua dialect change nothing that a program can see, and keep within Lua's limits."""

import random
from collections import Counter

import pytest
from support.lua import rewrite, run
from support.random_lua import PRELUDE, random_program
from xdsl.context import Context

from lua_dialect import ops
from lua_dialect.printer import print_lua
from lua_dialect.reader import read_lua
from transforms.lua.drop_array_defaults import DropArrayDefaultsPass

PASSES = [
    "lua-split-tables",
    "lua-forward-loads",
    "lua-hoist-loads",
    "lua-drop-dead-stores",
    "lua-cache-upvalues",
]


def observe(body):
    return run(f"{PRELUDE}see((pcall(function()\n{body}\nend))) return result()")


def test_random_programs():
    changed = Counter()
    for seed in range(300):
        source = random_program(seed)
        expected, text = observe(source), rewrite(source)
        assert observe(text) == expected, f"seed {seed}, round trip"
        for name in random.Random(seed).sample(PASSES, len(PASSES)):
            before, text = text, rewrite(text, name)
            if text != before:
                changed[name] += 1
                assert observe(text) == expected, f"seed {seed}, {name}"
    assert set(changed) == set(PASSES)


def variables(count):
    return "".join(f"local v{i} = {i}\n" for i in range(count))


WORK = """local p = {x = 1, y = 2, z = 3}
local t = {}
t[v1] = p.x + p.y; t.a = p.z + 1; t.a = t[v1] + 1
for i = 1, 2 do see(up[i], t[v2], t[v3], #t, t.a, t[v1], ARGUMENTS) end
"""


@pytest.mark.parametrize(("count", "arguments"), [(5, 1), (190, 1), (193, 1), (194, 1), (150, 90), (5, 234)])
def test_limits_on_locals_and_registers(count, arguments):
    work = WORK.replace("ARGUMENTS", ", ".join(["1"] * arguments))
    source = f"local up = {{7, 8}}\nlocal function f()\n{variables(count)}{work}end\nf()"
    assert observe(rewrite(source, "lua-release")) == observe(source)


def test_limit_on_nesting():
    loops = "".join(f"repeat see(up{i}[1]) " for i in range(180)) + "until true " * 180
    source = "".join(f"local up{i} = {{{i}}} " for i in range(180)) + f"local function f() {loops} end f()"
    assert observe(rewrite(source, "lua-release")) == observe(source)


def test_a_table_that_drives_the_collector_stays():
    source = "local done setmetatable({}, {__gc = function() done = true end}) repeat local t = {} until done"
    assert "local t = {}" in rewrite(source, "lua-release")


def random_array_code(choose, counters, depth):
    def key():
        return f"a[{choose([*counters * 3, '0', '1', 'n'])}{choose(['', '', '', ' + 1', ' - 1'])}]"

    def body(*more):
        return random_array_code(choose, [*counters, *more], depth - 1)

    def loop():
        low, high = choose(["0", "0", "1", "2"]), choose(["3", "3", "4", "n", "n - 1", *counters])
        bounds = choose([f"{low}, {high}", f"{low}, {high}", f"{high}, {low}, -1", f"{low}, {high}, 2"])
        leave = choose(["", "", "", "if not more() then break end "])
        return f"for i{depth} = {bounds} do {leave}{body(f'i{depth}')} end"

    simple = [lambda: f"{key()} = 1"] * 5 + [lambda: f"see({key()})"] * 2 + [lambda: "n = n + 1"]
    compound = [loop] * 6 + [
        lambda: f"if more() then {body()} else {body()} end",
        lambda: f"while more() do {body()} end",
        lambda: f"do if more() then goto skip{depth} end {body()} ::skip{depth}:: end",
    ]
    return " ".join(choose(simple + compound * (depth > 0))() for _ in range(choose([1, 2, 3])))


def test_random_arrays_lose_their_defaults_only_if_unused():
    dropped = 0
    for seed in range(1000):
        choose = random.Random(seed).choice
        code = f"a[0] = 1 {random_array_code(choose, [], 2)}"
        start = f"local defaults, n = {{__index = function() return 0 end}}, {choose([-1, 0, 3])} "
        source = f"{start} local a = setmetatable({{}}, defaults) {code}"
        module = read_lua(source.encode())
        next(op for op in module.walk() if isinstance(op, ops.CallOp)).attributes[ops.ARRAY_DEFAULTS] = (
            ops.UNIT
        )
        DropArrayDefaultsPass().apply(Context(), module)
        if "setmetatable" not in (text := print_lua(module)) and "see" in text:
            dropped += 1
            assert observe(text) == observe(source), source
    assert dropped > 30
