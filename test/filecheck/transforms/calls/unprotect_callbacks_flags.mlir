// RUN: wurst-opt %s -p wurst-unprotect-callbacks | filecheck %s
// A callee that can be run in another way has a caller that would not test the flag, so it must still abort.

wurst.native @Later(code) attributes {effect = "writes", callbacks = "later"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @use(int) attributes {effect = "writes"}

// CHECK-LABEL: func @exported(
// CHECK-NOT: __wurst_failed
// CHECK: wurst.abort
wurst.func @exported() attributes {export} {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}

// CHECK-LABEL: func @callback(
// CHECK-NOT: __wurst_failed
// CHECK: wurst.abort
wurst.func @callback() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}

// CHECK-LABEL: func @executed(
// CHECK-NOT: __wurst_failed
// CHECK: wurst.abort
wurst.func @executed() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}

wurst.func @first() {
  %one = wurst.constant 1 : int
  wurst.call @exported()
  wurst.call @use(%one)
  wurst.return
}
wurst.func @second() {
  %one = wurst.constant 1 : int
  wurst.call @callback()
  wurst.call @use(%one)
  wurst.return
}
wurst.func @third() {
  %one = wurst.constant 1 : int
  wurst.call @executed()
  wurst.call @use(%one)
  wurst.return
}

wurst.func @main() attributes {export} {
  %a = wurst.func_ref @first
  wurst.call @Later(%a)
  %b = wurst.func_ref @second
  wurst.call @Later(%b)
  %c = wurst.func_ref @third
  wurst.call @Later(%c)
  %d = wurst.func_ref @callback
  wurst.call @Later(%d)
  wurst.protected_call @executed()
  wurst.return
}
