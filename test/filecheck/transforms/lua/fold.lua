-- RUN: wurst-opt %s -p 'lua-fold' -t lua | filecheck %s

local Unit, DEBUG = {}, false
Unit.__index = Unit
function Unit:hurt(n) self.life = n end
local add = load("return 1 + ...")
function Tick()
  local unit = setmetatable({}, Unit)
  if DEBUG then print("hurt") end
  unit:hurt(2 + 3)
  Use(add, unit.life)
end
-- CHECK:     function Unit_hurt(self, n)
-- CHECK-NOT: load
-- CHECK:     function Tick()
-- CHECK-NOT:   print
-- CHECK:       Unit_hurt(unit, 5)
