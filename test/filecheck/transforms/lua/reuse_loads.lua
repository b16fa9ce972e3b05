-- RUN: wurst-opt %s -p 'lua-reuse-loads' -t lua | filecheck %s

local self = {v = {1, 2}, size = 2}
function Grow() self.size = self.size + 1 end
function Swap(i, j)
  local t = self.v[i]
  self.v[i] = self.v[j]
  self.v[j] = t
end
-- CHECK:      function Swap(i, j)
-- CHECK-NEXT:   local v = self.v
-- CHECK-NOT:    self.v
function Sum()
  local sum = 0
  for i = 1, 9 do sum = sum + self.size end
  for i = 1, 9 do Use(self.size) end
  return sum
end
-- CHECK:      function Sum()
-- CHECK:        local size = self.size
-- CHECK-NEXT:   for i = 1, 9 do
-- CHECK:        Use(self.size)
