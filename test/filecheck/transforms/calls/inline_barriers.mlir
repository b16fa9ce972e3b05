// RUN: wurst-opt %s -p wurst-inline | filecheck %s

wurst.native @is_me() -> bool attributes {client_local, effect = "reads"}
wurst.native @run(code)
wurst.native @show(bool) attributes {effect = "writes"}
wurst.func @local() -> bool {
  %me = wurst.call @is_me() : bool
  wurst.return %me
}
wurst.func @nothing() {
  wurst.return
}
wurst.func @makes_a_callback() {
  %code = wurst.func_ref @nothing
  wurst.call @run(%code)
  wurst.return
}

// CHECK-LABEL: @main
// CHECK-NEXT: wurst.call @local
// CHECK: wurst.call @makes_a_callback
wurst.func @main() attributes {export} {
  %me = wurst.call @local() : bool
  wurst.call @show(%me)
  wurst.call @makes_a_callback()
  wurst.return
}
