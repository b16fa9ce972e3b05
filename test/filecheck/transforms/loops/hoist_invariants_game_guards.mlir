// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-hoist-invariants | diff %t -
// The pass must change nothing here.

wurst.native @Owner(handle) -> int attributes {effect = "reads", depends_on = "owner"}
wurst.native @Give(handle) attributes {effect = "writes", changes = "owner"}
wurst.native @Draw(handle) -> int attributes {effect = "writes", changes = ""}
wurst.native @Both(handle) -> int, int attributes {effect = "reads", depends_on = "owner"}
wurst.native @use(int) attributes {effect = "writes", changes = ""}
wurst.native @show(bool) attributes {effect = "writes", changes = ""}
wurst.class @Box(1)
wurst.global @count : int

wurst.func @loop_changes_the_answer(%u: handle) {
  wurst.loop %l {
    %p = wurst.call @Owner(%u) : int
    wurst.call @Give(%u)
    wurst.continue %l
  }
  wurst.return
}

// The loop may not run, and the handle may be null.
wurst.func @unguarded_handle(%u: handle, %a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %p = wurst.call @Owner(%u) : int
    wurst.call @use(%p)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @two_results(%u: handle, %a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %p, %q = wurst.call @Both(%u) : int, int
    wurst.call @use(%q)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @stored_comparison(%a: int, %n: int) {
  wurst.loop %l {
    %less = wurst.lt %a, %n
    wurst.call @show(%less)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @class_test_under_a_test(%c: bool, %box: object) {
  wurst.loop %l {
    wurst.if %c {
      %is = wurst.instance_of @Box %box
      wurst.call @show(%is)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @global_under_a_test(%c: bool) {
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.get @count : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}

// None of these `if`s is just a native's guard against null.
wurst.func @no_guards(%u: handle, %v: handle, %c: bool, %a: int, %n: int) {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0 : int
  %missing = wurst.eq %u, %null
  %other = wurst.eq %v, %null
  wurst.for %l %i = %a to %n {
    %x1 = wurst.if %c -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    %x2 = wurst.if %other -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    %x3 = wurst.if %missing -> int {
      wurst.call @use(%zero)
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    %x4 = wurst.if %missing -> int {
      wurst.yield %i
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    %x5 = wurst.if %missing -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %i
    }
    %x6 = wurst.if %missing -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Draw(%u) : int
      wurst.yield %p
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @guard_that_returns(%u: handle, %a: int, %n: int) -> int {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0 : int
  %missing = wurst.eq %u, %null
  wurst.for %l %i = %a to %n {
    %x = wurst.if %missing -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.return %p
    }
    wurst.continue %l
  }
  wurst.return %zero
}

wurst.func @test_of_another_handle(%u: handle, %v: handle) {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0 : int
  %other = wurst.eq %v, %null
  wurst.loop %l {
    %x = wurst.if %other -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @test_that_changes(%u: handle, %first: bool) {
  %zero = wurst.constant 0 : int
  wurst.loop %l (%c = %first) {
    %x = wurst.if %c -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    %next = wurst.not %c
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @pure_call_with_two_results(%a: int) {
  wurst.loop %l {
    %p, %q = wurst.call @Pair(%a) : int, int
    wurst.call @use(%q)
    wurst.continue %l
  }
  wurst.return
}
wurst.native @Pair(int) -> int, int attributes {effect = "pure"}
