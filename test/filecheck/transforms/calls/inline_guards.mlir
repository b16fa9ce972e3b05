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
