// RUN: wurst-opt %s -p wurst-canonicalize | filecheck %s

wurst.native @ints(varargs<int>)
wurst.native @reals(varargs<real>)
wurst.native @bools(varargs<bool>)
wurst.native @position(int) -> int attributes {effect = "reads"}

// Ints wrap at 32 bits, and `div` and `mod` round as they do at run time. A failing op stays, even unused.
wurst.func @int_constants(%x: int) {
  %max = wurst.constant 2147483647 : int
  %zero = wurst.constant 0 : int
  %two = wurst.constant 2 : int
  %seven = wurst.constant -7 : int
  %wrapped = wurst.add %max, %two : int
  %quotient = wurst.div %seven, %two : int
  %rest = wurst.mod %seven, %two : int
  %fails = wurst.div %two, %zero : int
  %may_fail = wurst.mod %two, %x : int
  %safe = wurst.mod %x, %two : int
  %unused = wurst.call @position(%x) : int
  wurst.call @ints(%wrapped, %quotient, %rest)
  wurst.return
}
// CHECK:      wurst.native @ints(varargs<int>)
// CHECK-NEXT: wurst.native @reals(varargs<real>)
// CHECK-NEXT: wurst.native @bools(varargs<bool>)
// CHECK-NEXT: wurst.native @position(int) -> int attributes {effect = "reads"}
// CHECK-NEXT: wurst.func @int_constants(%x: int) {
// CHECK-NEXT:   %zero = wurst.constant 0 : int
// CHECK-NEXT:   %two = wurst.constant 2 : int
// CHECK-NEXT:   %wrapped = wurst.constant -2147483647 : int
// CHECK-NEXT:   %quotient = wurst.constant -3 : int
// CHECK-NEXT:   %rest = wurst.constant 1 : int
// CHECK-NEXT:   %fails = wurst.div %two, %zero : int
// CHECK-NEXT:   %may_fail = wurst.mod %two, %x : int
// CHECK-NEXT:   wurst.call @ints(%wrapped, %quotient, %rest)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// Only the first sum is exact in binary32. Adding zero may change a sign, and reals are never regrouped.
wurst.func @real_constants(%x: real) {
  %half = wurst.constant 0.5 : real
  %tenth = wurst.constant 0.1 : real
  %big = wurst.constant 16777216.0 : real
  %zero = wurst.constant 0.0 : real
  %one = wurst.add %half, %half : real
  %inexact = wurst.add %tenth, %half : real
  %rounded = wurst.add %big, %half : real
  %same = wurst.mul %x, %one : real
  %signed = wurst.add %same, %zero : real
  %first = wurst.add %x, %half : real
  %second = wurst.add %first, %half : real
  wurst.call @reals(%one, %inexact, %rounded, %signed, %second)
  wurst.return
}
// CHECK-NEXT: wurst.func @real_constants(%x: real) {
// CHECK-NEXT:   %half = wurst.constant 0.5 : real
// CHECK-NEXT:   %tenth = wurst.constant 0.1 : real
// CHECK-NEXT:   %big = wurst.constant 16777216.0 : real
// CHECK-NEXT:   %zero = wurst.constant 0.0 : real
// CHECK-NEXT:   %one = wurst.constant 1.0 : real
// CHECK-NEXT:   %inexact = wurst.add %tenth, %half : real
// CHECK-NEXT:   %rounded = wurst.add %big, %half : real
// CHECK-NEXT:   %signed = wurst.add %x, %zero : real
// CHECK-NEXT:   %first = wurst.add %x, %half : real
// CHECK-NEXT:   %second = wurst.add %first, %half : real
// CHECK-NEXT:   wurst.call @reals(%one, %inexact, %rounded, %signed, %second)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// With a NaN, `not (r < r)` is not `r >= r`, and `r == r` is not true.
wurst.func @identities(%i: int, %j: int, %r: real, %h: handle) -> int, handle {
  %one = wurst.constant 1 : int
  %up = wurst.add %i, %one : int
  %down = wurst.sub %up, %one : int
  %object = wurst.cast %down : object
  %id = wurst.cast %object : int
  %erased = wurst.erase %id
  %back = wurst.ensure %erased : int
  %less = wurst.lt %i, %j
  %not_less = wurst.not %less
  %real_less = wurst.lt %r, %r
  %not_real_less = wurst.not %real_less
  %int_same = wurst.eq %i, %i
  %real_same = wurst.eq %r, %r
  wurst.call @bools(%not_less, %not_real_less, %int_same, %real_same)
  %index = wurst.to_index %h
  %handle = wurst.from_index %index : handle
  wurst.return %back, %handle
}
// CHECK-NEXT: wurst.func @identities(%i: int, %j: int, %r: real, %h: handle) -> int, handle {
// CHECK-NEXT:   %int_same = wurst.constant true : bool
// CHECK-NEXT:   %not_less = wurst.ge %i, %j
// CHECK-NEXT:   %real_less = wurst.lt %r, %r
// CHECK-NEXT:   %not_real_less = wurst.not %real_less
// CHECK-NEXT:   %real_same = wurst.eq %r, %r
// CHECK-NEXT:   wurst.call @bools(%not_less, %not_real_less, %int_same, %real_same)
// CHECK-NEXT:   %index = wurst.to_index %h
// CHECK-NEXT:   wurst.return %i, %h
// CHECK-NEXT: }

// A short block becomes an `if` with a result.
wurst.func @short_block(%c: bool, %a: int, %b: int) {
  %r = wurst.block %done -> int {
    wurst.if %c {
      wurst.break %done(%a)
    }
    wurst.break %done(%b)
  }
  wurst.call @ints(%r)
  wurst.return
}
// CHECK-NEXT: wurst.func @short_block(%c: bool, %a: int, %b: int) {
// CHECK-NEXT:   %r = wurst.if %c -> int {
// CHECK-NEXT:     wurst.yield %a
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %b
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.call @ints(%r)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// No `if` can stand for a break out of two levels, so this block stays.
wurst.func @deep_break(%c: bool, %d: bool, %a: int) {
  wurst.block %done {
    wurst.if %c {
      wurst.call @ints()
      wurst.if %d {
        wurst.break %done
      }
    }
    wurst.call @ints(%a)
    wurst.break %done
  }
  wurst.call @bools()
  wurst.return
}
// CHECK-NEXT: wurst.func @deep_break(%c: bool, %d: bool, %a: int) {
// CHECK-NEXT:   wurst.block %done {
// CHECK-NEXT:     wurst.if %c {
// CHECK-NEXT:       wurst.call @ints()
// CHECK-NEXT:       wurst.if %d {
// CHECK-NEXT:         wurst.break %done
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.call @ints(%a)
// CHECK-NEXT:     wurst.break %done
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.call @bools()
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// An arm that leaves becomes a guard, and a constant condition takes the unreachable tail with it.
wurst.func @guards(%a: int, %b: int) -> int {
  %less = wurst.lt %a, %b
  %r = wurst.if %less -> int {
    %sum = wurst.add %a, %b : int
    wurst.yield %sum
  } else {
    wurst.return %b
  }
  %true = wurst.constant true : bool
  wurst.if %true {
    wurst.return %r
  }
  wurst.call @ints(%r)
  wurst.return %a
}
// CHECK-NEXT: wurst.func @guards(%a: int, %b: int) -> int {
// CHECK-NEXT:   %0 = wurst.ge %a, %b
// CHECK-NEXT:   wurst.if %0 {
// CHECK-NEXT:     wurst.return %b
// CHECK-NEXT:   }
// CHECK-NEXT:   %sum = wurst.add %a, %b : int
// CHECK-NEXT:   wurst.return %sum
// CHECK-NEXT: }

// `%dead` feeds only itself, `%fixed` never changes, and `%twin` repeats `%i`.
wurst.func @carried(%n: int, %c: bool) -> int {
  %one = wurst.constant 1 : int
  %r, %unused = wurst.loop %l (%i = %one, %twin = %one, %dead = %n, %fixed = %n) -> int, int {
    %done = wurst.gt %twin, %fixed
    wurst.if %done {
      wurst.break %l(%i, %dead)
    }
    %more = wurst.add %dead, %i : int
    %either = wurst.if %c -> int {
      wurst.yield %fixed
    } else {
      wurst.yield %n
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next, %next, %more, %either)
  }
  wurst.return %r
}
// CHECK-NEXT: wurst.func @carried(%n: int, %c: bool) -> int {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %r = wurst.loop %l (%i = %one) -> int {
// CHECK-NEXT:     %done = wurst.gt %i, %n
// CHECK-NEXT:     wurst.if %done {
// CHECK-NEXT:       wurst.break %l(%i)
// CHECK-NEXT:     }
// CHECK-NEXT:     %next = wurst.add %i, %one : int
// CHECK-NEXT:     wurst.continue %l(%next)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %r
// CHECK-NEXT: }

// An idle `for`, an empty one and a single iteration go. An idle `loop` stays, since it may never end.
wurst.func @loops(%n: int, %c: bool) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  wurst.for %idle %i = %one to %n {
    wurst.continue %idle
  }
  wurst.for %empty %i = %two to %one {
    wurst.call @ints(%i)
    wurst.continue %empty
  }
  wurst.for %once %i = %two to %two {
    wurst.call @ints(%i)
    wurst.continue %once
  }
  wurst.loop %l {
    wurst.if %c {
      wurst.break %l
    }
    wurst.continue %l
  }
  wurst.abort
}
// CHECK-NEXT: wurst.func @loops(%n: int, %c: bool) {
// CHECK-NEXT:   %two = wurst.constant 2 : int
// CHECK-NEXT:   wurst.call @ints(%two)
// CHECK-NEXT:   wurst.loop %l {
// CHECK-NEXT:     wurst.if %c {
// CHECK-NEXT:       wurst.break %l
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.abort
// CHECK-NEXT: }

// The smaller of an int and the last one is that int. The larger is not.
wurst.func @extremes(%x: int) -> int, int {
  %last = wurst.constant 2147483647 : int
  %below = wurst.lt %x, %last
  %smaller, %larger = wurst.if %below -> int, int {
    wurst.yield %x, %last
  } else {
    wurst.yield %last, %x
  }
  wurst.return %smaller, %larger
}
// CHECK-NEXT: wurst.func @extremes(%x: int) -> int, int {
// CHECK-NEXT:   %last = wurst.constant 2147483647 : int
// CHECK-NEXT:   %below = wurst.lt %x, %last
// CHECK-NEXT:   %larger = wurst.if %below -> int {
// CHECK-NEXT:     wurst.yield %last
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %x
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %x, %larger
// CHECK-NEXT: }
