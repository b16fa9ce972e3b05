// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-use-ranges | diff %t -
// The pass must change nothing here.

// Flooring and truncating differ where the divisor is negative.
wurst.func @divisor_may_be_negative(%a: int, %b: int) -> int, int {
  %mask = wurst.constant 255 : int
  %small = wurst.bit_and %a, %mask
  %q = wurst.div %small, %b : int
  %r = wurst.mod %small, %b : int
  wurst.return %q, %r
}

wurst.func @reals(%a: real, %b: real) -> real, bool {
  %r = wurst.mod %a, %b : real
  %less = wurst.lt %a, %b
  wurst.return %r, %less
}

// The quotient and the remainder of a negative divisor may be negative.
wurst.func @ranges_of_negative_divisors(%a: int) -> bool, bool {
  %mask = wurst.constant 255 : int
  %zero = wurst.constant 0 : int
  %divisor = wurst.constant -3 : int
  %small = wurst.bit_and %a, %mask
  %q = wurst.floor_div %small, %divisor : int
  %r = wurst.floor_mod %small, %divisor : int
  %q_is_low = wurst.lt %q, %zero
  %r_is_low = wurst.lt %r, %zero
  wurst.return %q_is_low, %r_is_low
}

wurst.func @quotient_of_any_divisor(%a: int, %b: int) -> bool {
  %mask = wurst.constant 255 : int
  %zero = wurst.constant 0 : int
  %small = wurst.bit_and %a, %mask
  %q = wurst.floor_div %small, %b : int
  %is_low = wurst.lt %q, %zero
  wurst.return %is_low
}

wurst.func @bits_of_two_negatives(%a: int, %b: int) -> bool {
  %zero = wurst.constant 0 : int
  %both = wurst.bit_and %a, %b
  %is_low = wurst.lt %both, %zero
  wurst.return %is_low
}

wurst.func @result_of_a_loop_that_never_ends() -> bool {
  %zero = wurst.constant 0 : int
  %never = wurst.loop %l -> int {
    wurst.continue %l
  }
  %is_low = wurst.lt %never, %zero
  wurst.return %is_low
}

wurst.func @under_tests_of_no_ints(%c: bool, %x: real, %y: real, %a: int) -> bool {
  %zero = wurst.constant 0 : int
  %less = wurst.lt %x, %y
  %not = wurst.not %c
  wurst.if %less {
    wurst.if %not {
      %is_low = wurst.lt %a, %zero
      wurst.return %is_low
    }
  }
  wurst.return %c
}

wurst.native @holds() -> bool attributes {effect = "reads"}
wurst.native @show(bool) attributes {effect = "writes"}

wurst.func @quotient_may_be_large(%a: int, %b: int) -> bool {
  %mask = wurst.constant 255 : int
  %five = wurst.constant 5 : int
  %small = wurst.bit_and %a, %mask
  %q = wurst.floor_div %small, %b : int
  %is_high = wurst.gt %q, %five
  wurst.return %is_high
}

wurst.func @under_a_call(%a: int) {
  %zero = wurst.constant 0 : int
  %c = wurst.call @holds() : bool
  wurst.if %c {
    %is_low = wurst.lt %a, %zero
    wurst.call @show(%is_low)
  }
  wurst.return
}

// Each counter wraps past its bound.
wurst.func @counters_that_wrap() {
  %zero = wurst.constant 0 : int
  %high = wurst.constant 2147483640 : int
  %last = wurst.constant 2147483647 : int
  %low = wurst.constant -2147483640 : int
  %first = wurst.constant -2147483648 : int
  wurst.for %l %i = %high to %last {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.for %l %i = %low to %first step -1 {
    %is_low = wurst.lt %i, %zero
    wurst.call @show(%is_low)
    wurst.continue %l
  }
  wurst.return
}

// A real's bounds say nothing of the whole numbers between them.
wurst.func @reals_between_reals(%x: real, %y: real, %z: real) {
  %a = wurst.lt %x, %y
  wurst.if %a {
    %b = wurst.le %x, %z
    wurst.call @show(%b)
  }
  wurst.return
}
