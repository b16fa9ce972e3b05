-- RUN: wurst-opt %s -p 'lua-whole-program' -t lua | filecheck %s

local function class() local c = {prototype = {}}; c.prototype.__index = c.prototype; return c end
local function new(c, ...) local o = setmetatable({}, c.prototype); o:init(...); return o end
local Vec = class()
function Vec.prototype:init(x, y) self.x = x; self.y = y end
function Vec.prototype:plus(o) return new(Vec, self.x + o.x, self.y + o.y) end
local function each(list, f) for i = 1, #list do f(list[i]) end end
function Tick(list)
  each(list, function(n) Use(new(Vec, n, 1):plus(new(Vec, 2, 3)).x) end)
end
-- CHECK:      function Tick(list)
-- CHECK-NEXT:   for i = 1, #list do
-- CHECK-NOT:      {
-- CHECK:          + 2)
-- CHECK-NOT:      {
-- CHECK:      end
