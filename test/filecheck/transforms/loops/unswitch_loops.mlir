// RUN: wurst-opt %s -p wurst-unswitch-loops | filecheck %s

wurst.native @use(int)
wurst.global @mode : int

wurst.func @invariant(%first: int, %last: int, %mode: int) {
  wurst.for %l %i = %first to %last {
    %plain = wurst.eq %mode, %first
    wurst.if %plain {
      wurst.call @use(%i)
    } else {
      wurst.set @mode, %i
    }
    wurst.continue %l
  }
  wurst.return
}
// CHECK:      wurst.native @use(int)
// CHECK-NEXT: wurst.global @mode : int
// CHECK-NEXT: wurst.func @invariant(%first: int, %last: int, %mode: int) {
// CHECK-NEXT:   %plain = wurst.eq %mode, %first
// CHECK-NEXT:   wurst.if %plain {
// CHECK-NEXT:     wurst.for %l %i = %first to %last {
// CHECK-NEXT:       wurst.call @use(%i)
// CHECK-NEXT:       wurst.continue %l
// CHECK-NEXT:     }
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.for %l_1 %i_1 = %first to %last {
// CHECK-NEXT:       wurst.set @mode, %i_1
// CHECK-NEXT:       wurst.continue %l_1
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// The call may change the global.
wurst.func @read_each_time(%first: int, %last: int) {
  wurst.for %l %i = %first to %last {
    %mode = wurst.get @mode : int
    %plain = wurst.eq %mode, %first
    wurst.if %plain {
      wurst.call @use(%i)
    }
    wurst.continue %l
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @read_each_time(%first: int, %last: int) {
// CHECK-NEXT:   wurst.for %l %i = %first to %last {
// CHECK-NEXT:     %mode = wurst.get @mode : int
// CHECK-NEXT:     %plain = wurst.eq %mode, %first
// CHECK-NEXT:     wurst.if %plain {
// CHECK-NEXT:       wurst.call @use(%i)
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
