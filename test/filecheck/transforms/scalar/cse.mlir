// RUN: wurst-opt %s -p wurst-cse | filecheck %s
// RUN: wurst-opt %s -p wurst-cse -t run | filecheck %s --check-prefix=RUNS
// RUNS: 24
// RUNS-NEXT: 12

wurst.native @println(int)
wurst.global @g : int

// CHECK-LABEL: @shared(
// CHECK-NEXT:    %a = wurst.mul %x, %y
// CHECK-NEXT:    wurst.add %a, %a
wurst.func @shared(%x: int, %y: int) -> int {
  %a = wurst.mul %x, %y : int
  %b = wurst.mul %y, %x : int
  %sum = wurst.add %a, %b : int
  wurst.return %sum
}

// A value of one arm is not in scope after it, a subtraction does not commute, a read is not pure,
// and a comparison is cheaper to repeat.
// CHECK-LABEL: @kept(
// CHECK:         wurst.lt
// CHECK:           wurst.mul
// CHECK:         wurst.lt
// CHECK:           wurst.sub %x, %y
// CHECK:           wurst.sub %y, %x
// CHECK:         wurst.mul
wurst.func @kept(%x: int, %y: int) -> int {
  %less = wurst.lt %x, %y
  wurst.if %less {
    %a = wurst.mul %x, %y : int
    wurst.set @g, %a
  }
  %again = wurst.lt %x, %y
  wurst.if %again {
    %c = wurst.sub %x, %y : int
    wurst.set @g, %c
    %d = wurst.sub %y, %x : int
    wurst.set @g, %d
  }
  %b = wurst.mul %x, %y : int
  wurst.return %b
}

wurst.func @main() attributes {export} {
  %three = wurst.constant 3 : int
  %four = wurst.constant 4 : int
  %a = wurst.call @shared(%three, %four) : int
  wurst.call @println(%a)
  %b = wurst.call @kept(%three, %four) : int
  wurst.call @println(%b)
  wurst.return
}
