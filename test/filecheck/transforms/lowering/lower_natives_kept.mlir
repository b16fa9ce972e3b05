// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-lower-natives | diff %t -
// The pass must change nothing here.

wurst.native @GetPlayerId(handle) -> int attributes {effect = "pure", operation = "look_up"}
wurst.native @Other(handle) -> int attributes {effect = "pure", operation = "of_another_pass"}
wurst.native @use(int)

wurst.func @main(%player: handle) attributes {export} {
  // Too cold for a table of answers.
  %id = wurst.call @GetPlayerId(%player) : int
  wurst.call @use(%id)
  wurst.loop %outer {
    wurst.loop %middle {
      wurst.loop %inner {
        %other = wurst.call @Other(%player) : int
        wurst.call @use(%other)
        wurst.continue %inner
      }
      wurst.continue %middle
    }
    wurst.continue %outer
  }
  wurst.return
}
