// RUN: wurst-opt %s -p wurst-trim-signatures | filecheck %s

wurst.native @use(int) -> int
wurst.native @later(code)
wurst.class @Shape(1) methods {area = @method}

// Once its result goes it does nothing, and so do its calls.
wurst.func @twice(%x: int) -> int {
  %sum = wurst.add %x, %x : int
  wurst.return %sum
}
// CHECK:      wurst.native @use(int) -> int
// CHECK-NEXT: wurst.native @later(code)
// CHECK-NEXT: wurst.class @Shape(1) methods {area = @method}
// CHECK-NEXT: wurst.func @twice() {
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// `%depth` only goes round the recursion, and `%scale` only to a call that goes.
wurst.func @log(%depth: int, %x: int, %scale: int) -> int, int {
  %ignored = wurst.call @twice(%scale) : int
  %next = wurst.call @use(%x) : int
  %a, %b = wurst.call @log(%depth, %next, %x) : int, int
  wurst.return %x, %next
}
// CHECK-NEXT: wurst.func @log(%x: int) -> int {
// CHECK-NEXT:   %next = wurst.call @use(%x) : int
// CHECK-NEXT:   %b = wurst.call @log(%next) : int
// CHECK-NEXT:   wurst.return %next
// CHECK-NEXT: }

// A class or the game relies on these signatures.
wurst.func @method(%this: object, %x: int) -> int {
  %result = wurst.call @use(%x) : int
  wurst.return %result
}
// CHECK-NEXT: wurst.func @method(%this: object, %x: int) -> int {
// CHECK-NEXT:   %result = wurst.call @use(%x) : int
// CHECK-NEXT:   wurst.return %result
// CHECK-NEXT: }
wurst.func @callback() -> bool {
  %true = wurst.constant true : bool
  wurst.return %true
}
// CHECK-NEXT: wurst.func @callback() -> bool {
// CHECK-NEXT:   %true = wurst.constant true : bool
// CHECK-NEXT:   wurst.return %true
// CHECK-NEXT: }

// An argument's effect stays.
wurst.func @main(%unused: int) attributes {export} {
  %one = wurst.constant 1 : int
  %effect = wurst.call @use(%one) : int
  %a, %b = wurst.call @log(%effect, %one, %one) : int, int
  %shape = wurst.new @Shape
  %area = wurst.call @method(%shape, %b) : int
  %code = wurst.func_ref @callback
  wurst.call @later(%code)
  wurst.return
}
// CHECK-NEXT: wurst.func @main(%unused: int) attributes {export} {
// CHECK-NEXT:   %one = wurst.constant 1 : int
// CHECK-NEXT:   %effect = wurst.call @use(%one) : int
// CHECK-NEXT:   %b = wurst.call @log(%one) : int
// CHECK-NEXT:   %shape = wurst.new @Shape
// CHECK-NEXT:   %area = wurst.call @method(%shape, %b) : int
// CHECK-NEXT:   %code = wurst.func_ref @callback
// CHECK-NEXT:   wurst.call @later(%code)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
