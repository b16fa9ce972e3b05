-- RUN: wurst-opt %s -t lua | filecheck %s --strict-whitespace --match-full-lines

function distance(i, x)
  local dx = a[i] - x
  return dx * dx + 1, t[(r + c) * 8 + g], x .. "," .. i
end

--      CHECK:function distance(i, x)
-- CHECK-NEXT:	local dx = (a[i] - x)
-- CHECK-NEXT:	return ((dx * dx) + 1), t[((r + c) * 8) + g], (x .. "," .. i)
-- CHECK-NEXT:end
