// RUN: wurst-opt %s -p wurst-loop-tail-calls,wurst-devirtualize,wurst-trim-signatures --remarks > %t 2>&1
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=QUIET < %t
// Only the method call changes, and no pass reports more than that.

// CHECK: area can only run area here
// QUIET-NOT: {{targets here|some of its|wurst.loop}}
wurst.native @use(int) attributes {effect = "writes"}
wurst.class @Box(1) methods {area = @area}
wurst.func @area(%this: object) {
  wurst.return
}
// CHECK: %two = wurst.add
wurst.func @uses_all(%n: int, %c: bool) -> int {
  %one = wurst.constant 1 : int
  %two = wurst.add %one, %one : int
  wurst.if %c {
    wurst.call @use(%two)
  }
  wurst.return %n
}
wurst.func @main(%n: int, %c: bool) -> int attributes {export} {
  %box = wurst.new @Box
  wurst.invoke @Box area(%box)
  %result = wurst.call @uses_all(%n, %c) : int
  wurst.return %result
}
