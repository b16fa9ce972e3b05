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

// The first arm for a constant wins, and an arm for another variable ends the search.
// CHECK-NEXT: {{^}}1{{$}}
// CHECK-NEXT: {{^}}9{{$}}
wurst.func @repeated_case(%n: int) {
  %c1 = wurst.constant 1 : int
  %c2 = wurst.constant 2 : int
  %c3 = wurst.constant 3 : int
  %c4 = wurst.constant 4 : int
  %c5 = wurst.constant 5 : int
  %c6 = wurst.constant 6 : int
  %c7 = wurst.constant 7 : int
  %c8 = wurst.constant 8 : int
  %c9 = wurst.constant 9 : int
  wurst.block %b {
    %t1 = wurst.eq %n, %c1
    wurst.if %t1 {
      wurst.call @println(%c1)
      wurst.break %b
    }
    %t2 = wurst.eq %n, %c2
    wurst.if %t2 {
      wurst.call @println(%c2)
      wurst.break %b
    }
    %t3 = wurst.eq %n, %c3
    wurst.if %t3 {
      wurst.call @println(%c3)
      wurst.break %b
    }
    %t4 = wurst.eq %n, %c4
    wurst.if %t4 {
      wurst.call @println(%c4)
      wurst.break %b
    }
    %t5 = wurst.eq %n, %c5
    wurst.if %t5 {
      wurst.call @println(%c5)
      wurst.break %b
    }
    %t6 = wurst.eq %n, %c6
    wurst.if %t6 {
      wurst.call @println(%c6)
      wurst.break %b
    }
    %t7 = wurst.eq %n, %c7
    wurst.if %t7 {
      wurst.call @println(%c7)
      wurst.break %b
    }
    %t8 = wurst.eq %n, %c8
    wurst.if %t8 {
      wurst.call @println(%c8)
      wurst.break %b
    }
    %t9 = wurst.eq %n, %c1
    wurst.if %t9 {
      wurst.call @println(%c9)
      wurst.break %b
    }
    wurst.break %b
  }
  wurst.return
}

wurst.func @case_of_another_variable(%n: int, %m: int) {
  %c1 = wurst.constant 1 : int
  %c2 = wurst.constant 2 : int
  %c3 = wurst.constant 3 : int
  %c4 = wurst.constant 4 : int
  %c5 = wurst.constant 5 : int
  %c6 = wurst.constant 6 : int
  %c7 = wurst.constant 7 : int
  %c8 = wurst.constant 8 : int
  %c9 = wurst.constant 9 : int
  wurst.block %b {
    %t1 = wurst.eq %n, %c1
    wurst.if %t1 {
      wurst.call @println(%c1)
      wurst.break %b
    }
    %t2 = wurst.eq %n, %c2
    wurst.if %t2 {
      wurst.call @println(%c2)
      wurst.break %b
    }
    %t3 = wurst.eq %n, %c3
    wurst.if %t3 {
      wurst.call @println(%c3)
      wurst.break %b
    }
    %t4 = wurst.eq %n, %c4
    wurst.if %t4 {
      wurst.call @println(%c4)
      wurst.break %b
    }
    %t5 = wurst.eq %n, %c5
    wurst.if %t5 {
      wurst.call @println(%c5)
      wurst.break %b
    }
    %t6 = wurst.eq %n, %c6
    wurst.if %t6 {
      wurst.call @println(%c6)
      wurst.break %b
    }
    %t7 = wurst.eq %n, %c7
    wurst.if %t7 {
      wurst.call @println(%c7)
      wurst.break %b
    }
    %t8 = wurst.eq %n, %c8
    wurst.if %t8 {
      wurst.call @println(%c8)
      wurst.break %b
    }
    %t9 = wurst.eq %m, %c9
    wurst.if %t9 {
      wurst.call @println(%c9)
      wurst.break %b
    }
    wurst.break %b
  }
  wurst.return
}

wurst.func @main() attributes {export} {
  %true = wurst.constant true : bool
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %nine = wurst.constant 9 : int
  wurst.call @read_before_a_store()
  wurst.call @read_before_a_call()
  wurst.call @two_calls()
  wurst.call @call_before_a_read()
  wurst.call @carried_values()
  wurst.call @choice_of_bools(%true, %one)
  wurst.call @repeated_case(%one)
  wurst.call @case_of_another_variable(%zero, %nine)
  wurst.return
}
