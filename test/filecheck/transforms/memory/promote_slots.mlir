// RUN: wurst-opt %s -p wurst-promote-slots | filecheck %s

// An arm that stores nothing gives the default. A slot that nothing loads later is not merged.
wurst.func @branch(%c: bool, %a: int) -> int {
  %x = wurst.local : slot<int>
  %unread = wurst.local : slot<int>
  wurst.if %c {
    wurst.store %x, %a
    wurst.store %unread, %a
  }
  %v = wurst.load %x : int
  wurst.return %v
}
// CHECK:      wurst.func @branch(%c: bool, %a: int) -> int {
// CHECK-NEXT:   %0 = wurst.constant 0 : int
// CHECK-NEXT:   %x = wurst.if %c -> int {
// CHECK-NEXT:     wurst.yield %a
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %0
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %x
// CHECK-NEXT: }

// `%kept` changes only on the way out, and `%scratch` is stored before each load: neither is carried.
wurst.func @loop(%n: int) -> int {
  %i = wurst.local : slot<int>
  %kept = wurst.local : slot<int>
  %scratch = wurst.local : slot<int>
  wurst.store %kept, %n
  wurst.loop %l {
    %0 = wurst.load %i : int
    %1 = wurst.load %kept : int
    %2 = wurst.gt %0, %1
    wurst.if %2 {
      wurst.store %kept, %0
      wurst.break %l
    }
    wurst.store %scratch, %n
    %3 = wurst.load %scratch : int
    %4 = wurst.add %0, %3 : int
    wurst.store %i, %4
    wurst.continue %l
  }
  %5 = wurst.load %kept : int
  wurst.return %5
}
// CHECK-NEXT: wurst.func @loop(%n: int) -> int {
// CHECK-NEXT:   %0 = wurst.constant 0 : int
// CHECK-NEXT:   %kept = wurst.loop %l (%i = %0) -> int {
// CHECK-NEXT:     %1 = wurst.gt %i, %n
// CHECK-NEXT:     wurst.if %1 {
// CHECK-NEXT:       wurst.break %l(%i)
// CHECK-NEXT:     }
// CHECK-NEXT:     %i_1 = wurst.add %i, %n : int
// CHECK-NEXT:     wurst.continue %l(%i_1)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %kept
// CHECK-NEXT: }

// The sum is loaded only in the outer loop's next iteration. A slot inside a loop starts afresh.
wurst.func @nested(%n: int, %seen: int) {
  %sum = wurst.local : slot<int>
  wurst.loop %outer {
    %0 = wurst.load %sum : int
    %fresh = wurst.local : slot<int>
    %1 = wurst.load %fresh : int
    wurst.call @nested(%0, %1)
    wurst.for %inner %i = %n to %n {
      wurst.store %sum, %i
      wurst.store %fresh, %i
      wurst.continue %inner
    }
    wurst.continue %outer
  }
  wurst.unreachable
}
// CHECK-NEXT: wurst.func @nested(%n: int, %seen: int) {
// CHECK-NEXT:   %0 = wurst.constant 0 : int
// CHECK-NEXT:   wurst.loop %outer (%sum = %0) {
// CHECK-NEXT:     %1 = wurst.constant 0 : int
// CHECK-NEXT:     wurst.call @nested(%sum, %1)
// CHECK-NEXT:     %sum_1 = wurst.for %inner %i = %n to %n (%sum_2 = %sum) -> int {
// CHECK-NEXT:       wurst.continue %inner(%i)
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.continue %outer(%sum_1)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.unreachable
// CHECK-NEXT: }

// A guard merges nothing, and a local array is no slot.
wurst.func @guard(%c: bool, %a: int, %b: int) -> int {
  %x = wurst.local : slot<int>
  %cells = wurst.local : array<int>
  wurst.store %x, %a
  wurst.if %c {
    wurst.store %x, %b
    wurst.return %b
  }
  %0 = wurst.load %x : int
  %1 = wurst.load %cells[%0] : int
  wurst.return %1
}
// CHECK-NEXT: wurst.func @guard(%c: bool, %a: int, %b: int) -> int {
// CHECK-NEXT:   %cells = wurst.local : array<int>
// CHECK-NEXT:   wurst.if %c {
// CHECK-NEXT:     wurst.return %b
// CHECK-NEXT:   }
// CHECK-NEXT:   %0 = wurst.load %cells[%a] : int
// CHECK-NEXT:   wurst.return %0
// CHECK-NEXT: }
