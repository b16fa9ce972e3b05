// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-join-branches | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "reads"}
wurst.global @games : int attributes {extern}

// The native may read the game's global, so the store cannot follow it.
wurst.func @store_that_the_game_sees(%c: bool, %a: int) -> int {
  wurst.if %c {
    wurst.call @use(%a)
  }
  wurst.set @games, %a
  %y = wurst.if %c -> int {
    %asked = wurst.call @ask() : int
    wurst.yield %asked
  } else {
    wurst.yield %a
  }
  wurst.return %y
}
