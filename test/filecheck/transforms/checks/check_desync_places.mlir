// RUN: wurst-opt %s -p wurst-check-desync 2>&1 >%t | filecheck %s
// A step in generated code, or with no location, takes the place of the step before it.

wurst.native @GetLocalPlayerId() -> int attributes {effect = "reads", client_local}
wurst.native @Create() attributes {effect = "writes", sync = "handle"}

// CHECK: = Map.wurst:1: clients go different ways
// CHECK: = Map.wurst:3: `Create`
wurst.func @wrapper() attributes {generated} {
  wurst.call @Create() loc("Wrapper.wurst":9:1)
  wurst.return
}
wurst.func @main() attributes {export} {
  %zero = wurst.constant 0 : int
  %me = wurst.call @GetLocalPlayerId() : int loc("Map.wurst":1:1)
  %is = wurst.eq %me, %zero
  wurst.if %is {
    wurst.call @wrapper() loc("Map.wurst":3:1)
  } loc(unknown)
  wurst.return
}
