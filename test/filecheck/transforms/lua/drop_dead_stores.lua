-- RUN: wurst-opt %s -p lua-drop-dead-stores -t lua | filecheck %s

function drops(a)
  local t = {}
  t.x = 0
  t.y = f()
  t.z = a + 1
  t.x = 1
  t.y = 2
  t.z = 3
  return t
end

function stays(k)
  local t = {}
  t.read = 0
  f(t[k])
  t.read = 1
  t[k] = "may throw"
  f()
  t[k] = 1
  t.seen = 0
  f(t)
  t.seen = 1
end

-- CHECK:      function drops(a)
-- CHECK-NEXT:   local t = {}
-- CHECK-NEXT:   f()
-- CHECK-NEXT:   do
-- CHECK-NEXT:     local _ = (a + 1)
-- CHECK-NEXT:   end
-- CHECK-NEXT:   t.x = 1
-- CHECK-NEXT:   t.y = 2
-- CHECK-NEXT:   t.z = 3
-- CHECK-NEXT:   return t
-- CHECK-NEXT: end
-- CHECK-NEXT: function stays(k)
-- CHECK-NEXT:   local t = {}
-- CHECK-NEXT:   t.read = 0
-- CHECK-NEXT:   f(t[k])
-- CHECK-NEXT:   t.read = 1
-- CHECK-NEXT:   t[k] = "may throw"
-- CHECK-NEXT:   f()
-- CHECK-NEXT:   t[k] = 1
-- CHECK-NEXT:   t.seen = 0
-- CHECK-NEXT:   f(t)
-- CHECK-NEXT:   t.seen = 1
-- CHECK-NEXT: end
