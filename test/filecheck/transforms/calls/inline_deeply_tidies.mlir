// RUN: wurst-opt %s -p 'wurst-inline-deeply{log=true}' 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix=LOG < %t
// Whichever sweep changes a function, it ends up simplified.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @keep(object) attributes {effect = "writes"}
wurst.class @Box(1)

wurst.func @doubled(%n: int) -> int {
  %twice = wurst.add %n, %n : int
  wurst.return %twice
}
wurst.func @eighth_power(%n: int) -> int {
  %a = wurst.mul %n, %n : int
  %b = wurst.mul %a, %a : int
  %c = wurst.mul %b, %b : int
  wurst.return %c
}

// CHECK-LABEL: @in_the_first_sweep
// CHECK-NEXT: wurst.constant 6
wurst.func @in_the_first_sweep() -> int attributes {export} {
  %three = wurst.constant 3 : int
  %six = wurst.call @doubled(%three) : int
  wurst.return %six
}

// CHECK-LABEL: @in_the_last_sweep
// CHECK-NOT: wurst.mul
// CHECK: wurst.constant 256
wurst.func @in_the_last_sweep() -> int, int attributes {export} {
  %two = wurst.constant 2 : int
  %a = wurst.call @eighth_power(%two) : int
  %b = wurst.call @eighth_power(%two) : int
  wurst.return %a, %b
}

// A call that stays is reported once, not by each sweep.
// LOG: caller=by_a_class_test callee=use decision=keep
// LOG-NOT: callee=use
// CHECK-LABEL: @by_a_class_test
// CHECK-NOT: wurst.if
wurst.func @by_a_class_test(%n: int) attributes {export} {
  %box = wurst.new @Box
  wurst.call @keep(%box)
  %is = wurst.instance_of @Box %box
  wurst.if %is {
    wurst.call @use(%n)
  }
  wurst.return
}
