// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-remove-dead-stores | diff %t -
// The pass must change nothing here.

wurst.global @cells[int] : int
wurst.func @look(%k: int) -> int {
  %one = wurst.constant 1 : int
  %x = wurst.get @cells[%one] : int
  wurst.return %x
}

// The call's argument is not the index that it reads.
wurst.func @read_in_a_call(%a: int, %b: int) -> int {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  wurst.set @cells[%one], %a
  %x = wurst.call @look(%two) : int
  wurst.set @cells[%one], %b
  wurst.return %x
}

wurst.native @Sleep() attributes {sleeps}

// What runs meanwhile, or after a failure, sees the first store.
wurst.func @around_a_sleep(%a: int, %b: int) {
  wurst.set @cells[%a], %a
  wurst.call @Sleep()
  wurst.set @cells[%a], %b
  wurst.return
}

wurst.func @around_a_division(%a: int, %b: int) {
  wurst.set @cells[%a], %a
  %q = wurst.div %a, %b : int
  wurst.set @cells[%a], %b
  wurst.return
}

wurst.func @around_a_recursion(%a: int, %b: int) {
  wurst.set @cells[%a], %a
  wurst.call @endless()
  wurst.set @cells[%a], %b
  wurst.return
}
wurst.func @endless() {
  wurst.call @endless()
  wurst.return
}
