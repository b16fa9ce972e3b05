// RUN: wurst-opt %s -p canonicalize | filecheck %s --check-prefix=FOLD
// RUN: wurst-opt %s -p cse | filecheck %s --check-prefix=CSE
// RUN: wurst-opt %s -p dce | filecheck %s --check-prefix=DCE
// xDSL's own passes, through the traits of the ops.

wurst.class @Box(1)
wurst.field @size of @Box : int
wurst.native @take(int, int)
wurst.native @show(string, string)

// FOLD:      wurst.func @fold
// FOLD-NEXT:   %b = wurst.constant 4 : int
// FOLD-NEXT:   wurst.return %b
wurst.func @fold(%c: bool) -> int {
  %a = wurst.constant 2 : int
  %b = wurst.add %a, %a : int
  wurst.if %c {
    %u = wurst.mul %a, %a : int
  }
  wurst.return %b
}

// FOLD:      wurst.func @patterns
// FOLD-NEXT:   wurst.return %x
wurst.func @patterns(%x: int) -> int {
  %yes = wurst.constant true : bool
  %zero = wurst.constant 0 : int
  %r = wurst.if %yes -> int {
    %same = wurst.add %x, %zero : int
    wurst.yield %same
  } else {
    wurst.yield %zero
  }
  wurst.return %r
}

// A `new` resets the fields of an id that was freed, and a trace holds its own line.
// CSE:     wurst.func @reads
// CSE:       wurst.call @take(%a, %a)
// CSE:       wurst.call @take(%c, %d)
// CSE:       wurst.call @show(%here, %there)
wurst.func @reads(%box: object) -> object {
  %a = wurst.get @size[%box] : int
  %b = wurst.get @size[%box] : int
  wurst.call @take(%a, %b)
  %c = wurst.get @size[%box] : int
  %new = wurst.new @Box
  %d = wurst.get @size[%box] : int
  wurst.call @take(%c, %d)
  %here = wurst.stack_trace
  %there = wurst.stack_trace
  wurst.call @show(%here, %there)
  wurst.return %new
}

// What can fail, leave or never end stays.
// DCE:      wurst.func @unused
// DCE-NEXT:   %may_fail = wurst.div %x, %x
// DCE-NEXT:   wurst.if %c {
// DCE-NEXT:     wurst.return
// DCE-NEXT:   }
// DCE-NEXT:   wurst.loop
wurst.func @unused(%x: int, %c: bool, %box: object) {
  %two = wurst.constant 2 : int
  %half = wurst.div %x, %two : int
  %size = wurst.get @size[%box] : int
  %slot = wurst.local : slot<int>
  %may_fail = wurst.div %x, %x : int
  wurst.if %c {
    wurst.return
  }
  wurst.loop %l {
    wurst.continue %l
  }
  wurst.return
}
