// RUN: wurst-opt %s -p wurst-promote-globals | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.global @xs[int] : int

// Two elements of one array may be the same one, so only one of them gets a local.
// CHECK-LABEL: @two_elements
// CHECK: wurst.get @xs[%a]
// CHECK-NOT: wurst.get @xs[%b]
// CHECK: wurst.loop
// CHECK-NEXT: wurst.get @xs[%b]
wurst.func @two_elements(%a: int, %b: int, %c: bool) {
  wurst.loop %l {
    %x = wurst.get @xs[%a] : int
    %y = wurst.get @xs[%b] : int
    %sum = wurst.add %x, %y : int
    wurst.if %c {
      wurst.set @xs[%a], %sum
    }
    wurst.continue %l
  }
  wurst.return
}
