-- RUN: wurst-opt %s -p lua-hoist-loads -t lua | filecheck %s

function hoists(k, n)
  local t, out = {f()}, {}
  for i = 1, n do out[i] = g(t[k], #t, t[i]) end
end

function stays(k, unknown)
  local stored, escaping, t = {}, {}, {}
  while f(stored.x, escaping.x, unknown.x, t[k]) do
    stored[k] = 1
    k = g(escaping)
  end
end

-- CHECK:      function hoists(k, n)
-- CHECK-NEXT:   local t, out = {f()}, {}
-- CHECK-NEXT:   do
-- CHECK-NEXT:     local t_k = t[k]
-- CHECK-NEXT:     local t_length = #t
-- CHECK-NEXT:     for i = 1, n do
-- CHECK-NEXT:       out[i] = g(t_k, t_length, t[i])
-- CHECK-NEXT:     end
-- CHECK-NEXT:   end
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays(k, unknown)
-- CHECK-NEXT:   local stored, escaping, t = {}, {}, {}
-- CHECK-NEXT:   while f(stored.x, escaping.x, unknown.x, t[k]) do
-- CHECK-NEXT:     stored[k] = 1
-- CHECK-NEXT:     k = g(escaping)
-- CHECK-NEXT:   end
-- CHECK-NEXT: end
