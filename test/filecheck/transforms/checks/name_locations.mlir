// RUN: wurst-opt %s -p wurst-name-locations,wurst-name-locations --print-debuginfo | filecheck %s

// A position gains the name that the source gives its function, and only once.
// CHECK-LABEL: wurst.func @Ball_bounce
// CHECK-NEXT:    wurst.call @wrapper() loc("Ball.bounce"("Ball.wurst":2:3))
// An inlined one stays as it is.
// CHECK-NEXT:    wurst.return loc(callsite("Ball.wurst":9:3 at "Ball.wurst":3:3))
wurst.func @Ball_bounce() attributes {source_name = "Ball.bounce"} {
  wurst.call @wrapper() loc("Ball.wurst":2:3)
  wurst.return loc(callsite("Ball.wurst":9:3 at "Ball.wurst":3:3))
}

// Generated code has no place of its own.
// CHECK-LABEL: wurst.func @wrapper
// CHECK-NEXT:    wurst.return loc(unknown)
wurst.func @wrapper() attributes {generated} {
  wurst.return loc("Ball.wurst":5:3)
}
