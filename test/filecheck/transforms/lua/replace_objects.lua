-- RUN: wurst-opt %s -p 'lua-replace-objects' -t lua | filecheck %s

local Vec, kept = {}, {}
function Vanishes(a, b)
  local v = setmetatable({}, Vec)
  v.x = a; v.y = b
  return v.x + v.y
end
-- CHECK:      function Vanishes(a, b)
-- CHECK-NEXT:   return (a + b)
function IsBuilt(a, b)
  local v = {}
  v.x = a; v.y = b
  kept[1] = setmetatable(v, Vec)
end
-- CHECK:      function IsBuilt(a, b)
-- CHECK-NEXT:   kept[1] = setmetatable({x = a, y = b}, Vec)
function IsIterated(a)
  local v = {}
  v.x = a
  return next(v)
end
-- CHECK:      function IsIterated(a)
-- CHECK-NEXT:   local v = {}
function HasHoles(a)
  local v = {}
  v[2] = a
  return #v
end
-- CHECK:      function HasHoles(a)
-- CHECK-NEXT:   local v = {}
