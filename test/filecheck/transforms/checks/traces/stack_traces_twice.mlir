// RUN: wurst-opt %s -p wurst-stack-traces > %t
// RUN: wurst-opt %s -p wurst-stack-traces,wurst-stack-traces | diff %t -
// RUN: wurst-opt %s -p wurst-stack-traces,wurst-lower-stack-traces > %t
// RUN: wurst-opt %s -p wurst-stack-traces,wurst-lower-stack-traces | wurst-opt -p wurst-lower-stack-traces | diff %t -
// RUN: wurst-opt %s -p wurst-stack-traces,wurst-lower-stack-traces | wurst-opt -p wurst-stack-traces | diff %t -
// A second run of either pass changes nothing.

wurst.class @Box(1) methods {area = @area}
wurst.func @area(%this: object) -> string attributes {method = "Box"} {
  %trace = wurst.stack_trace
  wurst.return %trace
}

wurst.func @main(%box: object) attributes {export} {
  %trace = wurst.invoke @Box area(%box) : string
  wurst.return
}
