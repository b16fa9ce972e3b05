// RUN: wurst-opt %s -p wurst-scalarize-tuples | filecheck %s

wurst.native @use(int, bool)
wurst.class @Body(1)
wurst.global @pos_x : bool
wurst.global @pos[int] : tuple<x: int, y: int> attributes {constant}
wurst.field @Body_trail of @Body[int] : tuple<at: tuple<x: int, y: int>, seen: bool>

// Storage splits under fresh names. A swap reads both scalars before it stores either.
wurst.func @swap(%i: int, %body: object) -> tuple<x: int, y: int> {
  %p = wurst.get @pos[%i] : tuple<x: int, y: int>
  %x = wurst.extract %p[0] : int
  %y = wurst.extract %p[1] : int
  %swapped = wurst.tuple %y, %x : tuple<x: int, y: int>
  wurst.set @pos[%i], %swapped
  %step = wurst.get @Body_trail[%body, %i] : tuple<at: tuple<x: int, y: int>, seen: bool>
  wurst.clear @Body_trail[%body]
  %at = wurst.extract %step[0] : tuple<x: int, y: int>
  %moved = wurst.insert %at[1], %i : tuple<x: int, y: int>
  wurst.return %moved
}
// CHECK:      wurst.native @use(int, bool)
// CHECK-NEXT: wurst.class @Body(1)
// CHECK-NEXT: wurst.global @pos_x : bool
// CHECK-NEXT: wurst.global @pos_x1[int] : int attributes {constant}
// CHECK-NEXT: wurst.global @pos_y[int] : int attributes {constant}
// CHECK-NEXT: wurst.field @Body_trail_at_x of @Body[int] : int
// CHECK-NEXT: wurst.field @Body_trail_at_y of @Body[int] : int
// CHECK-NEXT: wurst.field @Body_trail_seen of @Body[int] : bool
// CHECK-NEXT: wurst.func @swap(%i: int, %body: object) -> int, int {
// CHECK-NEXT:   %p_x = wurst.get @pos_x1[%i] : int
// CHECK-NEXT:   %p_y = wurst.get @pos_y[%i] : int
// CHECK-NEXT:   wurst.set @pos_x1[%i], %p_y
// CHECK-NEXT:   wurst.set @pos_y[%i], %p_x
// CHECK-NEXT:   %step_at_x = wurst.get @Body_trail_at_x[%body, %i] : int
// CHECK-NEXT:   %step_at_y = wurst.get @Body_trail_at_y[%body, %i] : int
// CHECK-NEXT:   %step_seen = wurst.get @Body_trail_seen[%body, %i] : bool
// CHECK-NEXT:   wurst.clear @Body_trail_at_x[%body]
// CHECK-NEXT:   wurst.clear @Body_trail_at_y[%body]
// CHECK-NEXT:   wurst.clear @Body_trail_seen[%body]
// CHECK-NEXT:   wurst.return %step_at_x, %i
// CHECK-NEXT: }

wurst.func @merge(%a: tuple<x: int, y: int>, %i: int, %body: object) -> bool {
  %cells = wurst.local : array<tuple<x: int, y: int>>
  %last = wurst.for %l %j = %i to %i (%p = %a) -> tuple<x: int, y: int> {
    wurst.store %cells[%j], %p
    %next = wurst.call @swap(%j, %body) : tuple<x: int, y: int>
    wurst.continue %l(%next)
  }
  %differs = wurst.ne %last, %a
  wurst.return %differs
}
// CHECK-NEXT: wurst.func @merge(%a_x: int, %a_y: int, %i: int, %body: object) -> bool {
// CHECK-NEXT:   %cells_x = wurst.local : array<int>
// CHECK-NEXT:   %cells_y = wurst.local : array<int>
// CHECK-NEXT:   %last_x, %last_y = wurst.for %l %j = %i to %i (%p_x = %a_x, %p_y = %a_y) -> int, int {
// CHECK-NEXT:     wurst.store %cells_x[%j], %p_x
// CHECK-NEXT:     wurst.store %cells_y[%j], %p_y
// CHECK-NEXT:     %next_x, %next_y = wurst.call @swap(%j, %body) : int, int
// CHECK-NEXT:     wurst.continue %l(%next_x, %next_y)
// CHECK-NEXT:   }
// CHECK-NEXT:   %0 = wurst.ne %last_x, %a_x
// CHECK-NEXT:   %differs = wurst.if %0 -> bool {
// CHECK-NEXT:     %1 = wurst.constant true : bool
// CHECK-NEXT:     wurst.yield %1
// CHECK-NEXT:   } else {
// CHECK-NEXT:     %2 = wurst.ne %last_y, %a_y
// CHECK-NEXT:     wurst.yield %2
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %differs
// CHECK-NEXT: }

// Scalars of two types share one erased list, and the body runs at every second one.
wurst.func @each(%pairs: varargs<tuple<n: int, on: bool>>) {
  wurst.for_varargs %l %pair in %pairs {
    %n = wurst.extract %pair[0] : int
    %on = wurst.extract %pair[1] : bool
    wurst.call @use(%n, %on)
    wurst.continue %l
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @each(%pairs: varargs<any>) {
// CHECK-NEXT:   %0 = wurst.constant 0 : int
// CHECK-NEXT:   %1 = wurst.constant null : any
// CHECK-NEXT:   %2, %3 = wurst.for_varargs %l %4 in %pairs (%5 = %0, %6 = %1) -> int, any {
// CHECK-NEXT:     %7 = wurst.constant 1 : int
// CHECK-NEXT:     %8 = wurst.lt %5, %7
// CHECK-NEXT:     wurst.if %8 {
// CHECK-NEXT:       %9 = wurst.constant 1 : int
// CHECK-NEXT:       %10 = wurst.add %5, %9 : int
// CHECK-NEXT:       wurst.continue %l(%10, %4)
// CHECK-NEXT:     }
// CHECK-NEXT:     %pair_n = wurst.ensure %6 : int
// CHECK-NEXT:     %pair_on = wurst.ensure %4 : bool
// CHECK-NEXT:     wurst.call @use(%pair_n, %pair_on)
// CHECK-NEXT:     wurst.continue %l(%0, %6)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

wurst.func @pass(%pair: tuple<n: int, on: bool>) {
  wurst.call @each(%pair)
  wurst.return
}
// CHECK-NEXT: wurst.func @pass(%pair_n: int, %pair_on: bool) {
// CHECK-NEXT:   %0 = wurst.erase %pair_n
// CHECK-NEXT:   %1 = wurst.erase %pair_on
// CHECK-NEXT:   wurst.call @each(%0, %1)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
