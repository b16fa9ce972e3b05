// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-cache-game-reads | diff %t -
wurst.native @Owner(handle) -> handle attributes {effect = "reads", depends_on = "owner"}
wurst.native @Nth(int) -> handle attributes {effect = "reads"}
wurst.native @Constant(int) -> handle attributes {effect = "pure"}
wurst.native @Numbered(int) -> handle attributes {effect = "pure", operation = "look_up"}
wurst.native @Make(handle) -> handle attributes {effect = "writes", changes = ""}
wurst.native @Give(handle) attributes {effect = "writes", changes = "owner"}
wurst.native @Show(handle) attributes {effect = "writes", changes = ""}

// The answer would never be used twice.
wurst.func @changed_each_time(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %p = wurst.call @Owner(%u) : handle
    wurst.call @Give(%p)
    wurst.continue %l
  }
  wurst.return
}

// Each iteration asks something else.
wurst.func @varying(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %p = wurst.call @Nth(%i) : handle
    wurst.call @Show(%p)
    wurst.continue %l
  }
  wurst.return
}

// It does more than ask.
wurst.func @has_an_effect(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %p = wurst.call @Make(%u) : handle
    wurst.call @Show(%p)
    wurst.continue %l
  }
  wurst.return
}

// This is what stands in for a null of an enum-like type, and seldom runs.
wurst.func @of_a_constant(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %p = wurst.call @Constant(%one) : handle
    wurst.call @Show(%p)
    wurst.continue %l
  }
  wurst.return
}

// The lowering of natives has something cheaper.
wurst.func @lowered_later(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    %p = wurst.call @Numbered(%n) : handle
    wurst.call @Show(%p)
    wurst.continue %l
  }
  wurst.return
}

// Too rare to pay for the flag.
wurst.func @rare(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    wurst.if %c {
      wurst.if %c {
        wurst.if %c {
          %p = wurst.call @Owner(%u) : handle
          wurst.call @Show(%p)
        }
      }
    }
    wurst.continue %l
  }
  wurst.return
}

// Only its own loop counts.
wurst.func @inner(%u: handle, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %one to %n {
    wurst.for %m %j = %one to %n {
      %p = wurst.call @Owner(%u) : handle
      %q = wurst.call @Nth(%j) : handle
      wurst.call @Give(%p)
      wurst.call @Show(%q)
      wurst.continue %m
    }
    wurst.continue %l
  }
  wurst.return
}
