// RUN: wurst-opt %s -p wurst-use-ranges | filecheck %s

// The divisor may still be zero, so the unused division stays, and fails.
// CHECK-LABEL: @divisor_may_be_zero
// CHECK: wurst.floor_mod
// CHECK-NOT: never_fails_here
// CHECK: wurst.return
wurst.func @divisor_may_be_zero(%a: int, %b: int) {
  %zero = wurst.constant 0 : int
  %fits = wurst.ge %b, %zero
  wurst.if %fits {
    %unused = wurst.mod %a, %b : int
  }
  wurst.return
}
