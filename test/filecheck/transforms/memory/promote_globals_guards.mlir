// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-promote-globals | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.global @count : int
wurst.global @cells[int] : int

// Hoisting serves a global that the loop only reads.
wurst.func @only_read() {
  wurst.loop %l {
    %x = wurst.get @count : int
    wurst.call @use(%x)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @index_is_defined_inside(%c: bool) {
  wurst.loop %l {
    %one = wurst.constant 1 : int
    %x = wurst.get @cells[%one] : int
    %y = wurst.add %x, %x : int
    wurst.set @cells[%one], %y
    wurst.continue %l
  }
  wurst.return
}
