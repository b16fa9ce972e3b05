// RUN: wurst-opt %s -p wurst-elide-ensures | filecheck %s

wurst.native @I2S(int) -> string attributes {effect = "pure", operation = "int_to_string"}

// CHECK-LABEL: @typed_constant
// CHECK: wurst.return %five
wurst.func @typed_constant() -> int {
  %five = wurst.constant 5 : int
  %typed = wurst.ensure %five : int
  wurst.return %typed
}

// CHECK-LABEL: @erased_value_is_used_again
// CHECK: %erased = wurst.erase %i
// CHECK: wurst.return %i, %erased
wurst.func @erased_value_is_used_again(%i: int) -> int, any {
  %erased = wurst.erase %i
  %typed = wurst.ensure %erased : int
  wurst.return %typed, %erased
}

// CHECK-LABEL: @native_that_never_gives_nil
// CHECK-NOT: wurst.ensure
// CHECK: wurst.return %text
wurst.func @native_that_never_gives_nil(%i: int) -> string {
  %text = wurst.call @I2S(%i) : string
  %typed = wurst.ensure %text : string
  wurst.return %typed
}
