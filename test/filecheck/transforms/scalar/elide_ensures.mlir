// RUN: wurst-opt %s -p wurst-elide-ensures | filecheck %s

wurst.global @cells[int] : int
wurst.global @names[int] : string
wurst.global @boxes[int] : any
wurst.global @title : string attributes {extern}
wurst.native @GetName() -> string

wurst.func @typed(%i: int) -> int, string, bool, real {
  %raw = wurst.get @cells[%i] : int
  %cell = wurst.ensure %raw : int
  %text = wurst.get @names[%i] : string
  %name = wurst.ensure %text : string
  %flags = wurst.local : array<bool>
  %bit = wurst.load %flags[%i] : bool
  %flag = wurst.ensure %bit : bool
  %real = wurst.to_real %i
  %erased = wurst.erase %real
  %back = wurst.ensure %erased : real
  wurst.return %cell, %name, %flag, %back
}
// CHECK-LABEL: @typed
// CHECK-NOT:     wurst.{{ensure|erase}}
// CHECK:         wurst.return %raw, %text, %bit, %real

wurst.func @nil() -> real {
  %nil = wurst.constant null : any
  %zero = wurst.ensure %nil : real
  wurst.return %zero
}
// CHECK-LABEL: @nil
// CHECK:         %zero = wurst.constant 0.0 : real
// CHECK-NEXT:    wurst.return %zero

// Erased storage and the game can give nil.
wurst.func @stays(%i: int, %c: bool) -> int, string, string, string {
  %box = wurst.get @boxes[%i] : any
  %content = wurst.ensure %box : int
  %given = wurst.call @GetName() : string
  %name = wurst.ensure %given : string
  %again = wurst.ensure %name : string
  %global = wurst.get @title : string
  %title = wurst.ensure %global : string
  %either = wurst.if %c -> string { wurst.yield %given } else { wurst.yield %name }
  %merged = wurst.ensure %either : string
  wurst.return %content, %again, %title, %merged
}
// CHECK-LABEL: @stays
// CHECK:         %content = wurst.ensure %box : int
// CHECK:         %name = wurst.ensure %given : string
// CHECK:         %title = wurst.ensure %global : string
// CHECK:         %merged = wurst.ensure %either : string
// CHECK-NEXT:    wurst.return %content, %name, %title, %merged
