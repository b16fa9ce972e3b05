// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-propagate-constants | diff %t -
// The pass must change nothing here.

wurst.native @show(real) attributes {effect = "writes"}
wurst.native @use(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}

wurst.func @zero_of_either_sign(%x: real) {
  wurst.call @show(%x)
  wurst.return
}
wurst.func @two_values(%x: int) {
  wurst.call @use(%x)
  wurst.return
}
wurst.func @unused(%x: int) {
  wurst.return
}
wurst.func @aborts() {
  wurst.abort
}

wurst.func @main() attributes {export} {
  %plus = wurst.constant 0.0 : real
  %minus = wurst.constant -0.0 : real
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  wurst.call @zero_of_either_sign(%plus)
  wurst.call @zero_of_either_sign(%minus)
  wurst.call @two_values(%one)
  wurst.call @unused(%one)
  // The code after a protected call runs, though the callee never returns.
  wurst.protected_call @aborts()
  wurst.call @two_values(%two)
  wurst.return
}
