-- RUN: wurst-opt %s -p lua-split-tables -t lua | filecheck %s

function splits(a, b)
  local p, n = {x = a, y = f(), at = {1, 2}}, 0
  p.z = p.x + p.y
  local list = {a, b}
  return p.z, p.at, list[2], n
end

function stays(k)
  local varying, escaping, captured, measured, open = {1}, {1}, {1}, {1}, {f()}
  local unread = {1}
  return varying[k], escaping[1], escaping, function() return captured[1] end, #measured, open[2]
end

-- CHECK:      function splits(a, b)
-- CHECK-NEXT:   local p_x, p_y, p_at, p_z, n = a, f(), {1, 2}, nil, 0
-- CHECK-NEXT:   p_z = (p_x + p_y)
-- CHECK-NEXT:   local list_1, list_2 = a, b
-- CHECK-NEXT:   return p_z, p_at, list_2, n
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays(k)
-- CHECK-NEXT:   local varying, escaping, captured, measured, open = {1}, {1}, {1}, {1}, {f()}
-- CHECK-NEXT:   local unread = {1}
-- CHECK-NEXT:   return varying[k], escaping[1], escaping, function()
-- CHECK-NEXT:     return captured[1]
-- CHECK-NEXT:   end, #measured, open[2]
-- CHECK-NEXT: end
