// RUN: wurst-opt %s -p wurst-count-loops | filecheck %s
// One below the smallest int is the largest, so a loop that leaves its bound out is tested before it is entered.

wurst.native @use(int)

// CHECK-LABEL: @below_unknown_bound
// CHECK: wurst.lt %first, %n
// CHECK: wurst.for
wurst.func @below_unknown_bound(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.ge %i, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.call @use(%i)
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

// CHECK-LABEL: @below_smallest_int
// CHECK: wurst.lt %first, %n
// CHECK: wurst.for
wurst.func @below_smallest_int(%first: int) {
  %one = wurst.constant 1 : int
  %n = wurst.constant -2147483648 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.ge %i, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.call @use(%i)
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

// CHECK-LABEL: @below_ten
// CHECK-NOT: wurst.if
// CHECK: wurst.for
wurst.func @below_ten(%first: int) {
  %one = wurst.constant 1 : int
  %n = wurst.constant 10 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.ge %i, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.call @use(%i)
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}
