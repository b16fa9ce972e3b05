-- RUN: wurst-opt %s -p 'lua-expand' -t lua | filecheck %s

local function get(_, key) return key end
local seat, list = setmetatable({}, {__index = get}), {}
local function step(_, at) if at < 3 then return at + 1 end end
function Tick()
  local n = GetRandomInt(1, 2)
  print(seat.gold)
  table.insert(list, n)
  assert(n, "no")
  for i, v in ipairs(list) do print(i, v) end
  for i in step, nil, 0 do print(math.max(i, 2), math.floor(i), 0) end
end
-- CHECK: get(seat, "gold")
-- CHECK: [#list{{.*}} + 1] = n
-- CHECK: if not n then
-- CHECK-NEXT: assert(false, "no")
-- CHECK: for i = 1, 2147483647 do
-- CHECK: while true do
-- CHECK-NEXT: step(nil, at)
-- CHECK-NOT: math.
