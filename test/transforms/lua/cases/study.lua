--- a weak key whose table is not iterated cannot be seen
local cache = setmetatable({}, {__mode = "k"}); cache[print] = 1; if not cache then print("dead") end print(1)
--- a mode is read, or cleared
local M = {}; print(M.__mode) setmetatable({}, M) local same = Meddle({}); same.__gc = nil; same.y = 1
if not M then print("dead") end
--- a finaliser is stored in an unknown table
-- has: "unknown"
local same = Meddle({}); same.__gc = print; local yes = true; if not yes then print("unknown") end print(1)
--- a recursion through two functions keeps its depth
local function wide(n) local a, b, c, d, e, f = n + 1, n + 2, n + 3, n + 4, n + 5, n + 6
  return (a * a + b * b + c * c + d * d + e * e + f * f) % 2 end
local other local function deep(n) if n == 0 then return 0 end local w = wide(n) return other(n - 1) + w + w end
function other(n) return deep(n) end print(deep(120000))
--- a mode is stored later
local M = {}; M.__mode = "v"; local weak, holder = setmetatable({}, M), {}
holder.anchor = {}; weak[1] = holder.anchor; collectgarbage() print(weak[1] ~= nil)
