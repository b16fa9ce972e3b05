// RUN: wurst-opt %s -t lua | filecheck %s
// The game's globals and the script's entry points stay Lua globals, however hot they are.

wurst.global @games : int attributes {extern}

// CHECK-NOT: {{games|local.*entry}}
// CHECK: function entry(
wurst.func @entry() attributes {export, heat = 64} {
  wurst.return
}

// CHECK-LABEL: function hot(
// CHECK-NEXT: games = (games + n)
// CHECK-NEXT: entry()
wurst.func @hot(%n: int) attributes {heat = 64} {
  %old = wurst.get @games : int
  %new = wurst.add %old, %n : int
  wurst.set @games, %new
  wurst.call @entry()
  wurst.return
}
