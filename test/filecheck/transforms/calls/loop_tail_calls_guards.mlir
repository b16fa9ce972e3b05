// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-loop-tail-calls | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}

wurst.func @other(%n: int) -> int {
  wurst.return %n
}

wurst.func @ends_in_another_function(%c: bool, %n: int) -> int {
  wurst.if %c {
    wurst.return %n
  }
  %x = wurst.call @other(%n) : int
  wurst.return %x
}

wurst.func @goes_on_after_the_call(%c: bool) {
  wurst.if %c {
    wurst.return
  }
  wurst.call @goes_on_after_the_call(%c)
  wurst.abort
}

wurst.func @returns_something_else(%c: bool, %n: int) -> int {
  wurst.if %c {
    wurst.return %n
  }
  %x = wurst.call @returns_something_else(%c, %n) : int
  wurst.return %n
}

wurst.func @goes_on_after_the_arm(%c: bool, %n: int) {
  wurst.if %c {
    wurst.call @goes_on_after_the_arm(%c, %n)
  }
  wurst.call @use(%n)
  wurst.return
}

wurst.func @varargs(%c: bool, %xs: varargs<int>) {
  wurst.if %c {
    wurst.return
  }
  wurst.call @varargs(%c, %xs)
  wurst.return
}

// As a loop it would hang the game, where now it overflows the stack.
wurst.func @never_ends() {
  wurst.call @never_ends()
  wurst.return
}
