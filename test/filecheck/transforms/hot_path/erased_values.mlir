// RUN: wurst-opt %s -p wurst-spec -t lua | filecheck %s
// RUN: wurst-opt %s -p wurst-spec -t run | filecheck %s --check-prefix=PRINTS
// Erased storage can hold nil, so its ensure stays and gives the default.

wurst.native @I2S(int) -> string
wurst.native @println(string)
wurst.global @erased[int] : any
wurst.global @typed[int] : int

wurst.func @show(%i: int) attributes {noinline} {
  %box = wurst.get @erased[%i] : any
  %content = wurst.ensure %box : int
  %raw = wurst.get @typed[%i] : int
  %cell = wurst.ensure %raw : int
  %sum = wurst.add %content, %cell : int
  %text = wurst.call @I2S(%sum) : string
  wurst.call @println(%text)
  wurst.return
}
// CHECK: println(I2S(((erased[i] or 0) + typed[i])))

wurst.func @main() attributes {export} {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %box = wurst.erase %two
  wurst.set @erased[%two], %box
  wurst.set @typed[%two], %one
  wurst.call @show(%one)
  wurst.call @show(%two)
  wurst.return
}
// PRINTS:      0
// PRINTS-NEXT: 3
