// RUN: wurst-opt %s --split-input-file -p wurst-run-compiletime | filecheck %s

// With no code of the game's, no library is kept.
// CHECK-NOT: wurst.library
// An expression may have no result.
// CHECK-LABEL: @no_result
// CHECK-NEXT:  wurst.return
wurst.func @nothing() attributes {compiletime = 0} {
  wurst.return
}
wurst.func @no_result() attributes {export} {
  wurst.compiletime @nothing()
  wurst.return
}

// -----

// A keyed entry moves if it has a value and its owner is an id. An int stays an int.
wurst.class @Set(1)
wurst.global @entries[int, any] : any
wurst.func @fill() -> object attributes {compiletime = 0} {
  %set = wurst.new @Set
  %id = wurst.cast %set : int
  %one = wurst.constant 1 : int
  %seven = wurst.constant 7 : int
  %nil = wurst.constant null : any
  %kept = wurst.erase %seven
  %removed = wurst.erase %one
  wurst.set @entries[%id, %kept], %kept
  wurst.set @entries[%id, %removed], %nil
  wurst.set @entries[%seven, %kept], %kept
  wurst.return %set
}
wurst.func @main() attributes {export} {
  wurst.compiletime_state
  %set = wurst.compiletime @fill() : object
  wurst.return
}
// CHECK-LABEL: wurst.func @fill_compiletime_state
// CHECK-NEXT:  wurst.constant 7 : int
// CHECK:       wurst.set @entries
// CHECK-NEXT:  wurst.return

// -----

// What was cleared is not stored again.
wurst.class @Grid(1)
wurst.field @Grid_cells of @Grid[int] : int
wurst.func @fill() -> object attributes {compiletime = 0} {
  %grid = wurst.new @Grid
  %one = wurst.constant 1 : int
  wurst.set @Grid_cells[%grid, %one], %one
  wurst.clear @Grid_cells[%grid]
  wurst.return %grid
}
wurst.func @main() attributes {export} {
  wurst.compiletime_state
  %grid = wurst.compiletime @fill() : object
  wurst.return
}
// CHECK-LABEL: wurst.func @fill_compiletime_state
// CHECK-NEXT:  wurst.return

// -----

// Only a cast from an object to an int makes an id, though an object has this number.
wurst.class @Box(1)
wurst.func @number() -> int attributes {compiletime = 0} {
  %box = wurst.new @Box
  %one = wurst.constant 1 : int
  %same = wurst.cast %one : int
  wurst.return %same
}
// CHECK-LABEL: @plain_int
// CHECK-NEXT:  wurst.constant 1 : int
wurst.func @plain_int() attributes {export} {
  wurst.compiletime_state
  %n = wurst.compiletime @number() : int
  wurst.return
}
