// RUN: wurst-opt %s | wurst-opt --print-op-generic | wurst-opt | filecheck %s
// Every op prints as it was written, through the custom and the generic form.

wurst.native @print(string) attributes {effect = "writes"}
wurst.global @count : int = -5
wurst.global @cells[int] : tuple<x: real, y: real>
wurst.class @Shape(1)
wurst.class @Box(2) extends @Shape methods {area = @area}
wurst.field @Box_side of @Box : int
wurst.field @Box_marks of @Box[int] : bool
wurst.func @area(%this: object) -> int attributes {inline} {
  %side = wurst.get @Box_side[%this] : int
  %area = wurst.mul %side, %side : int
  wurst.return %area
}
wurst.func @values(%i: int, %r: real) -> bool {
  %tiny = wurst.constant -1.0e-07 : real
  %text = wurst.constant "a\0A\FF" : string
  %none = wurst.constant null : object
  %real = wurst.to_real %i
  %ratio = wurst.real_div %real, %tiny
  %pair = wurst.tuple %r, %ratio : tuple<x: real, y: real>
  %y = wurst.extract %pair[1] : real
  %swapped = wurst.insert %pair[0], %y : tuple<x: real, y: real>
  wurst.set @cells[%i], %swapped
  %erased = wurst.erase %i
  %back = wurst.ensure %erased : int
  %id = wurst.cast %none : int
  %less = wurst.lt %back, %id
  wurst.return %less
}
wurst.func @control(%n: int, %xs: varargs<int>) -> int {
  %sum = wurst.for_varargs %each %x in %xs (%partial = %n) -> int {
    %more = wurst.add %partial, %x : int
    wurst.continue %each(%more)
  }
  %found = wurst.block %done -> int {
    wurst.for %count %i = %n to %sum step -2 {
      %same = wurst.eq %i, %n
      wurst.if %same {
        wurst.break %done(%i)
      }
      wurst.continue %count
    }
    wurst.loop %forever (%left = %n) {
      wurst.abort
    }
    wurst.unreachable
  }
  %again = wurst.call @control(%found, %xs) : int
  wurst.return %again
}
wurst.func @state(%i: int) {
  %array = wurst.local : array<int>
  wurst.store %array[%i], %i
  %key = wurst.load %array[%i] : int
  %table = wurst.hashtable_new
  wurst.hashtable_save int %table[%i, %key], %i
  %stored = wurst.hashtable_load int %table[%i, %key]
  wurst.hashtable_flush %table[%i]
  %index = wurst.to_index %table
  %name = wurst.from_index %index : string
  wurst.call @print(%name)
  %box = wurst.new @Box
  wurst.clear @Box_marks[%box]
  %size = wurst.invoke @Shape area(%box) : int
  %is = wurst.instance_of @Box %box
  wurst.free @Box %box
  %code = wurst.func_ref @state
  wurst.protected_call @state(%size)
  wurst.return
}

// CHECK:      wurst.native @print(string) attributes {effect = "writes"}
// CHECK-NEXT: wurst.global @count : int = -5
// CHECK-NEXT: wurst.global @cells[int] : tuple<x: real, y: real>
// CHECK-NEXT: wurst.class @Shape(1)
// CHECK-NEXT: wurst.class @Box(2) extends @Shape methods {area = @area}
// CHECK-NEXT: wurst.field @Box_side of @Box : int
// CHECK-NEXT: wurst.field @Box_marks of @Box[int] : bool
// CHECK-NEXT: wurst.func @area(%this: object) -> int attributes {inline} {
// CHECK-NEXT:   %side = wurst.get @Box_side[%this] : int
// CHECK-NEXT:   %area = wurst.mul %side, %side : int
// CHECK-NEXT:   wurst.return %area
// CHECK-NEXT: }
// CHECK-NEXT: wurst.func @values(%i: int, %r: real) -> bool {
// CHECK-NEXT:   %tiny = wurst.constant -1.0e-07 : real
// CHECK-NEXT:   %text = wurst.constant "a\0A\FF" : string
// CHECK-NEXT:   %none = wurst.constant null : object
// CHECK-NEXT:   %real = wurst.to_real %i
// CHECK-NEXT:   %ratio = wurst.real_div %real, %tiny
// CHECK-NEXT:   %pair = wurst.tuple %r, %ratio : tuple<x: real, y: real>
// CHECK-NEXT:   %y = wurst.extract %pair[1] : real
// CHECK-NEXT:   %swapped = wurst.insert %pair[0], %y : tuple<x: real, y: real>
// CHECK-NEXT:   wurst.set @cells[%i], %swapped
// CHECK-NEXT:   %erased = wurst.erase %i
// CHECK-NEXT:   %back = wurst.ensure %erased : int
// CHECK-NEXT:   %id = wurst.cast %none : int
// CHECK-NEXT:   %less = wurst.lt %back, %id
// CHECK-NEXT:   wurst.return %less
// CHECK-NEXT: }
// CHECK-NEXT: wurst.func @control(%n: int, %xs: varargs<int>) -> int {
// CHECK-NEXT:   %sum = wurst.for_varargs %each %x in %xs (%partial = %n) -> int {
// CHECK-NEXT:     %more = wurst.add %partial, %x : int
// CHECK-NEXT:     wurst.continue %each(%more)
// CHECK-NEXT:   }
// CHECK-NEXT:   %found = wurst.block %done -> int {
// CHECK-NEXT:     wurst.for %count %i = %n to %sum step -2 {
// CHECK-NEXT:       %same = wurst.eq %i, %n
// CHECK-NEXT:       wurst.if %same {
// CHECK-NEXT:         wurst.break %done(%i)
// CHECK-NEXT:       }
// CHECK-NEXT:       wurst.continue %count
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.loop %forever (%left = %n) {
// CHECK-NEXT:       wurst.abort
// CHECK-NEXT:     }
// CHECK-NEXT:     wurst.unreachable
// CHECK-NEXT:   }
// CHECK-NEXT:   %again = wurst.call @control(%found, %xs) : int
// CHECK-NEXT:   wurst.return %again
// CHECK-NEXT: }
// CHECK-NEXT: wurst.func @state(%i: int) {
// CHECK-NEXT:   %array = wurst.local : array<int>
// CHECK-NEXT:   wurst.store %array[%i], %i
// CHECK-NEXT:   %key = wurst.load %array[%i] : int
// CHECK-NEXT:   %table = wurst.hashtable_new
// CHECK-NEXT:   wurst.hashtable_save int %table[%i, %key], %i
// CHECK-NEXT:   %stored = wurst.hashtable_load int %table[%i, %key]
// CHECK-NEXT:   wurst.hashtable_flush %table[%i]
// CHECK-NEXT:   %index = wurst.to_index %table
// CHECK-NEXT:   %name = wurst.from_index %index : string
// CHECK-NEXT:   wurst.call @print(%name)
// CHECK-NEXT:   %box = wurst.new @Box
// CHECK-NEXT:   wurst.clear @Box_marks[%box]
// CHECK-NEXT:   %size = wurst.invoke @Shape area(%box) : int
// CHECK-NEXT:   %is = wurst.instance_of @Box %box
// CHECK-NEXT:   wurst.free @Box %box
// CHECK-NEXT:   %code = wurst.func_ref @state
// CHECK-NEXT:   wurst.protected_call @state(%size)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
