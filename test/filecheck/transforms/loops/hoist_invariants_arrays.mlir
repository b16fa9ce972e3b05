// RUN: wurst-opt %s -p wurst-hoist-invariants | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}

// CHECK-LABEL: @local_with_default
// CHECK: wurst.load
// CHECK: wurst.loop
wurst.func @local_with_default(%c: bool, %k: int) {
  %xs = wurst.local : array<int>
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.load %xs[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}

// Only the rows with the same key become the hoisted one.
// CHECK-LABEL: @made_row
// CHECK: %row = wurst.row_create %store[%k]
// CHECK: wurst.for
// CHECK: %other = wurst.row %store[%i]
// CHECK: wurst.row_load %store[%k]
wurst.func @made_row(%store: any, %k: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  wurst.for %l %i = %one to %two {
    %row = wurst.row_create %store[%k]
    wurst.row_save %row[%i], %i
    %other = wurst.row %store[%i]
    %x = wurst.row_load %other[%i]
    %n = wurst.ensure %x : int
    wurst.call @use(%n)
    %y = wurst.row_load %store[%k]
    %m = wurst.ensure %y : int
    wurst.call @use(%m)
    wurst.continue %l
  }
  wurst.return
}
