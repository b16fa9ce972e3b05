// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-count-loops | diff %t -
// The pass must change nothing here.

wurst.native @use(int)

// A step of 2 may jump past the last int, where the `while` wraps and goes on.
wurst.func @long_step_to_unknown_bound(%first: int, %n: int) {
  %two = wurst.constant 2 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %two : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @long_step_to_last_int(%first: int) {
  %two = wurst.constant 2 : int
  %n = wurst.constant 2147483647 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %two : int
    wurst.continue %l(%next)
  }
  wurst.return
}
