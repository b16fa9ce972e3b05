// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-replace-objects | diff %t -
// The pass must change nothing here.

wurst.class @Box(1)
wurst.class @Other(2)
wurst.field @Box_value of @Box : int
wurst.field @Other_value of @Other : int

// A cast may give the id to another family, where it names another object.
wurst.func @field_of_another_class() -> int {
  %box = wurst.new @Box
  %value = wurst.get @Other_value[%box] : int
  wurst.return %value
}

wurst.func @freed_as_another_class() {
  %box = wurst.new @Box
  wurst.free @Other %box
  wurst.return
}

// The program may find this object by counting.
wurst.func @counted(%x: int) {
  %box = wurst.new @Box {counted}
  wurst.set @Box_value[%box], %x
  wurst.return
}

wurst.field @Box_marks of @Box[int] : int

wurst.func @merged_with_a_member_array(%c: bool, %k: int) -> int {
  %either = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.set @Box_marks[%box, %k], %k
    wurst.yield %box
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  %mark = wurst.get @Box_marks[%either, %k] : int
  wurst.return %mark
}

// A store through one name must be seen through the other.
wurst.func @one_object_in_two_results(%c: bool, %x: int) -> int {
  %a, %b = wurst.if %c -> object, object {
    %box = wurst.new @Box
    wurst.yield %box, %box
  } else {
    %one = wurst.new @Box
    %two = wurst.new @Box
    wurst.yield %one, %two
  }
  wurst.set @Box_value[%a], %x
  %value = wurst.get @Box_value[%b] : int
  wurst.return %value
}
