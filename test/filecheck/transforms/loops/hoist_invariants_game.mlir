// RUN: wurst-opt %s -p wurst-hoist-invariants | filecheck %s

wurst.native @Owner(handle) -> int attributes {effect = "reads", depends_on = "owner"}
wurst.native @use(int) attributes {effect = "writes", changes = ""}
wurst.global @cells[int] : int
wurst.global @count : int

// CHECK-LABEL: @surely_runs
// CHECK: wurst.call @Owner
// CHECK-NEXT: wurst.loop
wurst.func @surely_runs(%u: handle) {
  wurst.loop %l {
    %p = wurst.call @Owner(%u) : int
    wurst.call @use(%p)
    wurst.continue %l
  }
  wurst.return
}

// With its guard it is safe, even if the loop does not run. The guard's test comes along.
// CHECK-LABEL: @guarded
// CHECK: wurst.eq %u,
// CHECK: wurst.call @Owner
// CHECK: wurst.for
// CHECK-NOT: @Owner
// CHECK: wurst.return
wurst.func @guarded(%u: handle, %a: int, %n: int) {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0 : int
  wurst.for %l %i = %a to %n {
    %missing = wurst.eq %u, %null
    %x = wurst.if %missing -> int {
      wurst.yield %zero
    } else {
      %p = wurst.call @Owner(%u) : int
      wurst.yield %p
    }
    wurst.call @use(%x)
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @reads_of_storage
// CHECK: wurst.get @count
// CHECK: wurst.get @cells
// CHECK: wurst.for
wurst.func @reads_of_storage(%c: bool, %a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.get @count : int
    wurst.call @use(%x)
    wurst.if %c {
      %y = wurst.get @cells[%a] : int
      wurst.call @use(%y)
    }
    wurst.continue %l
  }
  wurst.return
}
