// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-canonicalize | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @name() -> string attributes {effect = "writes"}
wurst.class @Box(1)

// The game's reals have 24 bits, and it truncates.
wurst.func @inexact_reals() -> bool, bool, real, int, int, real, real {
  %near = wurst.constant 0.1 : real
  %nearer = wurst.constant 0.1000000001 : real
  %huge = wurst.constant 1.0e+39 : real
  %larger = wurst.constant 1.0e+40 : real
  %odd = wurst.constant 16777217 : int
  %past = wurst.constant 4294967296.0 : real
  %one = wurst.constant 1.0 : real
  %seven = wurst.constant 7.0 : real
  %two = wurst.constant 2.0 : real
  %a = wurst.lt %near, %nearer
  %b = wurst.lt %huge, %larger
  %c = wurst.to_real %odd
  %d = wurst.floor %near
  %e = wurst.floor %past
  %f = wurst.floor_div %near, %one : real
  %g = wurst.floor_div %seven, %two : real
  wurst.return %a, %b, %c, %d, %e, %f, %g
}

wurst.func @by_zero() -> int, int {
  %one = wurst.constant 1 : int
  %zero = wurst.constant 0 : int
  %r = wurst.floor_mod %one, %zero : int
  %s = wurst.remainder %one, %zero : int
  wurst.return %r, %s
}

// A real may be a NaN, a zero of either sign, or have a fraction.
wurst.func @real_identities(%x: real) -> real, real, real {
  %zero = wurst.constant 0.0 : real
  %minus_one = wurst.constant -1.0 : real
  %one = wurst.constant 1.0 : real
  %a = wurst.mul %x, %zero : real
  %b = wurst.mul %x, %minus_one : real
  %c = wurst.mod %x, %one : real
  wurst.return %a, %b, %c
}

wurst.func @real_offsets(%x: real, %i: int, %j: int) -> int {
  %one = wurst.constant 1 : int
  %sum = wurst.add %i, %j : int
  %more = wurst.add %sum, %one : int
  wurst.return %more
}

wurst.func @may_hold_a_nan(%x: any, %pair: tuple<x: real, y: real>) -> bool, bool {
  %a = wurst.eq %x, %x
  %b = wurst.eq %pair, %pair
  wurst.return %a, %b
}

wurst.func @equal_but_not_the_same(%x: real, %y: real, %p: tuple<x: real, y: real>, %q: tuple<x: real, y: real>) -> real, tuple<x: real, y: real> {
  %same = wurst.eq %x, %y
  %z = wurst.if %same -> real {
    wurst.yield %y
  } else {
    wurst.yield %x
  }
  %alike = wurst.eq %p, %q
  %r = wurst.if %alike -> tuple<x: real, y: real> {
    wurst.yield %q
  } else {
    wurst.yield %p
  }
  wurst.return %z, %r
}

wurst.func @smaller_of_a_real_and_the_last_int(%x: real) -> real {
  %last = wurst.constant 2147483647.0 : real
  %less = wurst.lt %x, %last
  %smaller = wurst.if %less -> real {
    wurst.yield %x
  } else {
    wurst.yield %last
  }
  wurst.return %smaller
}

wurst.func @choice_by_a_call(%a: int, %b: int) -> int {
  %c = wurst.call @compare(%a, %b) : bool
  %x = wurst.if %c -> int {
    wurst.yield %a
  } else {
    wurst.yield %b
  }
  wurst.return %x
}
wurst.native @compare(int, int) -> bool attributes {effect = "pure"}

wurst.func @true_or_unknown(%c: bool, %d: bool) -> bool {
  %true = wurst.constant true : bool
  %x = wurst.if %c -> bool {
    wurst.yield %true
  } else {
    wurst.yield %d
  }
  wurst.return %x
}

wurst.func @inner_sum_is_needed(%i: int) -> int, int {
  %one = wurst.constant 1 : int
  %a = wurst.add %i, %one : int
  %b = wurst.add %a, %one : int
  wurst.return %a, %b
}

wurst.func @offsets_add_up_past_the_ints(%i: int) -> int {
  %last = wurst.constant 2147483647 : int
  %a = wurst.add %i, %last : int
  %b = wurst.add %a, %last : int
  wurst.return %b
}

wurst.func @masks(%i: int) -> int, int, int {
  %seven = wurst.constant 7 : int
  %all = wurst.constant -1 : int
  %a = wurst.bit_and %i, %seven
  %b = wurst.bit_or %i, %seven
  %c = wurst.bit_xor %i, %all
  wurst.return %a, %b, %c
}

wurst.func @first_join_is_needed(%s: string) -> string, string {
  %x = wurst.constant "x" : string
  %a = wurst.concat %s, %x
  %b = wurst.concat %a, %x
  wurst.return %a, %b
}

wurst.func @erased_as_another_type(%i: int) -> real {
  %erased = wurst.erase %i
  %x = wurst.ensure %erased : real
  wurst.return %x
}

wurst.func @may_be_nil() -> string {
  %raw = wurst.call @name() : string
  %s = wurst.ensure %raw : string
  wurst.return %s
}

wurst.func @index_of_another_type(%s: string) -> handle {
  %index = wurst.to_index %s
  %h = wurst.from_index %index : handle
  wurst.return %h
}

wurst.func @index_of_a_constant() -> int {
  %s = wurst.constant "x" : string
  %index = wurst.to_index %s
  wurst.return %index
}

wurst.func @against_what_is_not_null(%other: object) -> bool, bool {
  %five = wurst.constant 5 : int
  %box = wurst.new @Box
  %a = wurst.eq %box, %other
  %id = wurst.cast %other : int
  %b = wurst.eq %id, %five
  wurst.return %a, %b
}

wurst.func @exits_differ_twice(%c: bool) -> bool, bool {
  %true = wurst.constant true : bool
  %false = wurst.constant false : bool
  wurst.if %c {
    wurst.return %true, %true
  }
  wurst.return %false, %false
}

wurst.func @exit_after_an_effect(%c: bool, %a: int) -> bool {
  %true = wurst.constant true : bool
  %false = wurst.constant false : bool
  wurst.if %c {
    wurst.call @use(%a)
    wurst.return %true
  }
  wurst.return %false
}

wurst.func @exit_with_unknown_bools(%c: bool, %d: bool, %e: bool) -> bool {
  wurst.if %c {
    wurst.return %d
  }
  wurst.return %e
}

wurst.func @exits_give_equal_ints(%a: int, %b: int) -> int {
  %same = wurst.eq %a, %b
  wurst.if %same {
    wurst.return %a
  }
  wurst.return %b
}

// Neither bool is tested in the block.
wurst.func @bool_before_a_block(%c: bool, %a: int) {
  %first = wurst.call @holds() : bool
  wurst.block %b {
    wurst.loop %l {
      wurst.if %c {
        wurst.break %b
      }
      wurst.call @show(%first)
      wurst.continue %l
    }
    wurst.unreachable
  }
  %second = wurst.call @holds() : bool
  wurst.block %b {
    wurst.loop %l {
      wurst.if %c {
        wurst.break %b
      }
      wurst.call @use(%a)
      wurst.continue %l
    }
    wurst.unreachable
  }
  wurst.if %second {
    wurst.call @use(%a)
  }
  wurst.return
}

// The `break` after the loop is not the last thing that its block does.
wurst.func @loop_in_an_arm(%c: bool, %d: bool, %a: int, %n: int) {
  wurst.block %b {
    wurst.if %d {
      wurst.for %l %i = %a to %n {
        wurst.if %c {
          wurst.break %b
        }
        wurst.call @use(%i)
        wurst.continue %l
      }
      wurst.break %b
    }
    wurst.call @use(%a)
    wurst.break %b
  }
  wurst.call @use(%n)
  wurst.return
}

wurst.func @loop_before_the_break_of_a_loop(%c: bool, %d: bool, %a: int, %n: int) {
  wurst.loop %outer {
    wurst.if %d {
      wurst.for %l %i = %a to %n {
        wurst.if %c {
          wurst.break %outer
        }
        wurst.call @use(%i)
        wurst.continue %l
      }
      wurst.break %outer
    }
    wurst.call @use(%a)
    wurst.continue %outer
  }
  wurst.return
}

// It would repeat the operands at each break.
wurst.func @block_before_a_long_return(%c: bool, %a: int, %n: int) -> int, int {
  wurst.block %b {
    wurst.for %l %i = %a to %n {
      wurst.if %c {
        wurst.break %b
      }
      wurst.call @use(%i)
      wurst.continue %l
    }
    wurst.call @use(%a)
    wurst.break %b
  }
  wurst.return %a, %n
}

// Both breaks give a value that only the inner loop has.
wurst.func @value_from_inside(%c: bool, %a: int, %n: int) -> int {
  %x = wurst.block %b -> int {
    wurst.for %l %i = %a to %n {
      wurst.if %c {
        wurst.break %b(%i)
      }
      wurst.call @use(%i)
      wurst.continue %l
    }
    wurst.abort
  }
  %y = wurst.block %b -> int {
    wurst.for %l %i = %a to %n {
      %square = wurst.mul %i, %i : int
      wurst.if %c {
        wurst.break %b(%square)
      }
      wurst.call @use(%i)
      wurst.continue %l
    }
    wurst.abort
  }
  %sum = wurst.add %x, %y : int
  wurst.return %sum
}

wurst.func @rounded_operands() -> real, real, real {
  %tenth = wurst.constant 0.1 : real
  %zero = wurst.constant 0.0 : real
  %one = wurst.constant 1.0 : real
  %tiny = wurst.constant 8.470329472543003e-22 : real
  %a = wurst.mul %tenth, %zero : real
  %b = wurst.mul %zero, %tenth : real
  %c = wurst.add %one, %tiny : real
  wurst.return %a, %b, %c
}

wurst.func @product_past_the_reals() -> real {
  %large = wurst.constant 1.2676506002282294e+30 : real
  %x = wurst.mul %large, %large : real
  wurst.return %x
}

wurst.func @unused_floor_that_fails() {
  %past = wurst.constant 4294967296.0 : real
  %x = wurst.floor %past
  wurst.return
}

wurst.func @real_offset(%x: real) -> real {
  %one = wurst.constant 1.0 : real
  %a = wurst.add %x, %one : real
  %b = wurst.add %a, %one : real
  wurst.return %b
}

// The counter wraps, so there is a second iteration.
wurst.func @one_iteration_at_the_last_int() {
  %last = wurst.constant 2147483647 : int
  wurst.for %l %i = %last to %last {
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @bool_against_an_unknown(%c: bool, %d: bool) -> bool {
  %same = wurst.eq %c, %d
  wurst.return %same
}

wurst.func @typed_read_may_be_nil() -> string {
  %raw = wurst.get @games : string
  %s = wurst.ensure %raw : string
  wurst.return %s
}
wurst.global @games : string attributes {extern}

wurst.func @choice_by_an_order_of_calls(%a: int) -> int {
  %last = wurst.constant 2147483647 : int
  %c = wurst.call @compare(%last, %a) : bool
  %x = wurst.if %c -> int {
    wurst.yield %last
  } else {
    wurst.yield %a
  }
  %y = wurst.if %c -> int {
    wurst.yield %a
  } else {
    wurst.yield %last
  }
  %sum = wurst.add %x, %y : int
  wurst.return %sum
}

wurst.func @break_of_a_loop_after_a_loop(%c: bool, %d: bool, %a: int, %n: int) {
  wurst.loop %outer {
    wurst.if %d {
      wurst.continue %outer
    }
    wurst.for %l %i = %a to %n {
      wurst.if %c {
        wurst.break %outer
      }
      wurst.call @use(%i)
      wurst.continue %l
    }
    wurst.break %outer
  }
  wurst.return
}

wurst.func @yield_after_an_if_that_yields(%c: bool, %d: bool, %a: int) {
  wurst.if %c {
    wurst.if %d {
      wurst.call @use(%a)
    } else {
      wurst.call @show(%d)
    }
  }
  wurst.return
}

wurst.func @guard_before_a_call(%c: bool, %a: int) {
  wurst.if %c {
    wurst.call @use(%a)
  } else {
    wurst.call @show(%c)
  }
  wurst.return
}

// One reports an error, and the other is silent.
wurst.func @two_kinds_of_abort(%c: bool) {
  wurst.if %c {
    wurst.abort {null_call}
  }
  wurst.abort
}

wurst.func @choice_by_a_call_of_the_same_two(%a: int, %b: int) -> int {
  %less = wurst.lt %a, %b
  %x = wurst.if %less -> int {
    wurst.yield %a
  } else {
    wurst.yield %b
  }
  wurst.return %x
}
