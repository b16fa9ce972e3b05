// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-forward-loads | diff %t -
// The pass must change nothing here.

wurst.class @Box(1)
wurst.field @Box_value of @Box : int
wurst.global @last : object
wurst.native @find() -> object attributes {effect = "writes"}

// The other object is found after the new one is made, so the two may be one.
wurst.func @found_later(%a: int, %b: int) -> int {
  %box = wurst.new @Box
  %other = wurst.call @find() : object
  wurst.set @Box_value[%other], %a
  wurst.set @Box_value[%box], %b
  %x = wurst.get @Box_value[%other] : int
  wurst.return %x
}

wurst.func @found_in_an_arm(%c: bool, %a: int, %b: int) -> int {
  %box = wurst.new @Box
  wurst.if %c {
    %other = wurst.call @find() : object
    wurst.set @Box_value[%other], %a
    wurst.set @Box_value[%box], %b
    %x = wurst.get @Box_value[%other] : int
    wurst.return %x
  }
  wurst.return %a
}

// The program may have counted its way to this id.
wurst.func @counted(%other: object, %a: int, %b: int) -> int {
  %box = wurst.new @Box {counted}
  wurst.set @Box_value[%other], %a
  wurst.set @Box_value[%box], %b
  %x = wurst.get @Box_value[%other] : int
  wurst.return %x
}
