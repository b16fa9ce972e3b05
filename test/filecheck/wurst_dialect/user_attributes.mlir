// RUN: wurst-opt %s | wurst-opt --print-op-generic | wurst-opt | filecheck %s
// What a user puts on an op survives printing.

// CHECK:      wurst.global @g : int attributes {mine}
wurst.global @g : int attributes {mine}
// CHECK-NEXT: wurst.func @f(%c: bool) -> int attributes {my.inline = 3 : i64} {
// CHECK-NEXT:   %one = wurst.constant 1 {mine} : int
// CHECK-NEXT:   wurst.if %c attributes {mine} {
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield {mine}
// CHECK-NEXT:   }
// CHECK-NEXT:   %r = wurst.for %l %i = %one to %one (%sum = %one) -> int attributes {mine} {
// CHECK-NEXT:     wurst.continue %l(%sum) {mine}
wurst.func @f(%c: bool) -> int attributes {my.inline = 3} {
  %one = "wurst.constant"() <{literal = #builtin.int<1>}> {mine} : () -> !wurst.int
  "wurst.if"(%c) ({
    "wurst.yield"() : () -> ()
  }, {
    "wurst.yield"() {mine} : () -> ()
  }) {mine} : (!wurst.bool) -> ()
  %r = wurst.for %l %i = %one to %one (%sum = %one) -> int attributes {mine} {
    wurst.continue %l(%sum) {mine}
  }
  wurst.return %r
}
