// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-cache-game-reads | diff %t -
// The pass must change nothing here.

wurst.native @Nth(int) -> int attributes {effect = "reads", depends_on = "owner"}
wurst.native @use(int) attributes {effect = "writes", changes = ""}

wurst.func @argument_changes(%a: int, %n: int) {
  wurst.for %l %i = %a to %n {
    %x = wurst.call @Nth(%i) : int
    wurst.call @use(%x)
    wurst.continue %l
  }
  wurst.return
}
