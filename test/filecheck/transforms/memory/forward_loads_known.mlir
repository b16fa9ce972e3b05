// RUN: wurst-opt %s -p wurst-forward-loads | filecheck %s

wurst.native @ask() -> int attributes {effect = "writes"}
wurst.global @count : int

// The value is defined in the only arm that goes on, so it must be passed out.
// CHECK-LABEL: @known_in_one_arm
// CHECK-NOT: wurst.get
// CHECK: wurst.return %asked
wurst.func @known_in_one_arm(%c: bool) -> int {
  wurst.if %c {
    %asked = wurst.call @ask() : int
    wurst.set @count, %asked
  } else {
    wurst.abort
  }
  %x = wurst.get @count : int
  wurst.return %x
}

// CHECK-LABEL: @two_local_arrays
// CHECK: wurst.return %a
wurst.func @two_local_arrays(%k: int, %a: int, %b: int) -> int {
  %xs = wurst.local : array<int>
  %ys = wurst.local : array<int>
  wurst.store %xs[%k], %a
  wurst.store %ys[%k], %b
  %x = wurst.load %xs[%k] : int
  wurst.return %x
}

// CHECK-LABEL: @known_in_a_block
// CHECK-NOT: wurst.get
// CHECK: wurst.return %asked
wurst.func @known_in_a_block(%c: bool, %n: int) -> int {
  wurst.block %b {
    wurst.for %l %i = %n to %n {
      %asked = wurst.call @ask() : int
      wurst.set @count, %asked
      wurst.if %c {
        wurst.break %b
      }
      wurst.continue %l
    }
    wurst.abort
  }
  %x = wurst.get @count : int
  wurst.return %x
}

// The game cannot see this global.
// CHECK-LABEL: @store_between_two_questions
// CHECK: wurst.return %first, %first
wurst.native @peek() -> int attributes {effect = "reads"}
wurst.func @store_between_two_questions(%x: int) -> int, int {
  %first = wurst.call @peek() : int
  wurst.set @count, %x
  %second = wurst.call @peek() : int
  wurst.return %first, %second
}
