// RUN: wurst-opt %s -p wurst-thread-jumps | filecheck %s

wurst.native @use(varargs<int>)
wurst.native @ask(int) -> bool
wurst.global @ranks[int] : int

wurst.func @search(%first: int, %n: int) {
  %true = wurst.constant true : bool
  %false = wurst.constant false : bool
  %found = wurst.block %done -> bool {
    wurst.for %l %i = %first to %n {
      %same = wurst.call @ask(%i) : bool
      wurst.if %same {
        wurst.break %done(%true)
      }
      wurst.continue %l
    }
    wurst.break %done(%false)
  }
  wurst.if %found {
    wurst.call @use(%n)
  }
  wurst.return
}
// CHECK:      wurst.native @use(varargs<int>)
// CHECK-NEXT: wurst.native @ask(int) -> bool
// CHECK-NEXT: wurst.global @ranks[int] : int
// CHECK-NEXT: wurst.func @search(%first: int, %n: int) {
// CHECK-NEXT:   wurst.block %0 {
// CHECK-NEXT:     wurst.for %l %i = %first to %n {
// CHECK-NEXT:       %same = wurst.call @ask(%i) : bool
// CHECK-NEXT:       wurst.if %same {
// CHECK-NEXT:         wurst.break %0
// CHECK-NEXT:       }
// CHECK-NEXT:       wurst.continue %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.return
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.call @use(%n)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// The second test of a clamp is left only where the first gave no constant.
wurst.func @clamp(%x: int) {
  %low = wurst.constant 0 : int
  %high = wurst.constant 31 : int
  %below = wurst.lt %x, %low
  %raised = wurst.if %below -> int {
    wurst.yield %low
  } else {
    wurst.yield %x
  }
  %above = wurst.gt %raised, %high
  %clamped = wurst.if %above -> int {
    wurst.yield %high
  } else {
    wurst.yield %raised
  }
  wurst.call @use(%clamped)
  wurst.return
}
// CHECK-NEXT: wurst.func @clamp(%x: int) {
// CHECK-NEXT:   %low = wurst.constant 0 : int
// CHECK-NEXT:   %high = wurst.constant 31 : int
// CHECK-NEXT:   %below = wurst.lt %x, %low
// CHECK-NEXT:   %clamped = wurst.if %below -> int {
// CHECK-NEXT:     wurst.yield %low
// CHECK-NEXT:   } else {
// CHECK-NEXT:     %0 = wurst.le %x, %high
// CHECK-NEXT:     %clamped_1 = wurst.if %0 -> int {
// CHECK-NEXT:       wurst.yield %x
// CHECK-NEXT:     } else {
// CHECK-NEXT:       wurst.yield %high
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.yield %clamped_1
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.call @use(%clamped)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// Lua's own `and` already jumps.
wurst.func @short_circuit(%c: bool, %x: int) {
  %false = wurst.constant false : bool
  %both = wurst.if %c -> bool {
    %asked = wurst.call @ask(%x) : bool
    wurst.yield %asked
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    wurst.call @use()
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @short_circuit(%c: bool, %x: int) {
// CHECK-NEXT:   %false = wurst.constant false : bool
// CHECK-NEXT:   %both = wurst.if %c -> bool {
// CHECK-NEXT:     %asked = wurst.call @ask(%x) : bool
// CHECK-NEXT:     wurst.yield %asked
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %false
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.if %both {
// CHECK-NEXT:     wurst.call @use()
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

wurst.func @flag(%x: int) {
  %false = wurst.constant false : bool
  wurst.loop %l (%done = %false) {
    wurst.if %done {
      wurst.break %l
    }
    %now = wurst.call @ask(%x) : bool
    wurst.continue %l(%now)
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @flag(%x: int) {
// CHECK-NEXT:   wurst.loop %l {
// CHECK-NEXT:     %now = wurst.call @ask(%x) : bool
// CHECK-NEXT:     wurst.if %now {
// CHECK-NEXT:       wurst.break %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// The call above the test runs once more after the flag is set.
wurst.func @flag_after_effect(%x: int) {
  %false = wurst.constant false : bool
  wurst.loop %l (%done = %false) {
    wurst.call @use()
    wurst.if %done {
      wurst.break %l
    }
    %now = wurst.call @ask(%x) : bool
    wurst.continue %l(%now)
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @flag_after_effect(%x: int) {
// CHECK-NEXT:   %false = wurst.constant false : bool
// CHECK-NEXT:   wurst.loop %l (%done = %false) {
// CHECK-NEXT:     wurst.call @use()
// CHECK-NEXT:     wurst.if %done {
// CHECK-NEXT:       wurst.break %l
// CHECK-NEXT:     }
// CHECK-NEXT:     %now = wurst.call @ask(%x) : bool
// CHECK-NEXT:     wurst.continue %l(%now)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// As separate tests, the read on the right side is in scope where it is repeated.
wurst.func @read_again(%c: bool, %x: int) {
  %false = wurst.constant false : bool
  %both = wurst.if %c -> bool {
    %rank = wurst.get @ranks[%x] : int
    %higher = wurst.gt %rank, %x
    wurst.yield %higher
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    %again = wurst.get @ranks[%x] : int
    wurst.call @use(%again)
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @read_again(%c: bool, %x: int) {
// CHECK-NEXT:   %0 = wurst.not %c
// CHECK-NEXT:   wurst.if %0 {
// CHECK-NEXT:     wurst.return
// CHECK-NEXT:   }
// CHECK-NEXT:   %rank = wurst.get @ranks[%x] : int
// CHECK-NEXT:   %1 = wurst.le %rank, %x
// CHECK-NEXT:   wurst.if %1 {
// CHECK-NEXT:     wurst.return
// CHECK-NEXT:   }
// CHECK-NEXT:   %again = wurst.get @ranks[%x] : int
// CHECK-NEXT:   wurst.call @use(%again)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
