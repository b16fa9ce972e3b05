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

// The store may go through null, which has no local.
wurst.func @store_after_merge_with_null(%c: bool, %x: int) -> int {
  %null = wurst.constant null : object
  %either = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.yield %box
  } else {
    wurst.yield %null
  }
  wurst.set @Box_value[%either], %x
  %value = wurst.get @Box_value[%either] : int
  wurst.return %value
}
