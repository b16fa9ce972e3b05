// RUN: wurst-opt %s -p wurst-trim-signatures -t lua | filecheck %s
// The caller that wants one element gets a copy. Those that want most of them do not.
// CHECK:      function four(x, y)
// CHECK-NEXT:   return x, y, (x + y), (x * y)
// CHECK:      function [[COPY:four\w+]](x, y)
// CHECK-NEXT:   return (x * y)
// CHECK-NOT:  function four
// CHECK:      [[COPY]](x, x)
wurst.func @four(%x: int, %y: int) -> int, int, int, int {
  %sum = wurst.add %x, %y : int
  %product = wurst.mul %x, %y : int
  wurst.return %x, %y, %sum, %product
}
wurst.func @main(%x: int) -> int, int, int, int, int, int, int attributes {export} {
  %a:4 = wurst.call @four(%x, %x) : int, int, int, int
  %b:4 = wurst.call @four(%x, %x) : int, int, int, int
  %c:4 = wurst.call @four(%x, %x) : int, int, int, int
  wurst.return %a#3, %b#0, %b#1, %b#2, %c#1, %c#2, %c#3
}

// CHECK: return xpcall(nothing,
wurst.func @nothing() {
  wurst.return
}
wurst.func @returned() -> bool attributes {export} {
  %ok = wurst.protected_call @nothing() : bool
  wurst.return %ok
}
