// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-inline | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}

wurst.func @varargs(%xs: varargs<int>) {
  wurst.return
}
wurst.func @replaced_at_compile_time() attributes {compiletime_native = "compileError"} {
  wurst.return
}
wurst.func @kept() attributes {noinline} {
  wurst.return
}
wurst.func @recursive(%c: bool) {
  wurst.if %c {
    wurst.call @recursive(%c)
  }
  wurst.return
}

wurst.func @main(%c: bool, %n: int) attributes {export} {
  wurst.call @varargs(%n)
  wurst.call @replaced_at_compile_time()
  wurst.call @kept()
  wurst.call @recursive(%c)
  wurst.return
}

// Compile-time code adds its stores to the end of this function.
wurst.global @kept_value : int attributes {persistent, initializer = @first_value}
wurst.func @first_value() {
  %one = wurst.constant 1 : int
  wurst.set @kept_value, %one
  wurst.return
}
wurst.func @start() attributes {export} {
  wurst.call @first_value()
  wurst.return
}
