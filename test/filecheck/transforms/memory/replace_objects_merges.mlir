// RUN: wurst-opt %s -p wurst-replace-objects | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.class @Box(1)
wurst.field @Box_value of @Box : int
wurst.field @"Box_größe" of @Box : int
wurst.field @"Box_a b" of @Box : int

// The first name is not used after the merge, on any way to the end.
// CHECK-LABEL: @old_name_is_dropped
// CHECK-NOT: wurst.new
// CHECK: wurst.return
wurst.func @old_name_is_dropped(%c: bool, %x: int) -> int {
  %first = wurst.new @Box
  wurst.set @Box_value[%first], %x
  %either = wurst.if %c -> object {
    wurst.yield %first
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  wurst.call @use(%x)
  %value = wurst.get @Box_value[%either] : int
  wurst.return %value
}

// CHECK-LABEL: @fields_whose_names_no_value_can_have
// CHECK-NOT: wurst.new
// CHECK: wurst.add
wurst.func @fields_whose_names_no_value_can_have(%c: bool, %x: int) -> int {
  %box = wurst.new @Box
  wurst.if %c {
    wurst.set @"Box_größe"[%box], %x
    wurst.set @"Box_a b"[%box], %x
  }
  %a = wurst.get @"Box_größe"[%box] : int
  %b = wurst.get @"Box_a b"[%box] : int
  %sum = wurst.add %a, %b : int
  wurst.return %sum
}

// Neither can be null, so no access tests for it.
// CHECK-LABEL: @never_null
// CHECK-NOT: wurst.eq
// CHECK-NOT: wurst.get
// CHECK: wurst.return
wurst.func @never_null(%c: bool, %x: int) -> int {
  %either = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.set @Box_value[%box], %x
    wurst.yield %box
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  %value = wurst.get @Box_value[%either] : int
  wurst.return %value
}

// CHECK-LABEL: @abort_after_the_merge
// CHECK-NOT: wurst.new
// CHECK: wurst.return
wurst.func @abort_after_the_merge(%c: bool, %d: bool, %x: int) -> int {
  %first = wurst.new @Box
  %either = wurst.if %c -> object {
    wurst.yield %first
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  wurst.if %d {
    wurst.return %x
  }
  %value = wurst.get @Box_value[%either] : int
  wurst.return %value
}
