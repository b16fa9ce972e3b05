// RUN: wurst-opt %s -p wurst-inline | filecheck %s --check-prefixes=CHECK,SPEC
// RUN: wurst-opt %s -p wurst-inline-deeply | filecheck %s --check-prefixes=CHECK,RELEASE

wurst.native @is_me() -> bool attributes {client_local, effect = "reads"}
wurst.native @height() -> int attributes {client_local, terrain_height, effect = "reads"}
wurst.native @ask() -> int attributes {effect = "reads"}
wurst.native @use(int) attributes {effect = "writes"}
wurst.global @me : bool
wurst.func @remember() attributes {export} {
  %me = wurst.call @is_me() : bool
  wurst.set @me, %me
  wurst.return
}
wurst.func @shared() -> int {
  %x = wurst.call @ask() : int
  wurst.return %x
}
wurst.func @on_terrain() -> int {
  %x = wurst.call @height() : int
  wurst.return %x
}

// A value that a local condition only chooses is no barrier.
wurst.func @chosen(%a: int, %b: int) -> int {
  %me = wurst.get @me : bool
  %x = wurst.if %me -> int {
    wurst.yield %a
  } else {
    wurst.yield %b
  }
  wurst.return %x
}

// CHECK-LABEL: @main
// CHECK-NEXT: wurst.call @ask
// SPEC: wurst.call @on_terrain
// RELEASE: wurst.call @height
// CHECK-NOT: wurst.call @chosen
wurst.func @main() attributes {export} {
  %a = wurst.call @shared() : int
  %b = wurst.call @on_terrain() : int
  %c = wurst.call @chosen(%a, %b) : int
  wurst.call @use(%c)
  wurst.return
}
