-- RUN: wurst-opt %s -p 'lua-inline{guarded=true}' -t lua | filecheck %s

local function first(a, ...) return a end
local function factorial(n) if n < 2 then return 1 end return n * factorial(n - 1) end
local function blame() if Bad then error("bad", 2) end end
local function make(k) return function() return k end end
local shapes = {{area = function() return 11 end}, {area = function() return 22 end}}
local made = {make(GetRandomInt(1, 2)), make(GetRandomInt(1, 2))}
function Tick()
  Use(first(Get(), 2) + 1)
  Use(factorial(GetRandomInt(1, 9)) + 1)
  blame()
  Use(made[GetRandomInt(1, 2)]() + 1)
  for i = 1, 2 do Use(shapes[i].area() + 1) end
end
-- CHECK:      function Tick()
-- CHECK-NEXT:   Use((Get() + 1))
-- CHECK-NEXT:   factorial(
-- CHECK-NEXT:   blame()
-- CHECK-NEXT:   made[GetRandomInt(1, 2)]()
-- CHECK:        if (area{{.*}} ==
-- CHECK:        elseif (area{{.*}} ==
-- CHECK:        else
-- CHECK-NEXT:     = area{{.*}}()
