// RUN: wurst-opt %s -p wurst-shift-counters | filecheck %s

wurst.native @ask(int) -> bool

// The way out works the old counter back.
wurst.func @offset(%text: string) -> int {
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %length = wurst.length %text
  %last = wurst.sub %length, %one : int
  wurst.for %l %i = %zero to %last {
    %at = wurst.add %i, %one : int
    %found = wurst.call @ask(%at) : bool
    wurst.if %found {
      wurst.return %i
    }
    wurst.continue %l
  }
  wurst.return %length
}
// CHECK:      wurst.native @ask(int) -> bool
// CHECK-NEXT: wurst.func @offset(%text: string) -> int {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %length = wurst.length %text
// CHECK-NEXT:   wurst.for %l %at = %one to %length {
// CHECK-NEXT:     %found = wurst.call @ask(%at) : bool
// CHECK-NEXT:     wurst.if %found {
// CHECK-NEXT:       %0 = wurst.sub %at, %one : int
// CHECK-NEXT:       wurst.return %0
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %length
// CHECK-NEXT: }

wurst.func @factor() {
  %one = wurst.constant 1 : int
  %rows = wurst.constant 32 : int
  wurst.for %l %row = %one to %rows {
    %base = wurst.mul %row, %rows : int
    %found = wurst.call @ask(%base) : bool
    wurst.continue %l
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @factor() {
// CHECK-NEXT:   %rows = wurst.constant 32 : int
// CHECK-NEXT:   %0 = wurst.constant 1024 : int
// CHECK-NEXT:   wurst.for %l %base = %rows to %0 step 32 {
// CHECK-NEXT:     %found = wurst.call @ask(%base) : bool
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// `%n + 1` may wrap.
wurst.func @unknown_bound(%n: int) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %at = wurst.add %i, %one : int
    %found = wurst.call @ask(%at) : bool
    wurst.continue %l
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @unknown_bound(%n: int) {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   wurst.for %l %i = %one to %n {
// CHECK-NEXT:     %at = wurst.add %i, %one : int
// CHECK-NEXT:     %found = wurst.call @ask(%at) : bool
// CHECK-NEXT:     wurst.continue %l
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
