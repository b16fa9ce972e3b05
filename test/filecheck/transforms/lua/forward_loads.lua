-- RUN: wurst-opt %s -p lua-forward-loads -t lua | filecheck %s

function forwards(k, v)
  local t = {first = v}
  t.last = f()
  g()
  if k then return t.first, t.last end
  return t[k] * t[k]
end

function stays_after_a_store_through_an_alias(k)
  local t = {x = 1}
  local alias = t
  alias[k] = 2
  return t.x
end

function stays_after_an_escape()
  local t = {x = 1}
  f(t)
  return t.x
end

function stays_if_a_closure_assigns_the_key(k)
  local t = {}
  t[k] = 1
  f(function() k = 2 end)
  return t[k]
end

function stays_in_a_loop_that_stores()
  local t = {x = 1}
  while f(t.x) do t.x = 2 end
end

-- CHECK:      function forwards(k, v)
-- CHECK-NEXT:   local t = {first = v}
-- CHECK-NEXT:   local t_last = f()
-- CHECK-NEXT:   t.last = t_last
-- CHECK-NEXT:   g()
-- CHECK-NEXT:   if k then
-- CHECK-NEXT:     return v, t_last
-- CHECK-NEXT:   end
-- CHECK-NEXT:   local t_k = t[k]
-- CHECK-NEXT:   return (t_k * t_k)
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays_after_a_store_through_an_alias(k)
-- CHECK-NEXT:   local t = {x = 1}
-- CHECK-NEXT:   local alias = t
-- CHECK-NEXT:   alias[k] = 2
-- CHECK-NEXT:   return t.x
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays_after_an_escape()
-- CHECK-NEXT:   local t = {x = 1}
-- CHECK-NEXT:   f(t)
-- CHECK-NEXT:   return t.x
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays_if_a_closure_assigns_the_key(k)
-- CHECK-NEXT:   local t = {}
-- CHECK-NEXT:   t[k] = 1
-- CHECK-NEXT:   f(function()
-- CHECK-NEXT:     k = 2
-- CHECK-NEXT:   end)
-- CHECK-NEXT:   return t[k]
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays_in_a_loop_that_stores()
-- CHECK-NEXT:   local t = {x = 1}
-- CHECK-NEXT:   while f(t.x) do
-- CHECK-NEXT:     t.x = 2
-- CHECK-NEXT:   end
-- CHECK-NEXT: end
