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
