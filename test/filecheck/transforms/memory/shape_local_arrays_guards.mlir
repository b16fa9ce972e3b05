// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-shape-local-arrays | diff %t -
// The pass must change nothing here.

// These need no metatable, or have no one default.
wurst.func @handles(%h: handle) -> handle {
  %one = wurst.constant 1 : int
  %xs = wurst.local : array<handle>
  wurst.store %xs[%one], %h
  %x = wurst.load %xs[%one] : handle
  wurst.return %x
}

wurst.func @tuples() -> tuple<x: int> {
  %one = wurst.constant 1 : int
  %xs = wurst.local : array<tuple<x: int>>
  %x = wurst.load %xs[%one] : tuple<x: int>
  wurst.return %x
}

wurst.func @slot() -> int {
  %slot = wurst.local : slot<int>
  %x = wurst.load %slot : int
  wurst.return %x
}
