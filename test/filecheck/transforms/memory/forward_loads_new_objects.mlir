// RUN: wurst-opt %s -p wurst-forward-loads | filecheck %s

wurst.class @Box(1)
wurst.field @Box_value of @Box : int
wurst.global @last : object

// A new object is none that was known before it.
// CHECK-LABEL: @older(
// CHECK-NOT:     wurst.get @Box_value
wurst.func @older(%given: object, %x: int, %y: int) -> int, int, int {
  %read = wurst.get @last : object
  wurst.set @Box_value[%given], %x
  wurst.set @Box_value[%read], %x
  %new = wurst.new @Box
  wurst.set @Box_value[%new], %y
  %a = wurst.get @Box_value[%given] : int
  %b = wurst.get @Box_value[%read] : int
  wurst.set @Box_value[%given], %x
  wurst.set @Box_value[%read], %a
  wurst.set @Box_value[%given], %y
  %c = wurst.get @Box_value[%new] : int
  wurst.return %a, %b, %c
}

// It may be one that is read later, in the same block or in an arm.
// CHECK-LABEL: @later(
// CHECK:         wurst.get @Box_value[%new]
// CHECK:         wurst.get @Box_value[%new]
wurst.func @later(%c: bool, %x: int, %y: int) -> int {
  %new = wurst.new @Box
  wurst.set @Box_value[%new], %x
  wurst.if %c {
    %inner = wurst.get @last : object
    wurst.set @Box_value[%inner], %y
    %a = wurst.get @Box_value[%new] : int
    wurst.return %a
  }
  %read = wurst.get @last : object
  wurst.set @Box_value[%read], %y
  %b = wurst.get @Box_value[%new] : int
  wurst.return %b
}

// The program may have counted its way to this one's id.
// CHECK-LABEL: @counted(
// CHECK:         wurst.get @Box_value[%given]
// CHECK:         wurst.get @Box_value[%given]
wurst.func @counted(%given: object, %x: int, %y: int) -> int, int {
  wurst.set @Box_value[%given], %x
  %new = wurst.new @Box {counted}
  %a = wurst.get @Box_value[%given] : int
  wurst.set @Box_value[%new], %y
  %b = wurst.get @Box_value[%given] : int
  wurst.return %a, %b
}
