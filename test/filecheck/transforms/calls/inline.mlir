// RUN: wurst-opt %s -p wurst-inline | filecheck %s
// RUN: wurst-opt %s -p wurst-inline --print-debuginfo | filecheck %s --check-prefix=LOCATIONS
// RUN: wurst-opt %s -p wurst-inline{log=true} 2>&1 >%t | filecheck %s --check-prefix=LOG
// RUN: wurst-opt %s -p wurst-inline -t run | filecheck %s --check-prefix=RUNS

wurst.native @println(int)
wurst.global @cells[int] : int

// CHECK-NOT: @find
wurst.func @find(%wanted: int, %last: int) -> int attributes {inline} {
  %zero = wurst.constant 0 : int
  wurst.for %scan %i = %zero to %last {
    %cell = wurst.get @cells[%i] : int loc("find.wurst":3:7)
    %same = wurst.eq %cell, %wanted
    wurst.if %same {
      wurst.return %i
    }
    wurst.continue %scan
  }
  %none = wurst.constant -1 : int
  wurst.return %none
}

// An early return becomes a break, and a parameter becomes its argument.
// CHECK-LABEL: @search(
// CHECK:         wurst.block %[[DONE:.*]] -> int {
// CHECK:           wurst.eq %cell, %x
// CHECK:             wurst.break %[[DONE]](%i)
// CHECK-NOT:     wurst.call @find
// LOCATIONS: wurst.get @cells{{.*}} loc(callsite("find.wurst":3:7 at "search.wurst":9:2))
// LOG-DAG: [INLINER] caller=search callee=find decision=inline
// LOG-DAG: [INLINER] caller=search callee=println decision=keep reason=native
wurst.func @search(%x: int, %n: int) attributes {noinline} {
  %at = wurst.call @find(%x, %n) : int loc("search.wurst":9:2)
  wurst.call @println(%at)
  wurst.return
}

// A cycle is cut: one of the two ends up calling itself.
// CHECK-LABEL: wurst.func @odd(
// CHECK-NOT:     wurst.call @even
// CHECK:         wurst.call @odd
// LOG-DAG: [INLINER] caller=even callee=odd decision=keep reason=recursive
// LOG-DAG: [INLINER] caller=odd callee=even decision=inline
wurst.func @even(%n: int) -> int {
  %one = wurst.constant 1 : int
  %done = wurst.lt %n, %one
  wurst.if %done {
    wurst.return %one
  }
  %less = wurst.sub %n, %one : int
  %answer = wurst.call @odd(%less) : int
  wurst.return %answer
}
wurst.func @odd(%n: int) -> int {
  %one = wurst.constant 1 : int
  %less = wurst.sub %n, %one : int
  %answer = wurst.call @even(%less) : int
  %more = wurst.add %answer, %one : int
  wurst.return %more
}

// LOG-DAG: [INLINER] caller=main callee=ignore decision=keep reason=not_in_inlinable_set
wurst.func @ignore(%xs: varargs<int>) {
  wurst.return
}

// A function that the game calls keeps its body, though it has one call, and so does a protected one.
// CHECK-LABEL: @config(
// CHECK:         wurst.call @println
// CHECK-LABEL: @stop(
// CHECK-NEXT:    wurst.abort
wurst.func @config() attributes {export} {
  %seven = wurst.constant 7 : int
  wurst.call @println(%seven)
  wurst.return
}
wurst.func @stop() {
  wurst.abort
}

// CHECK-LABEL: @main(
// CHECK:         wurst.protected_call @stop()
// CHECK-NOT:     wurst.call @config
// RUNS:      7
// RUNS-NEXT: 2
// RUNS-NEXT: -1
// RUNS-NEXT: 3
// RUNS-NEXT: 7
wurst.func @main() attributes {export} {
  %two = wurst.constant 2 : int
  %four = wurst.constant 4 : int
  wurst.set @cells[%two], %four
  wurst.call @search(%four, %four)
  wurst.call @search(%two, %four)
  %halves = wurst.call @even(%four) : int
  wurst.call @println(%halves)
  wurst.call @ignore(%two, %four)
  wurst.protected_call @stop()
  wurst.call @config()
  wurst.return
}
