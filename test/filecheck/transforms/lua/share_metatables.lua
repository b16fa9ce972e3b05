-- RUN: wurst-opt %s -p 'lua-share-metatables' -t lua | filecheck %s

local Ball, Seen = {x = 1}, {x = 2}
function Tick()
  print(setmetatable({}, {__index = Ball}).x)
  print(getmetatable(setmetatable({}, {__index = Seen})))
end
-- CHECK: metatable = {__index =
-- CHECK: function Tick()
-- CHECK-NEXT: setmetatable({}, metatable)
-- CHECK-NEXT: setmetatable({}, {__index = Seen})
