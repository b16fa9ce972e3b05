// RUN: wurst-opt %s --split-input-file --verify-diagnostics -p wurst-to-lua,wurst-to-lua | filecheck %s

// A module that is Lua already stays as it is.
// CHECK: lua.function
wurst.func @main() attributes {export} {
  wurst.return
}

// -----

wurst.func @half(%n: int) -> int {
  // expected-error @+1 {{wurst-lower-div-mod}}
  %half = wurst.div %n, %n : int
  wurst.return %half
}
