// RUN: wurst-opt %s -p wurst-use-ranges | filecheck %s

// The divisor may still be zero, so the unused division stays, and fails.
// CHECK-LABEL: @divisor_may_be_zero
// CHECK: wurst.floor_mod
// CHECK-NOT: never_fails_here
// CHECK: wurst.return
wurst.func @divisor_may_be_zero(%a: int, %b: int) {
  %zero = wurst.constant 0 : int
  %fits = wurst.ge %b, %zero
  wurst.if %fits {
    %unused = wurst.mod %a, %b : int
  }
  wurst.return
}

// CHECK-LABEL: @dividend_may_be_negative
// CHECK: wurst.floor_mod
// CHECK-NOT: never_fails_here
// CHECK: wurst.return
wurst.func @dividend_may_be_negative(%a: int) -> int {
  %zero = wurst.constant 0 : int
  %ten = wurst.constant 10 : int
  %is_small = wurst.lt %a, %ten
  wurst.if %is_small {
    %r = wurst.mod %a, %ten : int
    wurst.return %r
  }
  wurst.return %zero
}

wurst.native @show(bool) attributes {effect = "writes"}

// None of these counters can wrap, in a time that a game can take.
// CHECK-LABEL: @counters_that_do_not_wrap
// CHECK-NOT: wurst.lt
// CHECK: wurst.return
wurst.func @counters_that_do_not_wrap(%n: int) {
  %zero = wurst.constant 0 : int
  %high = wurst.constant 2147483640 : int
  %higher = wurst.constant 2147483645 : int
  %low = wurst.constant -2147483640 : int
  %lower = wurst.constant -2147483645 : int
  %minus_one = wurst.constant -1 : int
  wurst.for %l %i = %high to %higher {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.for %l %i = %low to %lower step -1 {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.for %l %i = %zero to %n {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.for %l %i = %minus_one to %n step -1 {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @ranges_that_do_not_meet
// CHECK-NOT: wurst.eq
// CHECK: wurst.return
wurst.func @ranges_that_do_not_meet(%n: int) {
  %mask = wurst.constant 7 : int
  %ten = wurst.constant 10 : int
  %small = wurst.bit_and %n, %mask
  %a = wurst.eq %small, %ten
  wurst.call @show(%a)
  %b = wurst.eq %ten, %small
  wurst.call @show(%b)
  wurst.return
}
