// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-remove-receiver-checks | diff %t -
// The pass must change nothing here.

wurst.native @__wurst_report_receiver()
wurst.native @show(bool) attributes {effect = "writes"}
wurst.class @Box(1)
wurst.class @Other(2)
wurst.func @release(%box: object) {
  wurst.free @Box %box
  wurst.return
}

wurst.func @after_a_free(%other: object) {
  %box = wurst.new @Box
  wurst.free @Box %other
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}

wurst.func @after_a_call_that_frees(%other: object) {
  %box = wurst.new @Box
  wurst.call @release(%other)
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}

wurst.func @in_a_loop_that_frees(%other: object) {
  %box = wurst.new @Box
  wurst.loop %l {
    %live = wurst.is_live @Box %box
    wurst.call @show(%live)
    wurst.free @Box %other
    wurst.continue %l
  }
  wurst.return
}

wurst.func @after_an_arm_that_frees(%c: bool, %other: object) {
  %box = wurst.new @Box
  wurst.if %c {
    wurst.free @Box %other
  }
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}

wurst.func @as_another_family() {
  %box = wurst.new @Box
  %live = wurst.is_live @Other %box
  wurst.call @show(%live)
  wurst.return
}

wurst.func @only_known_not_null(%box: object) {
  %null = wurst.constant null : object
  %present = wurst.ne %box, %null
  wurst.if %present {
    %live = wurst.is_live @Box %box
    wurst.call @show(%live)
  }
  wurst.return
}

wurst.func @where_it_is_not_live(%box: object) {
  %first = wurst.is_live @Box %box
  wurst.if %first {
    wurst.return
  }
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}

wurst.func @test_from_before_a_free(%box: object, %other: object) {
  %first = wurst.is_live @Box %box
  wurst.free @Box %other
  wurst.if %first {
    %live = wurst.is_live @Box %box
    wurst.call @show(%live)
  }
  wurst.return
}

wurst.func @known_in_one_arm(%c: bool, %box: object) {
  wurst.if %c {
    %first = wurst.is_live @Box %box
    %dead = wurst.not %first
    wurst.if %dead {
      wurst.abort
    }
  }
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}

// The loop may not run at all.
wurst.func @known_at_a_break(%box: object, %a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %first = wurst.is_live @Box %box
    wurst.if %first {
      wurst.break %l
    }
    wurst.continue %l
  }
  %live = wurst.is_live @Box %box
  wurst.call @show(%live)
  wurst.return
}
