// RUN: wurst-opt %s -p wurst-promote-globals | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.global @xs[int] : int

// Two elements of one array may be the same one, so only one of them gets a local.
// CHECK-LABEL: @two_elements
// CHECK: wurst.get @xs[%a]
// CHECK-NOT: wurst.get @xs[%b]
// CHECK: wurst.loop
// CHECK-NEXT: wurst.get @xs[%b]
wurst.func @two_elements(%a: int, %b: int, %c: bool) {
  wurst.loop %l {
    %x = wurst.get @xs[%a] : int
    %y = wurst.get @xs[%b] : int
    %sum = wurst.add %x, %y : int
    wurst.if %c {
      wurst.set @xs[%a], %sum
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.global @count : int
wurst.global @other : int

// A store after a loop that stored nothing would grow a sparse table, so the loop's own stays.
// CHECK-LABEL: @element
// CHECK: wurst.for
// CHECK: wurst.set @xs[%a]
// CHECK-NEXT: wurst.continue
wurst.func @element(%a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.get @xs[%a] : int
    %sum = wurst.add %x, %i : int
    wurst.set @xs[%a], %sum
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @beside_another_global
// CHECK: wurst.for
// CHECK-NOT: @count
// CHECK: wurst.continue
// CHECK: wurst.set @count
wurst.func @beside_another_global(%a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.get @count : int
    %sum = wurst.add %x, %i : int
    wurst.set @count, %sum
    wurst.set @other, %i
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: @name_that_is_no_word
// CHECK: wurst.for
// CHECK-NOT: wurst.get
// CHECK: wurst.continue
wurst.global @count_2 : int
wurst.func @name_that_is_no_word(%a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.get @count_2 : int
    %sum = wurst.add %x, %i : int
    wurst.set @count_2, %sum
    wurst.continue %l
  }
  wurst.return
}

wurst.class @Box(1)
wurst.field @Box_value of @Box : int

// A field is no element of a sparse table, so its store leaves the loop. So do those of two globals.
// CHECK-LABEL: @field_and_global
// CHECK: wurst.for
// CHECK-NOT: wurst.set
// CHECK: wurst.continue
wurst.func @field_and_global(%box: object, %a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.get @Box_value[%box] : int
    %sum = wurst.add %x, %i : int
    wurst.set @Box_value[%box], %sum
    %y = wurst.get @count : int
    %more = wurst.add %y, %i : int
    wurst.set @count, %more
    wurst.continue %l
  }
  wurst.return
}
