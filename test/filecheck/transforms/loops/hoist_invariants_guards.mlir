// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-hoist-invariants | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @length(string) -> int attributes {effect = "pure"}
wurst.global @filled[int] : int attributes {unset_is_nil}

// The test may be what keeps a nil from the native.
wurst.func @pure_native_under_a_test(%c: bool, %s: string) {
  wurst.loop %l {
    wurst.if %c {
      %n = wurst.call @length(%s) : int
      wurst.call @use(%n)
    }
    wurst.continue %l
  }
  wurst.return
}

// These indices are known to be in range only where the reads stand.
wurst.func @global_without_default(%c: bool, %k: int) {
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.get @filled[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @local_without_default(%c: bool, %k: int) {
  %xs = wurst.local {size = 4} : array<int>
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.load %xs[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.native @two(int) -> int, int attributes {effect = "pure"}
wurst.native @draw() -> int attributes {effect = "writes"}
wurst.native @take(code) attributes {effect = "writes"}
wurst.native @keep(handle) attributes {effect = "writes"}

wurst.native @number(handle) -> int attributes {effect = "pure"}
wurst.func @pure_native_after_a_way_out(%c: bool, %s: handle) {
  wurst.loop %l {
    wurst.if %c {
      wurst.break %l
    }
    %n = wurst.call @number(%s) : int
    wurst.call @use(%n)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @pure_native_in_a_loop_that_may_not_run(%first: int, %s: handle) {
  %last = wurst.constant 3 : int
  wurst.for %l %i = %first to %last {
    %n = wurst.call @number(%s) : int
    wurst.call @use(%n)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @pure_native_in_a_loop_that_does_not_run(%s: handle) {
  %first = wurst.constant 4 : int
  %last = wurst.constant 3 : int
  wurst.for %l %i = %first to %last {
    %n = wurst.call @number(%s) : int
    wurst.call @use(%n)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @may_fail(%a: int, %b: int) {
  wurst.loop %l {
    %q = wurst.div %a, %b : int
    wurst.continue %l
  }
  wurst.return
}

wurst.func @makes_a_new_table_each_time() {
  wurst.loop %l {
    %table = wurst.hashtable_new
    wurst.call @keep(%table)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @has_an_effect(%a: int) {
  wurst.loop %l {
    %n = wurst.call @draw() : int
    wurst.continue %l
  }
  wurst.return
}

wurst.func @two_results(%a: int) {
  wurst.loop %l {
    %x, %y = wurst.call @two(%a) : int, int
    wurst.continue %l
  }
  wurst.return
}

// A reference is a name in Lua, and costs nothing.
wurst.func @function_reference() {
  wurst.loop %l {
    %code = wurst.func_ref @function_reference
    wurst.call @take(%code)
    wurst.continue %l
  }
  wurst.return
}

// These run once at most.
wurst.func @on_the_way_out(%c: bool, %d: bool, %a: int) {
  wurst.block %outer {
    wurst.loop %l {
      wurst.if %c {
        %x = wurst.mul %a, %a : int
        wurst.call @use(%x)
        wurst.break %l
      }
      wurst.if %d {
        %x = wurst.mul %a, %a : int
        wurst.call @use(%x)
        wurst.break %outer
      }
      wurst.continue %l
    }
    wurst.break %outer
  }
  wurst.return
}

wurst.func @under_four_conditions(%c: bool, %a: int) {
  wurst.loop %l {
    wurst.if %c {
      wurst.if %c {
        wurst.if %c {
          wurst.if %c {
            %x = wurst.mul %a, %a : int
            wurst.call @use(%x)
          }
        }
      }
    }
    wurst.continue %l
  }
  wurst.return
}

// The inner loop's own turn has moved what may move.
wurst.func @under_a_test_in_an_inner_loop(%c: bool, %a: int) {
  wurst.loop %l {
    wurst.loop %inner {
      wurst.if %c {
        %x = wurst.get @filled[%a] : int
        wurst.call @use(%x)
      }
      wurst.continue %inner
    }
    wurst.continue %l
  }
  wurst.return
}
