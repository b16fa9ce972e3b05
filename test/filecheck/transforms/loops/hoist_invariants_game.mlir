// RUN: wurst-opt %s -p wurst-hoist-invariants -t lua | filecheck %s
wurst.native @X(handle) -> real attributes {effect = "reads", depends_on = "position"}
wurst.native @Cos(real) -> real attributes {effect = "pure"}
wurst.native @Show(real) attributes {effect = "writes", changes = ""}
wurst.native @Move(real) attributes {effect = "writes", changes = "position"}
wurst.global @heading : real

// CHECK-LABEL: function hoisted(
// CHECK:         Cos(heading)
// CHECK:         X(u)
// CHECK:         for i = n, m do
// CHECK-NOT:     X(
// CHECK-LABEL: function moved(
// CHECK-NEXT:    for i = n, m do
wurst.func @hoisted(%u: handle, %n: int, %m: int) {
  wurst.for %l %i = %n to %m {
    %null = wurst.constant null : handle
    %zero = wurst.constant 0.0 : real
    wurst.call @Show(%zero)
    %heading = wurst.get @heading : real
    %cos = wurst.call @Cos(%heading) : real
    wurst.call @Show(%cos)
    %none = wurst.eq %u, %null
    %x = wurst.if %none -> real {
      wurst.yield %zero
    } else {
      %asked = wurst.call @X(%u) : real
      wurst.yield %asked
    }
    wurst.call @Show(%x)
    wurst.continue %l
  }
  wurst.return
}
wurst.func @moved(%u: handle, %n: int, %m: int) {
  wurst.for %l %i = %n to %m {
    %null = wurst.constant null : handle
    %zero = wurst.constant 0.0 : real
    %none = wurst.eq %u, %null
    %x = wurst.if %none -> real {
      wurst.yield %zero
    } else {
      %asked = wurst.call @X(%u) : real
      wurst.yield %asked
    }
    wurst.call @Move(%x)
    wurst.continue %l
  }
  wurst.return
}
