// RUN: wurst-opt %s -t run | filecheck %s --match-full-lines
// Each function prints something else if an op is dropped or moved where it must not be.

wurst.native @println(int)
wurst.global @count : int
wurst.func @bump() -> int {
  %one = wurst.constant 1 : int
  %old = wurst.get @count : int
  %new = wurst.add %old, %one : int
  wurst.set @count, %new
  wurst.return %new
}

// CHECK: 1
wurst.func @call_stays_out_of_the_arm(%c: bool) attributes {heat = 64} {
  %x = wurst.call @bump() : int
  wurst.if %c {
    wurst.call @println(%x)
  }
  %now = wurst.get @count : int
  wurst.call @println(%now)
  wurst.return
}

// CHECK-NEXT: 1
wurst.func @read_stays_ahead_of_a_store(%c: bool) attributes {heat = 64} {
  %five = wurst.constant 5 : int
  %x = wurst.get @count : int
  wurst.set @count, %five
  wurst.if %c {
    wurst.call @println(%x)
  }
  wurst.return
}

// CHECK-NEXT: 5
// CHECK-NEXT: 5
wurst.func @read_stays_out_of_a_loop() attributes {heat = 64} {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %x = wurst.get @count : int
  wurst.for %l %i = %one to %two {
    wurst.call @println(%x)
    wurst.set @count, %i
    wurst.continue %l
  }
  wurst.return
}

// CHECK-NEXT: 0
wurst.func @nil_gets_its_default(%h: handle) {
  %erased = wurst.erase %h
  %x = wurst.ensure %erased : int
  wurst.call @println(%x)
  wurst.return
}

// CHECK-NEXT: 1
wurst.func @missing_entry_equals_zero() {
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %table = wurst.hashtable_new
  %entry = wurst.hashtable_load int %table[%one, %one]
  %x = wurst.ensure %entry : int
  %is_zero = wurst.eq %x, %zero
  wurst.if %is_zero {
    wurst.call @println(%one)
  }
  wurst.return
}

// A step that may fail or read is not moved to the end.
// CHECK-NEXT: 2
// CHECK-NEXT: 3
wurst.func @next_value_is_a_read(%n: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %three = wurst.constant 3 : int
  wurst.set @count, %three
  wurst.for %l %i = %one to %two (%v = %two) -> int {
    %next = wurst.get @count : int
    wurst.set @count, %one
    wurst.call @println(%v)
    wurst.continue %l(%next)
  }
  wurst.return
}

// The comparison is also a value.
// CHECK-NEXT: 1
wurst.func @comparison_is_kept(%n: int) {
  %one = wurst.constant 1 : int
  %less = wurst.le %n, %n
  wurst.if %less {
    wurst.call @show(%less)
  }
  wurst.return
}
wurst.func @show(%c: bool) {
  %one = wurst.constant 1 : int
  wurst.if %c {
    wurst.call @println(%one)
  }
  wurst.return
}

wurst.func @main() attributes {export} {
  %true = wurst.constant true : bool
  %false = wurst.constant false : bool
  %nil = wurst.constant null : handle
  %one = wurst.constant 1 : int
  wurst.call @call_stays_out_of_the_arm(%false)
  wurst.call @read_stays_ahead_of_a_store(%true)
  wurst.call @read_stays_out_of_a_loop()
  wurst.call @nil_gets_its_default(%nil)
  wurst.call @missing_entry_equals_zero()
  wurst.call @next_value_is_a_read(%one)
  wurst.call @comparison_is_kept(%one)
  wurst.return
}
