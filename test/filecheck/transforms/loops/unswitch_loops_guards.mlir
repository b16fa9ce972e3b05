// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-unswitch-loops | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}

wurst.func @holds_a_loop(%c: bool, %n: int) {
  wurst.loop %l {
    wurst.if %c {
      wurst.call @use(%n)
    }
    wurst.for %inner %j = %n to %n {
      wurst.call @use(%j)
      wurst.continue %inner
    }
    wurst.continue %l
  }
  wurst.return
}
