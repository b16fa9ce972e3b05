// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-sink-operands | diff %t -
wurst.native @use(int) attributes {effect = "writes"}
wurst.native @draw() -> int attributes {effect = "writes"}
wurst.global @g : int

// The read would see the store.
wurst.func @written_before(%c: bool, %x: int) {
  %a = wurst.get @g : int
  wurst.set @g, %x
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return
}

// The same inside the arm.
wurst.func @written_in_the_arm(%c: bool, %x: int) {
  %a = wurst.get @g : int
  wurst.if %c {
    wurst.set @g, %x
    wurst.call @use(%a)
  }
  wurst.return
}

// It fails whichever arm runs.
wurst.func @may_fail(%c: bool, %x: int) {
  %a = wurst.div %x, %x : int
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return
}

// Its effect is needed.
wurst.func @has_an_effect(%c: bool, %x: int) {
  %a = wurst.call @draw() : int
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return
}

// The second user needs it too.
wurst.func @two_users(%c: bool, %x: int) {
  %a = wurst.get @g : int
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.call @use(%a)
  wurst.return
}

// It would run on each iteration.
wurst.func @loop(%c: bool, %x: int) {
  %a = wurst.mul %x, %x : int
  wurst.for %l %i = %x to %x {
    wurst.call @use(%a)
    wurst.continue %l
  }
  wurst.return
}

// No branch is saved.
wurst.func @same_block(%c: bool, %x: int) {
  %a = wurst.mul %x, %x : int
  wurst.set @g, %x
  wurst.call @use(%a)
  wurst.return
}

// The arm needs no code as it is.
wurst.func @handed_on(%c: bool, %x: int) {
  %a = wurst.mul %x, %x : int
  %r = wurst.if %c -> int {
    wurst.yield %a
  } else {
    wurst.yield %x
  }
  wurst.call @use(%r)
  wurst.return
}

// Constants stay at the top.
wurst.func @constant(%c: bool, %x: int) {
  %a = wurst.constant 1 : int
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return
}

// Its operands would live too long.
wurst.func @far(%c: bool, %x: int) {
  %a = wurst.mul %x, %x : int
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.set @g, %x
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.return
}
