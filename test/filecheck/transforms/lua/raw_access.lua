-- RUN: wurst-opt %s -p lua-raw-access | filecheck %s

-- Every access in the loop is raw. The length is not, once `ipairs` has had the table.
function fibonacci()
  local t = {1, 1}
  for i = 3, 80 do
    t[i] = t[i - 2] + t[i - 1]
  end
  print(#t)
  for k, v in ipairs(t) do print(k, v) end
  print(#t)
end
-- CHECK-LABEL: lua.function(
-- CHECK-COUNT-3: lua.index raw %t{{.*}}[
-- CHECK: lua.unary raw "#" %t
-- CHECK: lua.unary "#" %t

-- An alias is fresh too, and its escape takes the table with it.
function alias()
  local a = {}
  local b = a
  b.x = 1
  use(b)
  return a.x
end
-- CHECK-LABEL: lua.function(
-- CHECK: lua.index raw %b[
-- CHECK: lua.index %a[

-- An escape reaches earlier lines around a back edge, but a new table is fresh again.
function loops()
  local old, jumped = {}, {}
  while more() do
    local new = {}
    old.x, new.x = 1, 1
    use(old, new)
  end
  ::again::
  jumped.x = 1
  if use(jumped) then goto again end
end
-- CHECK-LABEL: lua.function(
-- CHECK: lua.index %old[
-- CHECK: lua.index raw %new[
-- CHECK: lua.index %jumped[

-- Each way of becoming dirty.
function escapes(other)
  local added, compared, stored, key, captured, receiver, either = {}, {}, {}, {}, {}, {}, {}
  other.x, other[key] = stored, added + other
  local function get() return captured end
  receiver:method(compared == other)
  if other then either = other end
  return added.x, compared.x, stored.x, key.x, captured.x, receiver.x, either.x
end
-- CHECK-LABEL: lua.function(
-- CHECK-NOT: raw

-- A test, and an escape on a path that leaves, do no harm.
function harmless()
  local t = {}
  if not t or t == nil then return use(t) end
  return t.x
end
-- CHECK-LABEL: lua.function(
-- CHECK: lua.index raw %t{{.*}}[

-- The key is evaluated before the access.
function order()
  local t = {}
  return t[use(t)]
end
-- CHECK-LABEL: lua.function(
-- CHECK: lua.index %t{{.*}}[
