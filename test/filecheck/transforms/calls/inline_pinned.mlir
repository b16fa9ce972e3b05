// RUN: wurst-opt %s -p wurst-inline | filecheck %s
// A function whose last direct call is inlined stays, if it can run in another way.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @run(code)
wurst.class @Box(1) methods {area = @method}

// CHECK: wurst.func @method
// CHECK: wurst.func @exported
// CHECK: wurst.func @main
// CHECK-NOT: wurst.call @{{method|exported}}
wurst.func @method(%this: object) {
  wurst.return
}
wurst.func @exported(%n: int) attributes {export} {
  wurst.call @use(%n)
  wurst.return
}
wurst.func @main(%n: int) attributes {export} {
  %box = wurst.new @Box
  wurst.call @method(%box)
  wurst.call @exported(%n)
  wurst.return
}
