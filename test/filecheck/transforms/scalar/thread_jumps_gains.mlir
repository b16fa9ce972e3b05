// RUN: wurst-opt %s -p wurst-thread-jumps --remarks --verify-diagnostics
// Each of these looks like a case that is left alone, and is not one.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @other(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}

wurst.func @no_arm_is_a_constant(%c: bool, %d: bool, %a: int) {
  %x = wurst.if %c -> bool {
    %e = wurst.call @holds() : bool
    wurst.yield %e
  } else {
    wurst.yield %d
  }
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %x {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @two_results(%c: bool, %d: bool, %a: int, %b: int) {
  %false = wurst.constant false : bool
  %x, %y = wurst.if %c -> bool, int {
    wurst.yield %d, %a
  } else {
    wurst.yield %false, %b
  }
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %x {
    wurst.call @use(%y)
  }
  wurst.return
}

wurst.func @operand_is_used_twice(%c: bool, %a: int) {
  %false = wurst.constant false : bool
  %x = wurst.if %c -> bool {
    %n = wurst.call @ask() : int
    %square = wurst.mul %n, %n : int
    %less = wurst.lt %square, %a
    wurst.yield %less
  } else {
    wurst.yield %false
  }
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %x {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @operand_needs_a_branch(%c: bool, %d: bool, %a: int, %b: int) {
  %false = wurst.constant false : bool
  %x = wurst.if %c -> bool {
    %n = wurst.if %d -> int {
      wurst.yield %a
    } else {
      wurst.yield %b
    }
    %less = wurst.lt %n, %a
    wurst.yield %less
  } else {
    wurst.yield %false
  }
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %x {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @one_exit_decides_a_bool_that_is_kept(%c: bool, %d: bool, %a: int) {
  %false = wurst.constant false : bool
  %x = wurst.if %c -> bool {
    wurst.call @use(%a)
    wurst.yield %d
  } else {
    wurst.yield %false
  }
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %x {
    wurst.call @use(%a)
  }
  wurst.call @show(%x)
  wurst.return
}

wurst.func @one_exit_of_a_block_decides(%c: bool, %a: int) {
  %one = wurst.constant 1 : int
  %x = wurst.block %b -> int {
    wurst.if %c {
      wurst.break %b(%one)
    }
    %n = wurst.call @ask() : int
    wurst.break %b(%n)
  }
  %is_one = wurst.eq %x, %one
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %is_one {
    wurst.call @use(%a)
  } else {
    wurst.call @other(%a)
  }
  wurst.return
}

wurst.func @only_one_exit_can_reach_the_arm(%c: bool, %a: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %x = wurst.if %c -> int {
    wurst.yield %two
  } else {
    %n = wurst.call @ask() : int
    wurst.yield %n
  }
  %is_one = wurst.eq %x, %one
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %is_one {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @every_exit_decides(%c: bool, %d: bool, %a: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %three = wurst.constant 3 : int
  %x = wurst.if %c -> int {
    %y = wurst.if %d -> int {
      wurst.yield %two
    } else {
      wurst.yield %three
    }
    // expected-remark @below {{goes straight to its arm}}
    wurst.yield %y
  } else {
    wurst.yield %one
  }
  %is_one = wurst.eq %x, %one
  // expected-remark @below {{goes straight to its arm}}
  wurst.if %is_one {
    wurst.call @use(%a)
  } else {
    wurst.call @other(%a)
  }
  wurst.return
}
