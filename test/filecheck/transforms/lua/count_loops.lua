-- RUN: wurst-opt %s -p 'lua-count-loops' -t lua | filecheck %s

function Tick()
  local i = 0
  while i < 60 do Use(i); i = i + 1 end
  local j, n = 0, GetRandomInt(1, 9)
  while j < n do Use(j); j = j + 1 end
  local k = 0
  while k < 60 do k = k + 1 end
  return k
end
-- CHECK: for i = 0, 59 do
-- CHECK: if (0 < n) then
-- CHECK-NEXT: for j = 0, (n - 1) do
-- CHECK: while (k < 60) do
