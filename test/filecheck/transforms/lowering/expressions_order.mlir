// RUN: wurst-opt %s -t run | filecheck %s
// No op moves into the expression of its user across something that it must stay ahead of.

wurst.native @println(int)
wurst.global @count : int
wurst.global @cells[int] : int
wurst.class @Box(1)
wurst.field @Box_cells of @Box[int] : int
wurst.func @bump() -> int {
  %one = wurst.constant 1 : int
  %old = wurst.get @count : int
  %new = wurst.add %old, %one : int
  wurst.set @count, %new
  wurst.return %new
}

// CHECK: {{^}}0{{$}}
wurst.func @read_before_a_store() {
  %five = wurst.constant 5 : int
  %old = wurst.get @count : int
  wurst.set @count, %five
  wurst.call @println(%old)
  wurst.return
}

// CHECK-NEXT: {{^}}1{{$}}
wurst.func @read_before_a_call() {
  %old = wurst.get @count : int
  %new = wurst.call @bump() : int
  %gain = wurst.sub %new, %old : int
  wurst.call @println(%gain)
  wurst.return
}

// CHECK-NEXT: {{^}}1{{$}}
wurst.func @two_calls() {
  %a = wurst.call @bump() : int
  %b = wurst.call @bump() : int
  %gain = wurst.sub %b, %a : int
  wurst.call @println(%gain)
  wurst.return
}

// CHECK-NEXT: {{^}}0{{$}}
wurst.func @call_before_a_read() {
  %a = wurst.call @bump() : int
  %b = wurst.get @count : int
  %gain = wurst.sub %b, %a : int
  wurst.call @println(%gain)
  wurst.return
}

// Carried values are not set in their order.
// CHECK-NEXT: {{^}}1{{$}}
wurst.func @carried_values() {
  %a = wurst.call @bump() : int
  %b = wurst.call @bump() : int
  wurst.loop %l (%x = %a, %y = %b) {
    %gain = wurst.sub %y, %x : int
    wurst.call @println(%gain)
    wurst.break %l
  }
  wurst.return
}

// `c and a or b` gives `b` for a false `a`.
// CHECK-NEXT: {{^}}0{{$}}
wurst.func @choice_of_bools(%c: bool, %n: int) {
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %x = wurst.if %c -> bool {
    %less = wurst.lt %n, %n
    wurst.yield %less
  } else {
    %same = wurst.le %n, %n
    wurst.yield %same
  }
  %shown = wurst.if %x -> int {
    wurst.yield %one
  } else {
    wurst.yield %zero
  }
  wurst.call @println(%shown)
  wurst.return
}

wurst.func @main() attributes {export} {
  %true = wurst.constant true : bool
  %one = wurst.constant 1 : int
  wurst.call @read_before_a_store()
  wurst.call @read_before_a_call()
  wurst.call @two_calls()
  wurst.call @call_before_a_read()
  wurst.call @carried_values()
  wurst.call @choice_of_bools(%true, %one)
  wurst.return
}
