// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-forward-loads | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "reads"}
wurst.global @count : int
wurst.global @games : int attributes {extern}

// The read would move into the first `if`, and run where it did not.
wurst.func @read_under_another_test(%c: bool, %d: bool, %x: int) {
  wurst.if %c {
    wurst.set @count, %x
  }
  wurst.if %d {
    %seen = wurst.get @count : int
    wurst.call @use(%seen)
  }
  wurst.return
}

// A native may read a global of the game.
wurst.func @store_that_the_game_sees(%x: int) -> int {
  %before = wurst.call @ask() : int
  wurst.set @games, %x
  %after = wurst.call @ask() : int
  %sum = wurst.add %before, %after : int
  wurst.return %sum
}

wurst.native @both() -> int, int attributes {effect = "reads"}
wurst.native @holds() -> bool attributes {effect = "reads"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.global @flag : bool
wurst.global @cells[int] : int

wurst.func @two_results() -> int, int {
  %a, %b = wurst.call @both() : int, int
  %c, %d = wurst.call @both() : int, int
  wurst.return %b, %d
}

wurst.func @bool_stored_in_one_arm(%c: bool, %d: bool) -> bool {
  wurst.if %c {
    wurst.set @flag, %d
  }
  %now = wurst.get @flag : bool
  wurst.return %now
}

wurst.func @local_stored_in_one_arm(%c: bool, %k: int) -> int {
  %xs = wurst.local : array<int>
  wurst.if %c {
    wurst.store %xs[%k], %k
  }
  %x = wurst.load %xs[%k] : int
  wurst.return %x
}

wurst.func @other_element_stored_in_one_arm(%c: bool, %k: int, %j: int) -> int {
  wurst.if %c {
    wurst.set @cells[%k], %k
  }
  %x = wurst.get @cells[%j] : int
  wurst.return %x
}

// Each pair of indices may name one element.
wurst.func @offsets_from_other_values(%k: int, %j: int, %a: int, %b: int) -> int {
  %one = wurst.constant 1 : int
  %next = wurst.add %j, %one : int
  wurst.set @cells[%k], %a
  wurst.set @cells[%next], %b
  %x = wurst.get @cells[%k] : int
  wurst.return %x
}

wurst.func @unknown_offset(%k: int, %j: int, %a: int, %b: int) -> int {
  %next = wurst.add %k, %j : int
  wurst.set @cells[%k], %a
  wurst.set @cells[%next], %b
  %x = wurst.get @cells[%k] : int
  wurst.return %x
}

wurst.func @equal_constants(%a: int, %b: int) -> int {
  %one = wurst.constant 1 : int
  %same = wurst.constant 1 : int
  wurst.set @cells[%one], %a
  wurst.set @cells[%same], %b
  %x = wurst.get @cells[%one] : int
  wurst.return %x
}

wurst.func @equal_objects(%a: int, %b: int) -> int {
  %null = wurst.constant null : object
  %same = wurst.constant null : object
  wurst.set @Box_value[%null], %a
  wurst.set @Box_value[%same], %b
  %x = wurst.get @Box_value[%null] : int
  wurst.return %x
}
wurst.class @Box(1)
wurst.field @Box_value of @Box : int

// The row would be made where nothing is saved.
wurst.func @row_made_under_a_test(%c: bool, %store: any, %k: int) -> any {
  %row = wurst.row %store[%k]
  %x = wurst.row_load %row[%k]
  wurst.if %c {
    %made = wurst.row_create %store[%k]
    wurst.row_save %made[%k], %k
  }
  wurst.return %x
}

wurst.func @row_that_was_not_read(%store: any, %k: int) {
  %made = wurst.row_create %store[%k]
  wurst.row_save %made[%k], %k
  wurst.return
}
