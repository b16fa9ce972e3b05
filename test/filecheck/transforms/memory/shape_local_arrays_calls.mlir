// RUN: wurst-opt %s -p wurst-shape-local-arrays | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @fire()

// The native may run this function again, so the two runs cannot share an array.
// CHECK-LABEL: @native_that_runs_code
// CHECK: wurst.local
wurst.func @native_that_runs_code(%a: int) -> int {
  %one = wurst.constant 1 : int
  %xs = wurst.local : array<int>
  wurst.store %xs[%one], %a
  wurst.call @fire()
  %x = wurst.load %xs[%one] : int
  wurst.return %x
}

// CHECK-LABEL: @native_that_runs_none
// CHECK-NOT: wurst.local
// CHECK: wurst.return
wurst.func @native_that_runs_none(%a: int) -> int {
  %one = wurst.constant 1 : int
  %xs = wurst.local : array<int>
  wurst.store %xs[%one], %a
  wurst.call @use(%a)
  %x = wurst.load %xs[%one] : int
  wurst.return %x
}
