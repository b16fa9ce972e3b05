// RUN: wurst-opt %s -t lua | filecheck %s
// Which ops are written inside their user, and which keep a local.

wurst.native @ask() -> int
wurst.native @use(int)
wurst.native @show(bool)
wurst.global @keys[int] : int

// Making a row names its key more than once, and each call must run once.
// CHECK-LABEL: function key_is_a_call(store)
// CHECK-NEXT:    local k = ask()
// CHECK-NEXT:    return (store[k] or __wurst_new_row(store, k))
// CHECK-NEXT:  end
wurst.func @key_is_a_call(%store: any) -> any {
  %k = wurst.call @ask() : int
  %row = wurst.row_create %store[%k]
  wurst.return %row
}

// CHECK-LABEL: function key_is_an_element(store)
// CHECK-NEXT:    local k = keys[ask()]
// CHECK-NEXT:    return (store[k] or __wurst_new_row(store, k))
// CHECK-NEXT:  end
wurst.func @key_is_an_element(%store: any) -> any {
  %i = wurst.call @ask() : int
  %k = wurst.get @keys[%i] : int
  %row = wurst.row_create %store[%k]
  wurst.return %row
}

// CHECK-LABEL: function only_a_test_crosses_a_construct(c, n)
// CHECK-NEXT:    local twice = (n + n)
// CHECK-NEXT:    if c then
// CHECK-NEXT:      use(n)
// CHECK-NEXT:    end
// CHECK-NEXT:    use(twice)
// CHECK-NEXT:  end
wurst.func @only_a_test_crosses_a_construct(%c: bool, %n: int) {
  %twice = wurst.add %n, %n : int
  wurst.if %c {
    wurst.call @use(%n)
  }
  wurst.call @use(%twice)
  wurst.return
}

// CHECK-LABEL: function two_results_are_no_expression(a, b, n)
// CHECK-NEXT:    if not a then
// CHECK-NEXT:      b = false
// CHECK-NEXT:      n = 1
// CHECK-NEXT:    end
// CHECK-NEXT:    return b, n
// CHECK-NEXT:  end
wurst.func @two_results_are_no_expression(%a: bool, %b: bool, %n: int) -> bool, int {
  %false = wurst.constant false : bool
  %one = wurst.constant 1 : int
  %both, %x = wurst.if %a -> bool, int {
    wurst.yield %b, %n
  } else {
    wurst.yield %false, %one
  }
  wurst.return %both, %x
}

// A returned value is no next version of its operand.
// CHECK-LABEL: function read_crosses_a_result(n)
// CHECK-NEXT:    local twice = (n + n)
// CHECK-NEXT:    use(twice)
// CHECK-NEXT:    use((n * n))
// CHECK-NEXT:    return twice
// CHECK-NEXT:  end
wurst.func @read_crosses_a_result(%n: int) -> int {
  %square = wurst.mul %n, %n : int
  %twice = wurst.add %n, %n : int
  wurst.call @use(%twice)
  wurst.call @use(%square)
  wurst.return %twice
}

// This next version is itself written at the end.
// CHECK-LABEL: function read_crosses_a_step(start)
// CHECK-NEXT:    while true do
// CHECK-NEXT:      use((start + start))
// CHECK-NEXT:      start = (start * start)
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @read_crosses_a_step(%start: int) {
  wurst.loop %l (%n = %start) {
    %twice = wurst.add %n, %n : int
    %next = wurst.mul %n, %n : int
    wurst.call @use(%twice)
    wurst.continue %l(%next)
  }
  wurst.return
}

// CHECK-LABEL: function results_keep_their_order()
// CHECK-NEXT:    return ask(), ask(), ask()
// CHECK-NEXT:  end
wurst.func @results_keep_their_order() -> int, int, int {
  %a = wurst.call @ask() : int
  %b = wurst.call @ask() : int
  %c = wurst.call @ask() : int
  wurst.return %a, %b, %c
}

// CHECK-LABEL: function one_copy_has_no_order(c, n)
// CHECK-NEXT:    if c then
// CHECK-NEXT:      n = (ask() + n)
// CHECK-NEXT:    end
// CHECK-NEXT:    use(n)
// CHECK-NEXT:  end
wurst.func @one_copy_has_no_order(%c: bool, %n: int) {
  %x = wurst.if %c -> int {
    %a = wurst.call @ask() : int
    %b = wurst.add %a, %n : int
    wurst.yield %b
  } else {
    wurst.yield %n
  }
  wurst.call @use(%x)
  wurst.return
}

// The operand of a conversion that has a local may be gone.
// CHECK-LABEL: function stored_conversion(x)
// CHECK-NEXT:    local r = (ask() + 0.0)
// CHECK-NEXT:    return (r + x), r
// CHECK-NEXT:  end
wurst.func @stored_conversion(%x: real) -> real, real {
  %n = wurst.call @ask() : int
  %r = wurst.to_real %n
  %sum = wurst.add %r, %x : real
  wurst.return %sum, %r
}

// A value from outside the loop is no next version of anything in it.
// CHECK-LABEL: function next_value_from_outside(start)
// CHECK-NEXT:    local twice = (start + start)
// CHECK-NEXT:    local n = twice
// CHECK-NEXT:    while true do
// CHECK-NEXT:      use(n)
// CHECK-NEXT:      n = twice
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @next_value_from_outside(%start: int) {
  %twice = wurst.add %start, %start : int
  wurst.loop %l (%n = %twice) {
    wurst.call @use(%n)
    wurst.continue %l(%twice)
  }
  wurst.return
}
