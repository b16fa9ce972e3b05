-- RUN: wurst-opt %s -p 'lua-thread-jumps' -t lua | filecheck %s

function Tick(a, b)
  local found
  if a then found = false else found = b > 0 end
  if found then Use() end
end
-- CHECK:      function Tick(a, b)
-- CHECK-NOT:    found
-- CHECK:        (b > 0)
-- CHECK-NOT:    found
-- CHECK:        Use()
