// RUN: wurst-opt %s -p wurst-hoist-save-restore | filecheck %s
// The save leaves each of these loops, but some stores must stay.

wurst.global @current : int
wurst.global @other : int
wurst.native @use(int) attributes {effect = "writes"}
wurst.func @look() {
  %now = wurst.get @current : int
  wurst.call @use(%now)
  wurst.return
}
wurst.func @change(%x: int) {
  wurst.set @current, %x
  wurst.return
}

// The second call sees either value.
// CHECK-LABEL: @restored_on_one_path
// CHECK: wurst.for
// CHECK: wurst.set @current, %i
// CHECK: wurst.if %c
// CHECK-NEXT: wurst.set @current, %saved
// CHECK: wurst.call @look
// CHECK-NEXT: wurst.set @current, %saved
wurst.func @restored_on_one_path(%x: int, %n: int, %c: bool) {
  wurst.for %l %i = %x to %n {
    %saved = wurst.get @current : int
    wurst.set @current, %i
    wurst.call @look()
    wurst.if %c {
      wurst.set @current, %saved
    }
    wurst.call @look()
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @seen_restored_now_and_then
// CHECK: wurst.for
// CHECK-NEXT: wurst.set @current, %x
// CHECK: wurst.if %c
// CHECK-NEXT: wurst.set @current, %saved
wurst.func @seen_restored_now_and_then(%x: int, %n: int, %c: bool) {
  wurst.for %l %i = %x to %n {
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.set @current, %saved
    wurst.if %c {
      wurst.call @look()
    }
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @callee_stores_too
// CHECK: wurst.for
// CHECK-NEXT: wurst.set @current, %x
wurst.func @callee_stores_too(%x: int, %n: int) {
  wurst.for %l %i = %x to %n {
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.call @change(%i)
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// The loop is left with the new value.
// CHECK-LABEL: @left_before_the_restore
// CHECK: wurst.loop
// CHECK: wurst.continue
// CHECK-NOT: wurst.set
// CHECK: wurst.return
wurst.func @left_before_the_restore(%x: int, %c: bool) {
  wurst.loop %l {
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.if %c {
      wurst.break %l
    }
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// An inner loop that leaves the global alone does not keep the group.
// CHECK-LABEL: @inner_loop_only_looks
// CHECK-NOT: wurst.set @current
// CHECK: wurst.return
wurst.func @inner_loop_only_looks(%x: int, %n: int) {
  %saved = wurst.get @current : int
  wurst.for %l %i = %x to %n {
    wurst.call @look()
    wurst.continue %l
  }
  wurst.set @current, %x
  wurst.set @current, %saved
  wurst.return
}

// Nor does a look in an `if` before its store.
// CHECK-LABEL: @looks_before_it_stores
// CHECK-NOT: wurst.set @current
// CHECK: wurst.return
wurst.func @looks_before_it_stores(%x: int, %c: bool) {
  %saved = wurst.get @current : int
  wurst.if %c {
    wurst.call @look()
    wurst.set @current, %x
  }
  wurst.set @current, %saved
  wurst.return
}

// Restores on the ways out run once, so they do not count against the gain.
// CHECK-LABEL: @many_ways_out
// CHECK: wurst.call @look
// CHECK-NOT: wurst.set
// CHECK: wurst.continue
wurst.func @many_ways_out(%x: int, %c: bool) {
  wurst.block %out {
    wurst.loop %l {
      wurst.if %c {
        wurst.break %out
      }
      wurst.if %c {
        wurst.break %out
      }
      wurst.if %c {
        wurst.break %out
      }
      %saved = wurst.get @current : int
      wurst.if %c {
        wurst.set @current, %x
        wurst.call @look()
        wurst.set @current, %saved
        wurst.continue %l
      }
      wurst.continue %l
    }
    wurst.break %out
  }
  wurst.return
}

// CHECK-LABEL: @two_values
// CHECK: wurst.for
// CHECK-NEXT: wurst.set @current, %x
// CHECK-NEXT: wurst.call @look
// CHECK-NEXT: wurst.set @current, %n
wurst.func @two_values(%x: int, %n: int) {
  wurst.for %l %i = %x to %n {
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.set @current, %n
    wurst.call @look()
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// A restore before an abort runs once at most, so the store of one value still leaves the loop.
// CHECK-LABEL: @may_abort
// CHECK: wurst.set @current, %x
// CHECK-NEXT: wurst.for
wurst.func @may_abort(%x: int, %n: int, %c: bool) {
  wurst.for %l %i = %x to %n {
    wurst.if %c {
      wurst.abort
    }
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @may_return
// CHECK: wurst.set @current, %x
// CHECK-NEXT: wurst.for
wurst.func @may_return(%x: int, %n: int, %c: bool) {
  wurst.for %l %i = %x to %n {
    wurst.if %c {
      wurst.return
    }
    %saved = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.set @current, %saved
    wurst.continue %l
  }
  wurst.return
}

// Moving one save moves the other too.
// CHECK-LABEL: @two_groups
// CHECK: wurst.for
// CHECK-NOT: wurst.get
// CHECK: wurst.continue
wurst.func @two_groups(%x: int, %n: int) {
  wurst.for %l %i = %x to %n {
    %first = wurst.get @current : int
    wurst.set @current, %i
    wurst.call @look()
    wurst.set @current, %first
    %second = wurst.get @current : int
    wurst.set @current, %x
    wurst.call @look()
    wurst.set @current, %second
    wurst.continue %l
  }
  wurst.return
}
