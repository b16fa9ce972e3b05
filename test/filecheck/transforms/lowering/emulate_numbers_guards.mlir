// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-emulate-numbers | diff %t -
// The pass must change nothing here.

// This int has more digits than a real of the game.
wurst.global @big : int = 16777217
wurst.global @unset : real

// A function's result is narrow already.
wurst.func @same(%x: real) -> real {
  %y = wurst.call @same(%x) : real
  wurst.return %y
}
