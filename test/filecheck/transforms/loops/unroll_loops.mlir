// RUN: wurst-opt %s -p wurst-unroll-loops | filecheck %s

wurst.native @ask(int) -> bool

wurst.func @short(%x: int) -> int {
  %one = wurst.constant 1 : int
  %three = wurst.constant 3 : int
  %total = wurst.for %l %i = %three to %one step -2 (%sum = %x) -> int {
    %stop = wurst.call @ask(%i) : bool
    wurst.if %stop {
      wurst.break %l(%sum)
    }
    %more = wurst.mul %sum, %i : int
    wurst.continue %l(%more)
  }
  wurst.return %total
}
// CHECK:      wurst.native @ask(int) -> bool
// CHECK-NEXT: wurst.func @short(%x: int) -> int {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %three = wurst.constant 3 : int
// CHECK-NEXT:   %stop = wurst.call @ask(%three) : bool
// CHECK-NEXT:   wurst.if %stop {
// CHECK-NEXT:     wurst.return %x
// CHECK-NEXT:   }
// CHECK-NEXT:   %more = wurst.mul %x, %three : int
// CHECK-NEXT:   %stop_1 = wurst.call @ask(%one) : bool
// CHECK-NEXT:   wurst.return %more
// CHECK-NEXT: }

wurst.func @long() {
  %one = wurst.constant 1 : int
  %nine = wurst.constant 9 : int
  wurst.for %l %i = %one to %nine {
    %ignored = wurst.call @ask(%i) : bool
    wurst.continue %l
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @long() {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %nine = wurst.constant 9 : int
// CHECK-NEXT:   wurst.for %l %i = %one to %nine {
// CHECK-NEXT:     %ignored = wurst.call @ask(%i) : bool
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
