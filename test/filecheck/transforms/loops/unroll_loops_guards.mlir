// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-unroll-loops | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}

wurst.func @holds_a_loop(%n: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  wurst.for %l %i = %one to %two {
    wurst.for %inner %j = %i to %n {
      wurst.call @use(%j)
      wurst.continue %inner
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @unknown_start(%first: int) {
  %two = wurst.constant 2 : int
  wurst.for %l %i = %first to %two {
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}

// The counter wraps past the bound, and the loop goes on.
wurst.func @ends_at_the_last_int() {
  %first = wurst.constant 2147483646 : int
  %last = wurst.constant 2147483647 : int
  wurst.for %l %i = %first to %last {
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}
