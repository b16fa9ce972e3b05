// RUN: wurst-opt %s -p wurst-join-branches | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.global @count : int

// CHECK: wurst.if %c
// CHECK-NOT: wurst.if
// CHECK: wurst.set @count
// CHECK-NOT: wurst.if
wurst.func @second_only_computes(%c: bool, %a: int) -> int {
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.set @count, %a
  %y = wurst.if %c -> int {
    %square = wurst.mul %a, %a : int
    wurst.yield %square
  } else {
    wurst.yield %a
  }
  wurst.return %y
}
