// RUN: wurst-opt %s -p wurst-sink-operands -t lua | filecheck %s
wurst.native @use(int) attributes {effect = "writes"}
wurst.native @draw() -> int attributes {effect = "writes"}
wurst.global @g : int

// CHECK-LABEL: function guarded(
// CHECK-NEXT:    if c then
// CHECK-NEXT:      use((g + x))
// A read follows the sum that uses it.
wurst.func @guarded(%c: bool, %x: int) {
  %a = wurst.get @g : int
  %b = wurst.add %a, %x : int
  wurst.if %c {
    wurst.call @use(%b)
  }
  wurst.return
}

// CHECK-LABEL: function past_a_write(
// CHECK-NEXT:    g = x
// CHECK-NEXT:    if c then
// CHECK-NEXT:      use((x * x))
// A pure value passes anything.
wurst.func @past_a_write(%c: bool, %x: int) {
  %b = wurst.mul %x, %x : int
  wurst.set @g, %x
  wurst.if %c {
    wurst.call @use(%b)
  }
  wurst.return
}

// CHECK-LABEL: function past_a_choice(
// CHECK:         use(g)
wurst.func @past_a_choice(%c: bool, %d: bool, %x: int) -> int {
  %a = wurst.get @g : int
  %r = wurst.if %d -> int {
    %square = wurst.mul %x, %x : int
    wurst.yield %square
  } else {
    wurst.yield %x
  }
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return %r
}
