// RUN: wurst-opt %s -p wurst-shift-counters | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}

// A way out that needs the old counter works it out again.
// CHECK: wurst.for %l %at = %{{.*}} to
// CHECK-NEXT: wurst.call @use(%at)
// CHECK: %[[OWN:.*]] = wurst.sub %at, %ten
// CHECK-NEXT: wurst.call @use(%[[OWN]])
// CHECK: %[[OUTER:.*]] = wurst.sub %at, %ten
// CHECK-NEXT: wurst.call @use(%[[OUTER]])
wurst.func @ways_out(%c: bool, %d: bool) {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.block %out {
    wurst.for %l %i = %one to %ten {
      %at = wurst.add %i, %ten : int
      wurst.call @use(%at)
      wurst.if %c {
        wurst.call @use(%i)
        wurst.break %l
      }
      wurst.if %d {
        wurst.call @use(%i)
        wurst.break %out
      }
      wurst.continue %l
    }
    wurst.call @use(%one)
    wurst.break %out
  }
  wurst.return
}
