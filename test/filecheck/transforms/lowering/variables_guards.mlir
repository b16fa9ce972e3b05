// RUN: wurst-opt %s -t lua | filecheck %s
// Which values share a local, and which copy a declaration makes.

wurst.native @use(int)
wurst.native @show(bool)
wurst.native @ask() -> int

// CHECK-LABEL: function declaration_takes_no_arm_with_statements(c)
// CHECK-NEXT:    local x = 1
// CHECK-NEXT:    if not c then
// CHECK-NEXT:      use(1)
// CHECK-NEXT:      x = 2
// CHECK-NEXT:    end
// CHECK-NEXT:    use(x)
// CHECK-NEXT:  end
wurst.func @declaration_takes_no_arm_with_statements(%c: bool) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.call @use(%one)
    wurst.yield %two
  }
  wurst.call @use(%x)
  wurst.return
}

// CHECK-LABEL: function declaration_takes_no_arm_that_leaves(c)
// CHECK-NEXT:    local x = 1
// CHECK-NEXT:    if not c then
// CHECK-NEXT:      return
// CHECK-NEXT:    end
// CHECK-NEXT:    use(x)
// CHECK-NEXT:  end
wurst.func @declaration_takes_no_arm_that_leaves(%c: bool) {
  %one = wurst.constant 1 : int
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.return
  }
  wurst.call @use(%x)
  wurst.return
}

// CHECK-LABEL: function expression_has_no_copies(a, b)
// CHECK-NEXT:    local both = (a and b)
// CHECK-NEXT:    show(both)
// CHECK-NEXT:    show(both)
// CHECK-NEXT:  end
wurst.func @expression_has_no_copies(%a: bool, %b: bool) {
  %false = wurst.constant false : bool
  %both = wurst.if %a -> bool {
    wurst.yield %b
  } else {
    wurst.yield %false
  }
  wurst.call @show(%both)
  wurst.call @show(%both)
  wurst.return
}

// Only the counter of a `for` shares with nothing.
// CHECK-LABEL: function carried_value_is_shared(c, n)
// CHECK-NEXT:    local best = 1
// CHECK-NEXT:    for i = 1, n do
// CHECK-NEXT:      if c then
// CHECK-NEXT:        best = ask()
// CHECK-NEXT:      end
// CHECK-NEXT:      use(best)
// CHECK-NEXT:    end
// CHECK-NEXT:    return best
// CHECK-NEXT:  end
wurst.func @carried_value_is_shared(%c: bool, %n: int) -> int {
  %one = wurst.constant 1 : int
  %last = wurst.for %l %i = %one to %n (%best = %one) -> int {
    %new = wurst.if %c -> int {
      %asked = wurst.call @ask() : int
      wurst.yield %asked
    } else {
      wurst.yield %best
    }
    wurst.call @use(%new)
    wurst.continue %l(%new)
  }
  wurst.return %last
}

// CHECK-LABEL: function carried_value_is_shared_with_a_result(c, n)
// CHECK-NEXT:    local previous = 1
// CHECK-NEXT:    for i = 1, n do
// CHECK-NEXT:      if c then
// CHECK-NEXT:        previous = ask()
// CHECK-NEXT:      end
// CHECK-NEXT:      use(previous)
// CHECK-NEXT:      previous = i
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @carried_value_is_shared_with_a_result(%c: bool, %n: int) {
  %one = wurst.constant 1 : int
  %last = wurst.for %l %i = %one to %n (%previous = %one) -> int {
    %x = wurst.if %c -> int {
      %asked = wurst.call @ask() : int
      wurst.yield %asked
    } else {
      wurst.yield %previous
    }
    wurst.call @use(%x)
    wurst.continue %l(%i)
  }
  wurst.return
}

// The first result shares its local with `n`, which the other arm still reads.
// CHECK-LABEL: function declaration_sets_only_new_locals(c, n)
// CHECK-NEXT:    local y = 1
// CHECK-NEXT:    if c then
// CHECK-NEXT:      y = ask()
// CHECK-NEXT:    else
// CHECK-NEXT:      n = 1
// CHECK-NEXT:    end
// CHECK-NEXT:    return n, y
// CHECK-NEXT:  end
wurst.func @declaration_sets_only_new_locals(%c: bool, %n: int) -> int, int {
  %one = wurst.constant 1 : int
  %x, %y = wurst.if %c -> int, int {
    %asked = wurst.call @ask() : int
    wurst.yield %n, %asked
  } else {
    wurst.yield %one, %one
  }
  wurst.return %x, %y
}
