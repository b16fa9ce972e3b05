// RUN: wurst-opt %s -p wurst-emulate-numbers,wurst-emulate-numbers | filecheck %s
// RUN: wurst-opt %s -t run | filecheck %s --check-prefix=RESULT

wurst.native @println(string)
wurst.native @I2S(int) -> string
wurst.native @SquareRoot(real) -> real

// CHECK: wurst.global @tenth : real = 0.10000000149011612
wurst.global @tenth : real = 0.1

// CHECK-LABEL: @arithmetic
// CHECK-NEXT:  %[[WIDE:.*]] = wurst.mul %i, %i : int
// CHECK-NEXT:  %[[INT:.*]] = wurst.call @__wurst_wrap(%[[WIDE]]) : int
// CHECK-NEXT:  wurst.to_real %[[INT]]
// CHECK-NEXT:  wurst.call @__wurst_round
// CHECK-NEXT:  wurst.call @SquareRoot
// CHECK-NEXT:  %[[REAL:.*]] = wurst.call @__wurst_round
// CHECK-NEXT:  wurst.return %[[INT]], %[[REAL]]
wurst.func @arithmetic(%i: int) -> int, real {
  %square = wurst.mul %i, %i : int
  %real = wurst.to_real %square
  %root = wurst.call @SquareRoot(%real) : real
  wurst.return %square, %root
}

// Moves, comparisons and calls of functions give numbers that are narrow already.
// CHECK-LABEL: @main
// CHECK-NOT:   wurst.call @__wurst
// CHECK:       wurst.return
wurst.func @main() attributes {export} {
  %big = wurst.constant 65537 : int
  %square, %root = wurst.call @arithmetic(%big) : int, real
  %text = wurst.call @I2S(%square) : string
  wurst.call @println(%text)
  %stored = wurst.get @tenth : real
  %near = wurst.constant 0.100000001 : real
  %same = wurst.eq %stored, %near
  wurst.if %same {
    %word = wurst.constant "same" : string
    wurst.call @println(%word)
  }
  wurst.return
}

// RESULT:      131073
// RESULT-NEXT: same
