"""Random Lua programs that mix fresh tables with aliases, metatables, closures and jumps.

A program logs what it sees through `see`, and always ends. Its values do not depend on anything that
Lua leaves open, such as the order of `pairs` or the length of a table with a hole. Each program draws on
only a few kinds of statement, so that rare combinations are dense in the programs that have them.
"""

import random
import re

PRELUDE = """
local log, names, count, fuel, kept = {}, {}, 0, 300, {}
function see(...)
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    if type(v) == "table" or type(v) == "function" then
      if not names[v] then count = count + 1; names[v] = type(v) .. count end
      v = names[v]
    end
    log[#log + 1] = tostring(v)
  end
  return ...
end
local spy = {
  __index = function(t, k) see("index", t, k); return #log end,
  __newindex = function(t, k, v) see("newindex", t, k, v) end,
  __len = function(t) return #log end,
}
function taint(t)
  if type(t) == "table" then
    kept[#kept + 1] = t
    for _, k in ipairs {"x", "y"} do rawset(t, k, nil) end
    rawset(t, 1, #log)
    setmetatable(t, spy)
  end
  return t
end
function keep(t) kept[#kept + 1] = t; return #kept end
function poke() for _, t in ipairs {table.unpack(kept)} do taint(t) end; return #kept end
function more() fuel = fuel - 1; return fuel > 0 and fuel % 4 ~= 0 end
local function both(a, b) taint(a); taint(b); return #log end
trap = setmetatable({}, {__index = both, __newindex = function(_, k, v) both(k, v) end, __add = both,
  __eq = both, __lt = both, __concat = both, __call = both})
function result() return table.concat(log, " ") end
"""


# $T is a table variable, $K a scalar variable, $S a slot, $V a value, $B a block and $L a label.
COMMON = ["$S = $V", "$S = $V", "see($S)", "see($S, $S)"]
SIMPLE = """
local $T = {}
local $T = {x = $V, $V}
local $T, $T = {$V, x = $V, x = $V}, $T
local $T = $T
$T = {x = $V}
$T = $T
$T, $T = $T, $T
$T = more() and $T or {}
$T = trap
$K = 3 - $K
local $K = 2
local v = $S; see($S); v = $V; see($S, v)
$S, $S = $V, $V
$S, $K = $V, 3 - $K
$S = $V; $S = $V
see($T[1] and #$T)
do local p = {x = $V, y = {$V}}; p.z = $S; p.x, p.w = p.z, p.x; see(p.x, p.w, p.y[1]) end
taint($T)
keep($T); see($S); poke()
see($T == trap, $T == $T)
see($T + trap, $T < trap)
see(trap[$T], trap .. $T)
trap[$T] = 1
trap.x = $T
$T.z = $T; taint($T.z)
taint(({$T})[1], ($T))
see($T[taint($T) and 1])
if more() then $T = $T end; taint($T)
if more() then $T = trap end
local t = trap; if more() then t = $T end; $S = $V; taint(t); see($S)
local t = {}; local u = t; if more() then u = $T end; keep(t); $S = $V; taint(u); see($S)
$S = $V; see($S); $S = $V
f = function() taint($T) end; $T = {}; $S = $V; f()
f = function() $K = 3 - $K end; $S = $V; f(); see($S)
f = function() $T = {x = 7} end; (function() for i = 1, 2 do see($S); f() end end)()
local function f() return $T end; taint(f())
f()
if not more() then return $T end
if not more() then error() end
""".strip().splitlines()
COMPOUND = """
if more() then $B end
if $S == $V then $B elseif more() then $B else $B end
for $K = 1, 2 do $B end
for $K = 1, 0 do $B end
for $K in ipairs {1, 2} do $B if not more() then break end $B end
while (see($S) or 1) and more() do $B end
repeat $B until see(not more(), $S)
do $B end
do if more() then goto $L end do $B end ::$L:: $B end
do ::$L:: do $B end if more() then goto $L end end
while more() do do $B if more() then goto $L end $B end ::$L:: end
see((pcall(function() $B end)))
f = function() $B end
""".strip().splitlines()


def random_program(seed):
    rng = random.Random(seed)
    simple, compound = COMMON + rng.sample(SIMPLE, rng.randint(1, 3)) * 2, rng.sample(COMPOUND, 2)
    tables = rng.choice(["a", "ab", "ab", "abc"])
    keys = rng.sample([".x", ".x", "[1]", "[1.0]", "[k]", "[k]", "[j]"], rng.randint(1, 2))

    def block(depth):
        choices = simple + compound * depth
        return "\n".join(expand(rng.choice(choices), depth) for _ in range(rng.randint(1, 2 + 2 * depth)))

    def expand(template, depth):
        label = f"l{rng.randrange(10**6)}"
        makers = {
            "T": lambda: rng.choice(tables),
            "K": lambda: rng.choice("kkj"),
            "S": lambda: rng.choice(tables) + rng.choice(keys),
            "V": lambda: expand(rng.choice(["$N", "$N", "$K", "see($N)", "($S or 0)"]), depth),
            "N": lambda: str(rng.randrange(100)),
            "B": lambda: block(depth - 1),
            "L": lambda: label,
        }
        return re.sub(r"\$(\w)", lambda match: makers[match[1]](), template)

    end = "".join(f"see({table}{key})\n" for table in tables for key in keys)
    return f"local a, b, c, k, j, f = {{}}, {{x = 1}}, {{2}}, 1, 2, see\n{block(2)}\n{end}"
