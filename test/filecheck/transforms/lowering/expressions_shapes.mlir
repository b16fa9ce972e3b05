// RUN: wurst-opt %s -t lua | filecheck %s
// Where Lua would evaluate the operands in another order than the IR, a call gets a local of its own.

wurst.native @ask() -> int attributes {effect = "writes"}
wurst.native @use(int) attributes {effect = "writes"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.class @Box(1)
wurst.field @Box_cells of @Box[int] : int
wurst.global @cells[int] : int

// CHECK-LABEL: function member_array(
// CHECK-NEXT: local k = ask()
wurst.func @member_array(%box: object) -> int {
  %k = wurst.call @ask() : int
  %x = wurst.get @Box_cells[%box, %k] : int
  wurst.return %x
}

// CHECK-LABEL: function plain_array(
// CHECK-NEXT: return cells[ask()]
wurst.func @plain_array() -> int {
  %k = wurst.call @ask() : int
  %x = wurst.get @cells[%k] : int
  wurst.return %x
}

// CHECK-LABEL: function row(
// CHECK-NEXT: local k = ask()
wurst.func @row(%store: any) -> any {
  %k = wurst.call @ask() : int
  %row = wurst.row %store[%k]
  wurst.return %row
}

// CHECK-LABEL: function two_results(
// CHECK-NEXT: return ask(), {{\(?}}ask()
wurst.func @two_results() -> int, int {
  %a = wurst.call @ask() : int
  %b = wurst.call @ask() : int
  wurst.return %a, %b
}

// CHECK-LABEL: function one_copy(
// CHECK-NOT: local a
// CHECK: = ask()
wurst.func @one_copy(%c: bool, %n: int) {
  %x = wurst.if %c -> int {
    wurst.call @use(%n)
    %a = wurst.call @ask() : int
    wurst.yield %a
  } else {
    wurst.yield %n
  }
  wurst.call @use(%x)
  wurst.call @use(%x)
  wurst.return
}

// CHECK-LABEL: function bound(
// CHECK-NEXT: for i = n, ask() do
wurst.func @bound(%n: int) {
  %last = wurst.call @ask() : int
  wurst.for %l %i = %n to %last {
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}

// Only a pure comparison sinks past a call to its test.
// CHECK-LABEL: function bool_read(
// CHECK-NEXT: local seen = flag
wurst.func @bool_read(%n: int) {
  %seen = wurst.get @flag : bool
  wurst.call @use(%n)
  wurst.call @show(%seen)
  wurst.return
}
wurst.global @flag : bool

// CHECK-LABEL: function arms_that_give_variables(
// CHECK-NOT: and
// CHECK: return
wurst.func @arms_that_give_variables(%c: bool, %n: int) -> int {
  %one = wurst.constant 1 : int
  %x = wurst.if %c -> int {
    wurst.yield %n
  } else {
    wurst.yield %one
  }
  %y = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.yield %n
  }
  %sum = wurst.add %x, %y : int
  wurst.return %sum
}

// CHECK-LABEL: function negations(
// CHECK-NEXT: if (a >= b) then
// CHECK: if (x ~= y) then
// CHECK: if not (x < y) then
wurst.func @negations(%a: int, %b: int, %x: real, %y: real) {
  %p = wurst.lt %a, %b
  wurst.if %p {
    wurst.yield
  } else {
    wurst.call @use(%a)
  }
  %q = wurst.eq %x, %y
  wurst.if %q {
    wurst.yield
  } else {
    wurst.call @use(%a)
  }
  %r = wurst.lt %x, %y
  wurst.if %r {
    wurst.yield
  } else {
    wurst.call @use(%a)
  }
  wurst.return
}
