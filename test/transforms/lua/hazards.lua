-- Scripts on which a whole-program pass could go wrong. Each runs before and after the passes.
-- `r()` is 1, 2 or 3, and the passes cannot know which. `twice(f)` runs f as hot code, and prints how it ends.

--- a method is called before it is set
local A = {} A.__index = A
local o = setmetatable({}, A)
local function use() return o:m() end
twice(use) function A:m() return 1 end twice(use)
--- a method is replaced on one path
local A = {m = function() return 1 end}
if r() > 0 then A.m = function() return 2 end end
twice(function() return A.m() end)
--- a store after an early return is not sure
local t = {x = 1}
local function set() if r() > 0 then return end t.x = 2 end
set() print(t.x)
do if r() > 0 then goto skip end t.x = 3 ::skip:: end print(t.x)
local _ = r() > 9 and (function() t.x = 4 end)() print(t.x)
--- a store to one of two tables, or under one of two keys
local a, b = {x = 1, y = 1}, {x = 1}
local t = r() > 0 and a or b
t.x = 2; a[r() > 0 and "y" or "z"] = 3; rawset(t, "w", 4); setmetatable(t, {__index = {q = 5}})
print(a.x, b.x, a.y, a.z, a.w, b.w, a.q, b.q)
--- one of two functions stores
local t = {x = 0}
local f = r() > 0 and function() t.x = 1 end or function() t.x = 2 end
f() print(t.x)
--- an error in a protected call leaves an earlier value
local t = {x = 0}
pcall(function() t.x = 1; if r() > 0 then error("e") end t.x = 2 end) print(t.x)
--- a callback runs after main has failed
local t = {x = 0}
function main() TimerStart(nil, 1, true, function() print(t.x) end) t.x = 1; assert(r() < 0); t.x = 2 end
--- a callback's store outlasts the main line's
local t = {x = 0}
local function poke() t.x = 5 end
ForForce(nil, poke) t.x = 1; ForForce(nil, poke) print(t.x)
--- the game changes its own globals, and calls hooks and names
bj_count = 0; CountOne() print(bj_count)
function Hooked(n) print("hook", n) end CallHook()
function _hidden() print("hidden") end ExecuteFunc("_hid" .. ("den"):rep(r() // r()):sub(1, 0) .. "den")
local old = Hooked2; Hooked2 = setmetatable({}, {__call = function(_, n) print("table", n) end}) CallHook()
--- an unknown function changes a table, and gives it back
local t = {x = 1, inner = {y = 1}, f = function(v) return v end}
local same = Meddle(t) same.inner.y = 2
twice(function() same.z = {k = 1}; same.z.k = 2; return t.x, t.inner.y, t.z.k, same.f(3), same == t end)
setmetatable(same, {__index = function() return 7 end}) rawset(same, "w", 8) print(t.q, t.w, rawget(same, "x"))
for k, v in pairs(same.inner) do print(k, v) end
--- loaded code changes a global and a library
function F() return 1 end
load("F = function() return 2 end string.twice = function(s) return s .. s end --" .. r())()
twice(function() return F(), ("a"):twice() end)
--- a constant chunk
local f, problem = load("local a = ... G = a return a + 1")
print(f(1), G, problem, load("syntax error") == nil)
for _, text in ipairs {"return 1", "return 2"} do print(load(text)()) end
--- a computed store into the globals
function F() return 1 end
_G[("F"):rep(r() * 0 + 1)] = function() return 2 end
twice(F) twice(function() return F() end)
--- the environment is replaced
local print, G0 = print, _ENV
X = 1
local function get() return X end
_ENV = {X = 2} print(get()) _ENV = G0 print(get())
--- the debug library changes an upvalue
local n = 1
local function get() return n end
debug.setupvalue(get, 1, 2) print(get())
--- a dumped function has its own upvalues
local k = 5
local function get() return k end
print(type(load(string.dump(get))()))
--- a function from the stack is called
local depth = 0
local function again(n) if n == 0 then print(debug.getinfo(1, "f").func(1)) end return n end
again(0)
--- an error blames the caller
local function check() error("bad", 2) end
local function inner() check() return 1 end
twice(function() return select(2, pcall(check)), (select(2, pcall(inner))):match("^script") end)
local function level() local n = 1; while debug.getinfo(n, "f") do n = n + 1 end return n end
twice(function() return level() - select(2, pcall(level)) end)
--- a finaliser
local done setmetatable({}, {__gc = function() done = true end}) repeat local t = {} until done print(done)
--- a weak value is held by a field that nothing reads
local weak, holder = setmetatable({}, {__mode = "v"}), {}
holder.anchor = {} weak[1] = holder.anchor collectgarbage() print(weak[1] ~= nil)
--- a weak key is held by a local that nothing reads
local weak = setmetatable({}, {__mode = "k"})
local holder = {key = {}} weak[holder.key] = 1
do local t = {} weak[t] = 1 t = nil end collectgarbage()
local n = 0; for _ in pairs(weak) do n = n + 1 end print(n)
--- closures stay apart
local function make(v) return function() return v end end
twice(function() local a, b = make(1), make(1); local set = {[a] = 1, [b] = 2}; return a == b, set[a] end)
--- a local is read after the call, and an upvalue before
local n, t = 1, {1, 2, 3}
local function bump() n = n + 1; return 1 end
local function swap() t = {7, 8, 9}; return 1 end
print(n + bump(), t[swap()], ({[n] = bump()})[3], n .. bump())
twice(function() return n + bump(), n < bump() + n, ({[n] = bump()})[n] end)
twice(function() t = {1}; local a = t[swap()]; t = {1}; return a, (t)[swap()] end)
twice(function() local k = 1; local function inc() k = k + 1; return k end
  local function add() return k + inc() end local u = {}; u[k] = inc(); return add(), u[1], u[2] end)
--- several targets
twice(function() local i, t = 1, {}; t[i], i = 5, 2; i, t[i] = 3, 6; local a, b, c = r(); a, a = 1, 2
  local u = t; u.x, u = 1, {}; return t[1], t[2], t[3], t.x, a, b, c end)
--- gotos
twice(function() local i = 0; ::top:: i = i + 1; if i == 2 then goto next end print(i) ::next::
  if i < 3 then goto top end if i == 3 then goto b end goto a ::a:: print("a") ::b:: print("b") end)
--- a goto into a loop
local i = 0; goto b ::a:: print("a") ::b:: i = i + 1; if i < 3 then goto a end
--- a nil receiver fails before the arguments
local A = {} A.__index = A function A:m(v) print("body") return v end
twice(function() local o = r() > 5 and setmetatable({}, A) or nil; return o:m(print("argument")) + 1 end)
function A:get() print("first") return self.x end function A:none() return 1 end
twice(function() local o = r() > 5 and setmetatable({}, A) or nil; local v = o:get() return v end)
twice(function() local o = r() > 5 and setmetatable({}, A) or nil; local v = o:none() return v end)
--- an unused operation fails
local function try(v, f) twice(function() f(r() > 0 and v or nil) return "survived" end) end
try(false, function(v) local _ = v.x end) try({}, function(v) local _ = v + 1 end)
try(0, function(v) local _ = 1 // v end) try(1.5, function(v) local _ = v | 1 end)
try("a", function(v) local _ = v < 1 end) try(1, function(v) local _ = #v end)
try({}, function(v) local _ = v .. "" end) try(false, function(v) local _ = {[v] = 1} end)
try(0 / 0, function(v) local t = {}; t[v or 1] = 1 end) try(1, function(v) v() end)
try({}, function(v) for _ = v, 1 do end end) try(false, function(v) v.unread = 1 end)
try(1, function(v) rawget(v or {}, 1) end) try(1, function(v) setmetatable({}, v) end) twice(function() type() end)
twice(function() local t = setmetatable({}, {__metatable = 1}); setmetatable(t, {}) end)
twice(function() local t = {}; t.__index = t; setmetatable(t, t); local _ = (r() > 0 and t or {}).x end)
twice(function() local function f() return 1 + f() end local function g() if r then f() end end g() end)
--- the numbers of results and arguments
local function none() end local function two() return 1, 2 end local function all(...) return ... end
local function count(...) return select("#", ...), (...), #{...} end
local function some(n) if n > 0 then return 1, 2 end return 3 end
local function first(a, b) return a, b end
twice(function() print(none()) print((none())) print(two(), two()) print(all(two())) print(some(r()))
  print(count()) print(count(nil, 1)) print(count(two())) print(first(two())) print(#{two()}, #{(two())})
  local a, b, c = all(1, 2); print(a, b, c) a, b = none() return a, b, first(1, 2, print("extra")) end)
--- tail calls stay
local odd local function even(n) if n == 0 then return true end return odd(n - 1) end
function odd(n) if n == 0 then return false end return even(n - 1) end
print(even(1000000 + r() * 2))
--- a recursion keeps its depth
local function wide(n) local a, b, c, d, e, f = n + 1, n + 2, n + 3, n + 4, n + 5, n + 6
  return (a * a + b * b + c * c + d * d + e * e + f * f) % 2 end
local function deep(n) if n == 0 then return 0 end local w = wide(n) return deep(n - 1) + w + w end
print(deep(150000))
--- a closure from another call has other upvalues
local function make(n) return function() return n end end
local fs = {make(r()), make(r() + 5)}
twice(function() return fs[1]() + 1, fs[2]() + 1 end)
local function chain(n, f) local function g() return n end if n > 0 then return chain(n - 1, g) end return f() + g() end
twice(function() return chain(2) end)
--- a function is named in a call that has no other effect
local function make() local k = r() return function() return k end end
local function id(v) return v end local function plain() return function() return 7 end end
local f, g, h = make(), id(function() return 6 end), plain()
local function object() return {m = function(self) return self.x end, x = 3} end
print(object():m()) twice(function() return f(), g(), h() end)
--- a guard's function does not exist yet
local t = {}
local function use() local v = t.f() return v end
twice(use) t.f = function() return 1 end twice(use) t.f = function() return 2 end twice(use)
--- metamethods of operators, and of the library
local M = {__eq = function() print("eq") return true end, __lt = function() print("lt") return true end,
  __len = function() print("len") return 1 end, __concat = function() print("..") end,
  __unm = function() print("-") end, __tostring = function() print("tostring") return "s" end,
  __index = function(_, k) if k == 1 then print("index") return "v" end end,
  __newindex = function(_, k) print("newindex", k) end, __pairs = function() return next, {5} end}
local a, b = setmetatable({}, M), setmetatable({}, M)
twice(function() local _ = a == b, a <= b, #a, a .. 1, -a; tostring(a); ("%s"):format(a); math.max(a, b)
  table.insert(a, 1) table.concat(a) table.unpack(a) table.remove(a); ("1"):gsub("()1", a)
  for _, v in pairs(a) do print(v) end for _, v in ipairs(a) do print(v) end return #a, #a end)
--- the library moves values and calls functions
local n, a, b = 0, {{x = 1}, {x = 2}}, {}
table.sort(a, function(p, q) n = 1; return p.x > q.x end) print(n, a[1].x);
("a"):gsub(".", function() n = 2 end) table.move(a, 1, 2, 1, b) table.insert(b, 1, {x = 3})
print(n, b[1].x, table.remove(b, 1).x, table.pack(a[2])[1].x, select(r() * 0 + 2, 0, a[1]).x, next({a}))
print(select(2, pcall(error, {x = 4})).x, select(2, pcall(assert, false, {x = 5})).x)
--- modules
package.preload.m = function() print("loading") return {x = r()} end package.preload.n = function() end
print(require("m") == require("m"), require("n"), (pcall(require, "absent")))
--- fields that something reads
local t, u, v = {a = 1}, {b = 2}, setmetatable({}, {__newindex = function() print("absent") end, __name = "V"})
local list = {}; list[1] = 1; rawset(v, "k", 1) v.k = 2; t.c = print("stored")
for k in pairs(t) do print(k) end print(u[r() > 0 and ("b"):rep(1)], #list, tostring(v):sub(1, 1), {z = print("made")})
--- a table is used before it is complete
local function keep(t) Kept = t end
twice(function() local t = {}; t.x = 1; keep(t); t.y = 2; return Kept.y end)
twice(function() local t = {x = 1}; local function f() return t.x end t.x = 2; keep(f) return Kept() end)
twice(function() local t = {x = 1}; t.me = t; t[r()] = 1; return t.me.x end)
twice(function() local t = {x = 1}; if r() > 0 then t = {x = 2} end return t.x end)
twice(function() local t = {x = 1, x = 2, table.unpack {3, 4}}; return t.x, t[2] end)
twice(function() local t = {5}; t.x = 1; keep(t) return Kept[1] end)
twice(function() local t = {}; for i = 1, 2 do print(t.x) t.x = i end t.y = t.x; keep(t) return Kept.x, Kept.y end)
twice(function() local t = setmetatable({}, {__index = {x = 1}}); local old = t.x; t.x = nil; return old, t.x end)
twice(function() local log = {}; local t = setmetatable({}, {__newindex = log}); t.x = 1; return log.x, t.x end)
twice(function() local t = {m = function(self) return self.x end}; t.x = 1; return t:m() end)
--- a metatable that can be reached is not shared
local A = {x = 1}
local function new() return setmetatable({}, {__index = A}) end
local function other(p) return setmetatable({}, {__index = p}) end
local B = {x = 1}
local function late() return setmetatable({}, {__index = B}) end
twice(function() local a, b = new(), new(); getmetatable(a).__index = {x = 2}; return a.x, b.x end)
twice(function() B = {x = r()}; return other({x = r()}).x, other({x = 9}).x, late().x end)
--- loads that something changes
local a = {x = 1, 1} local b = r() > 0 and a or {x = 5}
local function change() a.x = a.x + 1; a[#a + 1] = 1 end
twice(function() local p = a.x; b.x = p + 1; local q = a.x; b[("x"):rep(1)] = q + 1; return p, q, a.x end)
twice(function() local p, n = a.x, #a; ForForce(nil, change) return p, n, a.x, #a end)
twice(function() local t, k = a, 1; local p = t[k]; k = k + 9; local q = t[k]; t = {}; return p, q, t[k] end)
twice(function() local p = r() > 9 and a.x; if r() > 9 then p = a.x end return p, a.x end)
twice(function() local v = r(); a.y = v; v = v + 1; return a.y, v end)
twice(function() for i = 1, 2 do local p, n = a.x, #a; b.x = p + i; b[n + 1] = n; a.sum = p + n end return a.sum end)
--- a load that may fail or call stays in its loop
local calls = 0
local spy = setmetatable({}, {__index = function(_, k) calls = calls + 1 end})
local function sum(t, n) local s = 0; for _ = 1, n do s = s + t.x end return s end
twice(function() local t = r() > 9 and {x = 1} or nil; return sum(t, r() - 3) end)
twice(function() local t, s = r() > 9 and {x = 1} or spy, 0
  for _ = 1, 2 do if t == spy then break end s = s + t.x end return s, calls end)
--- copies of variables
twice(function() local a = r(); local b = a; a = a + 1; return a, b end)
twice(function() local a = r(); local b = a; for _ = 1, 2 do print(b) a = a + 1 end end)
twice(function() local a = r(); local b = a; Later = function() return b end a = a + 1; return Later() end)
twice(function() local a = r(); Inc = function() a = a + 1 end local b = a; ForForce(nil, Inc) return a, b end)
twice(function() local a; print(a) a = r(); local b; if a > 9 then b = 1 end b = b or 2; return a, b end)
twice(function() local a; a = {function() return a end}; return a[1]() == a end)
--- values do not move past effects
local t = {x = 1}
twice(function() local a = print(1); return print(2), a end)
twice(function() local a = t.x; return Meddle(t) and 0, a end)
twice(function() local a = Meddle(t); return t.x, a end)
twice(function() local a = print("ran"); return r() > 9 and a end)
twice(function() local p = r() > 9 and {} or nil; local a = p + 1; return p.x, a end)
--- loops that only look counted
twice(function() local i = 0; while i < 3 do i = i + 1 end return i end)
twice(function() local i = 0; while i < 5 do print(i) i = i + 1; i = i + 1 end end)
twice(function() local i, n = 0, 4; while i < n do print(i) n = n - 1; i = i + 1 end end)
twice(function() local i = 0.5; while i < 3 do print(i) i = i + 1 end end)
twice(function() local i = 0; while i < 2.5 do print(i) i = i + 1 end end)
twice(function() local i = 0; while i < r() do print(i) i = i + 1 end end)
twice(function() local i = 3; while i < 5 do print(i) if i < 1 then break end i = i - 1 end end)
twice(function() local i, j = 0, 1; while i < 3 do print(i) j = j + 1; i = j + 1 end end)
twice(function() local i, j = 0, 0; while j < 3 do print(i) j = j + 2; i = i + 1 end end)
twice(function() local i, fs = 0, {}; while i < 2 do fs[i] = function() return i end i = i + 1 end return fs[0]() end)
twice(function() local i, n = 0, math.mininteger; while i < n do print(i) if i > 1 then break end i = i + 1 end end)
twice(function() local i = 0; for _ = 1, 2 do while i < 2 do print(i) i = i + 1 end end end)
twice(function() local i = 7; while i >= 1 do print(i) i = i - 3 end end)
twice(function() local i, n = 0, 3; local function cut() n = 1 end while i < n do ForForce(nil, cut) print(i) i = i + 1 end end)
--- iterators and library calls that are spelled out
local step, list = ipairs {}, {1, false, 3}
local function flags(_, at) if at == nil then return false, 1 end end
twice(function() for i, v, extra in ipairs(list) do print(i, v, extra) end for i in step, list, 1 do print(i) end
  for k, v in flags do print(k, v) end end)
twice(function() local n = r(); return math.max(n, n + 0.0), math.min(n + 0.0, n), math.floor(n / 2), math.max(n, 0 / 0) end)
twice(function() assert(r() > 0, print("message")) return assert(r(), 1) end)
twice(function() for _ in ipairs(setmetatable({}, {__index = function() coroutine.yield() end})) do end end)
--- accessors on some receivers only
local function get(t, k) return k .. rawget(t, "id") end
local function set(t, k, v) print("set", k, v) end
local meta = {__index = get, __newindex = set}
local a, b = setmetatable({id = 1}, meta), setmetatable({id = 2, own = 3}, meta)
local heir = setmetatable({id = 4}, {__index = a})
twice(function() local o = r() > 0 and b or a; o.own = 5; o.other = 6; return o.own, o.other, heir.other end)
twice(function() local o = r() > 9 and a or nil; o.other = print("value") end)
--- tests that follow a branch
local function test(v) if v == 1 then return nil elseif v == 2 then return false end return v end
local function find(n) for i = 1, 3 do if i == n then return i end end end
twice(function() for i = 1, 4 do local v = test(i); if v == nil then print("nil") else print(v) end
  local w = test(i); if not w then print("falsy") end print(w) if find(i) then print("found") else print("not") end
  local u = true; if i > 1 then u = false; if i > 2 then u = i end end if u then print("u") end end end)
--- coroutines share state
local t = {x = 0}
local co = coroutine.wrap(function(o) t.x = 1; local p = coroutine.yield(t.x); o.y = p.z; return t.x end)
local o = {} print(co(o), t.x) t.x = 2; print(co({z = 3}), o.y)
print(select(2, coroutine.resume(coroutine.create(function() error({code = 4}) end))).code)
--- fields are copied
local from, to = {a = 1, default = 2}, {b = 1}
if r() > 9 then from.b = 3 end
for k, v in pairs(from) do if k ~= "default" then to[k] = v end end print(to.a, to.b, to.default)
local odd = {} odd[("c"):rep(1)] = 4; for k, v in pairs(odd) do to[k] = v end print(to.c)
--- numbers that differ between machines or types
print(2147483647 + 1, 0xFFFFFFFF, 1 == 1.0, ({[1.0] = 1})[1], "10" + 1, 7 // 2, 7 / 2, "a" < "b", -(-2147483647 - 1))
for i = 1, "2" do print(math.floor(i), i) end
--- loops whose head or step is not that of a counted one
local function more() Left = Left - 1; return Left > 0 end
twice(function() local i = 0; while true do if not (i < 2) then break else print("else") end i = i + 1 end end)
twice(function() local i = 0; while true do if not (i < 2) then print("out") break end i = i + 1 end end)
twice(function() local i = 0; while true do if not (i < 2) then return "out" end i = i + 1 end end)
twice(function() for _ = 1, 2 do local i = 0; while true do if not (i < 2) then goto out end i = i + 1 end
  print("never") ::out:: print(r()) end end)
twice(function() local i = 0; while true do local stop = i > 1; if stop then break end print(stop) i = i + 1 end end)
twice(function() local i = 0; while true do if Left then break end Left = i > 1 or nil; i = i + 1 end Left = nil end)
twice(function() local i = 0; while true do if i > 2 then break end print(i) i = i + 1 end end)
twice(function() local i = 0; while i < 3 do print(i) i = math.abs(i + 1) end end)
twice(function() local i = 0; Left = 3; while i << 1 do print(i) if not more() then break end i = i + 1 end end)
twice(function() local i, t = 0, {1}; while i < 3 do print(i) i = i + (print("step") or 1) end end)
twice(function() local i = 0; Left = 3; while i < 3 do print(i) if not more() then break end i = i + 0 end end)
twice(function() local i = 0; Left = 3; while i <= i do print(i) if not more() then break end i = i + 1 end end)
twice(function() local i, t = 0, {1, 2, 3}; while i < #t do t[#t] = nil; print(i) i = i + 1 end end)
--- a store that nothing reads has an effect
local spy = setmetatable({}, {__newindex = function() print("stored") end})
twice(function() spy.unread = 1 end)
twice(function() local t = r() > 9 and {} or nil; t.unread = 1; return "survived" end)
local function key() end
local t = {} t[key] = 1; print(t[key])
--- metatables that differ
local A, B, C = {x = 1}, {x = 2}, {x = 3}
local function two() return setmetatable({}, {__index = A, __newindex = B}) end
local function each(v) local class = {x = v}; return setmetatable({}, {__index = class}), class end
local function lost() return setmetatable({}, {__index = C}) end
twice(function() local o = two(); o.y = r(); return o.x, B.y end)
twice(function() local a, b = each(r()), each(9); local function get() return a.x, b.x end return get() end)
twice(function() local a, b = lost(), lost(); getmetatable(Meddle(a)).__index = A; return rawget(b, "x"), b.x end)
local function forever(class) for _ = 1, 2 do print(setmetatable({}, {__index = class}).x) end end
forever(r() > 0 and A or B)
--- a test of a variable that a call sets
twice(function() local v; Set = function() v = true end
  if r() > 0 then v = false; ForForce(nil, Set) else v = false end if v then print("set") end
  if r() > 0 then v = nil; ForForce(nil, Set) else v = nil end if v == nil then print("nil") end
  local w; if r() > 0 then w = 1 else w = 2 end if w == 2 then print("two") end
  local u; if r() > 0 then u = 1 else u = 2 end if -u then print("minus") end return w, u end)
--- tests that only look alike
local function mark(v) print("mark") return v end
twice(function() for i = 1, 3 do
  local a, b = i > 1, i > 2
  if a then print("a") else b = nil end if b then print("b") end
  local c = i > 1 and i > 2 or nil; if i == 1 then c = false end
  if c == nil then print("nil") else print("set") end if c then print("true") end
  local d; if i > 1 then d = 1 else d = 2 end if d == i then print("same") end
  local e; if i > 1 then e = 1 else e = nil end if e == mark(nil) then print("none") end
  local f; do do if i == 1 then goto inner end if i == 2 then f = 1; goto outer end ::inner:: end
    f = false; ::outer:: end if f then print("f") end
  local g; if i > 2 then g = true else g = false end if g then return print("left"), i end
end end)
