// RUN: wurst-opt %s -p wurst-propagate-constants | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}

// CHECK-LABEL: @equal_in_both_arms
// CHECK: %[[SAME:.*]] = wurst.constant 100000
// CHECK: wurst.call @use(%[[SAME]])
wurst.func @equal_in_both_arms() {
  %c = wurst.call @holds() : bool
  %x = wurst.if %c -> int {
    %a = wurst.constant 100000 : int
    wurst.yield %a
  } else {
    %half = wurst.constant 50000 : int
    %b = wurst.add %half, %half : int
    wurst.yield %b
  }
  wurst.call @use(%x)
  wurst.return
}

// CHECK-LABEL: @result_of_a_for
// CHECK: %[[SEVEN:.*]] = wurst.constant 7
// CHECK: wurst.call @use(%[[SEVEN]])
wurst.func @result_of_a_for() {
  %seven = wurst.constant 7 : int
  %zero = wurst.constant 0 : int
  %n = wurst.call @ask() : int
  %x = wurst.for %l %i = %zero to %n (%v = %seven) -> int {
    %same = wurst.mul %v, %v : int
    %back = wurst.floor_div %same, %seven : int
    wurst.continue %l(%back)
  }
  wurst.call @use(%x)
  wurst.return
}

wurst.func @main() attributes {export} {
  wurst.call @equal_in_both_arms()
  wurst.call @result_of_a_for()
  wurst.return
}
