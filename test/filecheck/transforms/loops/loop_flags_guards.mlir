// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-thread-jumps | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> bool attributes {effect = "writes"}
wurst.global @count : int

wurst.func @flag_may_be_set_at_the_start(%first: bool) {
  wurst.loop %l (%found = %first) {
    wurst.if %found {
      wurst.break %l
    }
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return
}

wurst.func @way_out_may_go_round(%c: bool) {
  %false = wurst.constant false : bool
  wurst.loop %l (%found = %false) {
    wurst.if %found {
      wurst.if %c {
        wurst.continue %l(%c)
      }
      wurst.break %l
    }
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return
}

wurst.func @first_test_is_no_way_out(%x: int) {
  %false = wurst.constant false : bool
  wurst.loop %l (%found = %false) {
    wurst.if %found {
      wurst.call @use(%x)
    }
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return
}

// The way out reads what this iteration computed.
wurst.func @way_out_uses_a_read_above_it() -> int {
  %false = wurst.constant false : bool
  %seen = wurst.loop %l (%found = %false) -> int {
    %n = wurst.get @count : int
    wurst.if %found {
      wurst.break %l(%n)
    }
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return %seen
}

wurst.func @effect_above_the_test(%x: int) {
  %false = wurst.constant false : bool
  wurst.loop %l (%found = %false) {
    wurst.call @use(%x)
    wurst.if %found {
      wurst.break %l
    }
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return
}

wurst.func @bool_that_ends_nothing(%c: bool) {
  %false = wurst.constant false : bool
  wurst.loop %l (%seen = %false) {
    wurst.if %c {
      wurst.break %l
    }
    wurst.call @show(%seen)
    %now = wurst.call @ask() : bool
    wurst.continue %l(%now)
  }
  wurst.return
}
wurst.native @show(bool) attributes {effect = "writes"}
