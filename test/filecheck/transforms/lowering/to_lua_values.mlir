// RUN: wurst-opt %s -p wurst-mark-hot -t run | filecheck %s --match-full-lines
// Each function prints something else if the lowering takes a short cut that does not hold there.

wurst.native @println(int)
wurst.global @count : int
wurst.class @Box(1)
wurst.field @Box_value of @Box : int
wurst.field @Box_other of @Box : object
wurst.field @Box_cells of @Box[int] : int
wurst.global @last : object

// `not (a < b)` is not `a >= b` for a NaN.
// CHECK: 1
wurst.func @negated_order_of_reals(%zero: real) {
  %one = wurst.constant 1 : int
  %nan = wurst.real_div %zero, %zero
  %less = wurst.lt %nan, %zero
  wurst.if %less {
    wurst.yield
  } else {
    wurst.call @println(%one)
  }
  wurst.return
}

// The old value is still needed after the new one is made, so they cannot share a variable.
// CHECK-NEXT: 2
// CHECK-NEXT: 1
wurst.func @old_value_outlives_the_new(%one: int) {
  wurst.loop %l (%i = %one) {
    %next = wurst.add %i, %one : int
    wurst.call @println(%next)
    wurst.call @println(%i)
    %done = wurst.gt %next, %one
    wurst.if %done {
      wurst.break %l
    }
    wurst.continue %l(%next)
  }
  wurst.return
}

// CHECK-NEXT: 2
// CHECK-NEXT: 1
wurst.func @first_value_outlives_the_loop(%one: int) {
  %first = wurst.mul %one, %one : int
  %last = wurst.for %l %i = %one to %one (%sum = %first) -> int {
    %more = wurst.add %sum, %i : int
    wurst.continue %l(%more)
  }
  wurst.call @println(%last)
  wurst.call @println(%first)
  wurst.return
}

// Each copy reads what the next one sets.
// CHECK-NEXT: 211
wurst.func @copies_in_a_chain(%one: int) {
  %ten = wurst.constant 10 : int
  %two = wurst.constant 2 : int
  %three = wurst.constant 3 : int
  %a, %b, %c = wurst.for %l %i = %one to %one (%x = %one, %y = %two, %z = %three) -> int, int, int {
    %sum = wurst.sub %y, %x : int
    %rest = wurst.sub %z, %x : int
    wurst.continue %l(%rest, %sum, %x)
  }
  %a0 = wurst.mul %a, %ten : int
  %ab = wurst.add %a0, %b : int
  %ab0 = wurst.mul %ab, %ten : int
  %abc = wurst.add %ab0, %c : int
  wurst.call @println(%abc)
  wurst.return
}

// `c and a or b` would give `b` for a nil.
// CHECK-NEXT: 1
wurst.func @choice_of_a_nil(%c: bool) {
  %one = wurst.constant 1 : int
  %nil = wurst.constant null : handle
  %h = wurst.if %c -> handle {
    wurst.yield %nil
  } else {
    %table = wurst.hashtable_new
    wurst.yield %table
  }
  %missing = wurst.eq %h, %nil
  wurst.if %missing {
    wurst.call @println(%one)
  }
  wurst.return
}

// CHECK-NEXT: 7
// CHECK-NEXT: 1
wurst.func @arm_with_a_statement(%c: bool) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %seven = wurst.constant 7 : int
  %x = wurst.if %c -> int {
    wurst.call @println(%seven)
    wurst.yield %one
  } else {
    wurst.yield %two
  }
  wurst.call @println(%x)
  wurst.return
}

// CHECK-NEXT: 2
wurst.func @arm_that_leaves(%c: bool) -> int {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %x = wurst.if %c -> int {
    wurst.return %two
  } else {
    wurst.yield %one
  }
  %y = wurst.add %x, %x : int
  %z = wurst.add %y, %y : int
  wurst.return %z
}

// Leaves a 9 in the field of each id that `new` can give next.
wurst.func @churn() {
  %one = wurst.constant 1 : int
  %many = wurst.constant 300 : int
  %nine = wurst.constant 9 : int
  wurst.for %l %i = %one to %many {
    %box = wurst.new @Box
    wurst.set @Box_value[%box], %nine
    wurst.free @Box %box
    wurst.continue %l
  }
  wurst.return
}

wurst.func @look() {
  %box = wurst.get @last : object
  %value = wurst.get @Box_value[%box] : int
  wurst.call @println(%value)
  wurst.return
}

// Each of these sees the field before the store that follows `new`, so a reused id must be reset.
// CHECK-NEXT: 0
wurst.func @read_before_the_store(%one: int) {
  wurst.call @churn()
  %box = wurst.new @Box
  %old = wurst.get @Box_value[%box] : int
  wurst.set @Box_value[%box], %one
  wurst.call @println(%old)
  wurst.return
}

// CHECK-NEXT: 0
wurst.func @seen_by_a_call(%one: int) {
  wurst.call @churn()
  %box = wurst.new @Box
  wurst.set @last, %box
  wurst.call @look()
  wurst.set @Box_value[%box], %one
  wurst.return
}

// CHECK-NEXT: 0
wurst.func @store_to_another_object(%one: int) {
  wurst.call @churn()
  %other = wurst.get @last : object
  %box = wurst.new @Box
  wurst.set @Box_value[%other], %one
  wurst.set @last, %box
  wurst.call @look()
  wurst.return
}

// An id that comes from an int.
// CHECK-NEXT: 5
wurst.func @row_of_a_counted_id(%one: int) {
  %five = wurst.constant 5 : int
  %id = wurst.cast %one : object
  wurst.for %l %i = %one to %one {
    wurst.set @Box_cells[%id, %one], %five
    %x = wurst.get @Box_cells[%id, %one] : int
    wurst.call @println(%x)
    wurst.continue %l
  }
  wurst.return
}

// The row must be in scope in both arms, and after them.
// CHECK-NEXT: 3
// CHECK-NEXT: 3
wurst.func @row_in_both_arms(%box: object, %one: int, %c: bool) {
  %three = wurst.constant 3 : int
  wurst.for %l %i = %one to %one {
    wurst.continue %l
  }
  wurst.if %c {
    %x = wurst.get @Box_cells[%box, %one] : int
    wurst.call @println(%x)
  } else {
    wurst.set @Box_cells[%box, %one], %three
    %x = wurst.get @Box_cells[%box, %one] : int
    wurst.call @println(%x)
  }
  wurst.return
}

wurst.func @row_after_an_arm(%box: object, %one: int, %c: bool) {
  wurst.for %l %i = %one to %one {
    wurst.continue %l
  }
  wurst.if %c {
    wurst.set @Box_cells[%box, %one], %one
  }
  %x = wurst.get @Box_cells[%box, %one] : int
  wurst.call @println(%x)
  wurst.return
}

wurst.func @main() attributes {export} {
  %zero = wurst.constant 0.0 : real
  %one = wurst.constant 1 : int
  %true = wurst.constant true : bool
  %false = wurst.constant false : bool
  wurst.call @negated_order_of_reals(%zero)
  wurst.call @old_value_outlives_the_new(%one)
  wurst.call @first_value_outlives_the_loop(%one)
  wurst.call @copies_in_a_chain(%one)
  wurst.call @choice_of_a_nil(%true)
  wurst.call @arm_with_a_statement(%true)
  %two = wurst.call @arm_that_leaves(%true) : int
  wurst.call @println(%two)
  wurst.call @read_before_the_store(%one)
  wurst.call @seen_by_a_call(%one)
  wurst.call @store_to_another_object(%one)
  wurst.call @row_of_a_counted_id(%one)
  %box = wurst.new @Box
  wurst.call @row_in_both_arms(%box, %one, %false)
  wurst.call @row_after_an_arm(%box, %one, %false)
  wurst.return
}
