// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-sink-operands | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}

wurst.func @result_of_an_if(%c: bool, %d: bool, %a: int, %b: int) {
  %x = wurst.if %c -> int {
    wurst.call @use(%a)
    wurst.yield %a
  } else {
    wurst.yield %b
  }
  wurst.if %d {
    wurst.call @use(%x)
  }
  wurst.return
}
