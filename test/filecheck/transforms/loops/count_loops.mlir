// RUN: wurst-opt %s -p wurst-count-loops | filecheck %s

wurst.native @use(int)
wurst.global @size : int

wurst.func @up_to(%first: int, %n: int) -> int {
  %one = wurst.constant 1 : int
  %total = wurst.loop %l (%i = %first, %sum = %n) -> int {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l(%sum)
    }
    %more = wurst.add %sum, %i : int
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next, %more)
  }
  wurst.return %total
}
// CHECK:      wurst.native @use(int)
// CHECK-NEXT: wurst.global @size : int
// CHECK-NEXT: wurst.func @up_to(%first: int, %n: int) -> int {
// CHECK-NEXT:   %sum = wurst.for %l %i = %first to %n (%sum_1 = %n) -> int {
// CHECK-NEXT:     %more = wurst.add %sum_1, %i : int
// CHECK-NEXT:     wurst.continue %l(%more)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %sum
// CHECK-NEXT: }

// `%n + 1` could wrap, so the loop is entered only after a test. That also gives the counter's last value.
wurst.func @down_while_above(%first: int, %n: int) -> int {
  %one = wurst.constant 1 : int
  %last = wurst.loop %l (%i = %first) -> int {
    %done = wurst.ge %n, %i
    wurst.if %done {
      wurst.break %l(%i)
    }
    wurst.call @use(%i)
    %next = wurst.sub %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return %last
}
// CHECK-NEXT: wurst.func @down_while_above(%first: int, %n: int) -> int {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %0 = wurst.gt %first, %n
// CHECK-NEXT:   %i = wurst.if %0 -> int {
// CHECK-NEXT:     %1 = wurst.add %n, %one : int
// CHECK-NEXT:     wurst.for %l %i_1 = %first to %1 step -1 {
// CHECK-NEXT:       wurst.call @use(%i_1)
// CHECK-NEXT:       wurst.continue %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.yield %n
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %first
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %i
// CHECK-NEXT: }

// The bound is read again in each iteration.
wurst.func @moving_bound(%first: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %size = wurst.get @size : int
    %done = wurst.gt %i, %size
    wurst.if %done {
      wurst.break %l
    }
    wurst.call @use(%i)
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @moving_bound(%first: int) {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   wurst.loop %l (%i = %first) {
// CHECK-NEXT:     %size = wurst.get @size : int
// CHECK-NEXT:     %done = wurst.gt %i, %size
// CHECK-NEXT:     wurst.if %done {
// CHECK-NEXT:       wurst.break %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.call @use(%i)
// CHECK-NEXT:     %next = wurst.add %i, %one : int
// CHECK-NEXT:     wurst.continue %l(%next)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// One way round does not count.
wurst.func @uneven(%first: int, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.if %c {
      wurst.continue %l(%i)
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @uneven(%first: int, %n: int, %c: bool) {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   wurst.loop %l (%i = %first) {
// CHECK-NEXT:     %done = wurst.gt %i, %n
// CHECK-NEXT:     wurst.if %done {
// CHECK-NEXT:       wurst.break %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.if %c {
// CHECK-NEXT:       wurst.continue %l(%i)
// CHECK-NEXT:     }
// CHECK-NEXT:     %next = wurst.add %i, %one : int
// CHECK-NEXT:     wurst.continue %l(%next)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
