// RUN: wurst-opt %s -p wurst-hoist-invariants | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}

// CHECK-LABEL: @local_with_default
// CHECK: wurst.load
// CHECK: wurst.loop
wurst.func @local_with_default(%c: bool, %k: int) {
  %xs = wurst.local : array<int>
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.load %xs[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}
