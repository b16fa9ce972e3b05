-- RUN: wurst-opt %s -p lua-cache-upvalues -t lua | filecheck %s

local data, object, scale, changing = {}, {}, 2, {}

function caches(n)
  if n == 0 then return end
  for i = 1, n do
    for j = 1, n do object:add(data[j] * scale, function() return data end) end
  end
end

function stays(n)
  changing = data[1]
  for i = 1, n do
    if changing[i] then return data[i] end
  end
end

-- CHECK:      local data, object, scale, changing = {}, {}, 2, {}
-- CHECK-NEXT: function caches(n)
-- CHECK-NEXT:   if (n == 0) then
-- CHECK-NEXT:     return
-- CHECK-NEXT:   end
-- CHECK-NEXT:   do
-- CHECK-NEXT:     local data1 = data
-- CHECK-NEXT:     local object = object
-- CHECK-NEXT:     for i = 1, n do
-- CHECK-NEXT:       for j = 1, n do
-- CHECK-NEXT:         object:add((data1[j] * scale), function()
-- CHECK-NEXT:           return data
-- CHECK-NEXT:         end)
-- CHECK-NEXT:       end
-- CHECK-NEXT:     end
-- CHECK-NEXT:   end
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays(n)
-- CHECK-NEXT:   changing = data[1]
-- CHECK-NEXT:   for i = 1, n do
-- CHECK-NEXT:     if changing[i] then
-- CHECK-NEXT:       return data[i]
-- CHECK-NEXT:     end
-- CHECK-NEXT:   end
-- CHECK-NEXT: end
