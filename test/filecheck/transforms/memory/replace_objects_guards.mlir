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
