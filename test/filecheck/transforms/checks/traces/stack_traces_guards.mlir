// RUN: wurst-opt %s -p wurst-stack-traces,wurst-stack-traces | filecheck %s

wurst.class @Box(1) methods {area = @area, plain = @plain}
wurst.func @area(%this: object) attributes {method = "Box"} {
  wurst.return
}
wurst.func @plain(%this: object) {
  wurst.return
}

// Only a method's receiver is checked, and only once.
// CHECK-LABEL: @main
// CHECK-NOT: wurst.is_live
// CHECK: wurst.invoke @Box plain
// CHECK: wurst.is_live
// CHECK-NOT: wurst.is_live
// CHECK: wurst.invoke @Box area
wurst.func @main(%a: object, %b: object) attributes {export} {
  %box = wurst.new @Box
  wurst.invoke @Box plain(%a)
  wurst.invoke @Box area(%b)
  wurst.return
}
