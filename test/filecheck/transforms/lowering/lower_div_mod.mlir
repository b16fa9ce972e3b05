// RUN: wurst-opt %s -p wurst-lower-div-mod -t lua | filecheck %s
// RUN: wurst-opt %s -p 'wurst-lower-div-mod{percent}' -t lua | filecheck %s --check-prefix=PERCENT
// test/transforms/hot_path/test_div_mod.py runs these on every combination of signs.

wurst.func @quotient(%a: int, %b: int) -> int {
  %q = wurst.div %a, %b : int
  wurst.return %q
}
// CHECK-LABEL: function quotient(a, b)
// CHECK-NEXT:    local q = (a // b)
// CHECK-NEXT:    if ((q < 0) and ((q * b) ~= a)) then
// CHECK-NEXT:      q = (q + 1)
// CHECK-NEXT:    end
// CHECK-NEXT:    return q

wurst.func @eighth(%a: int) -> int {
  %eight = wurst.constant 8 : int
  %q = wurst.div %a, %eight : int
  wurst.return %q
}
// CHECK-LABEL: function eighth(a)
// CHECK-NEXT:    local q = (a // 8)
// CHECK-NEXT:    if (q < 0) then
// CHECK-NEXT:      q = ((a + 7) // 8)
// CHECK-NEXT:    end
// CHECK-NEXT:    return q

wurst.func @modulus(%a: int, %b: int) -> int {
  %r = wurst.mod %a, %b : int
  wurst.return %r
}
// CHECK-LABEL: function modulus(a, b)
// CHECK-NEXT:    local r = math.fmod(a, b)
// CHECK-NEXT:    if (r < 0) then
// CHECK-NEXT:      r = (r + b)
// PERCENT-LABEL: function modulus(a, b)
// PERCENT:         if (b > 0) then
// PERCENT-NEXT:      (a % b)
// PERCENT:           math.fmod(a, b)

wurst.func @low_bits(%a: int) -> int {
  %eight = wurst.constant 8 : int
  %r = wurst.mod %a, %eight : int
  wurst.return %r
}
// CHECK-LABEL: function low_bits(a)
// CHECK-NEXT:    local r = math.fmod(a, 8)
// PERCENT-LABEL: function low_bits(a)
// PERCENT-NEXT:    return (a % 8)

// `%` is wrong for a negative divisor.
wurst.func @negative_divisor(%a: int) -> int {
  %divisor = wurst.constant -8 : int
  %r = wurst.mod %a, %divisor : int
  wurst.return %r
}
// PERCENT-LABEL: function negative_divisor(a)
// PERCENT:         math.fmod(a, -8)

// Source `mod` on reals is neither `math.fmod` nor `%`.
wurst.func @real_modulus(%a: real, %b: real) -> real {
  %r = wurst.mod %a, %b : real
  wurst.return %r
}
// CHECK-LABEL: function real_modulus(a, b)
// CHECK-NOT:     {{fmod|%}}
// CHECK:         (a / b)
// CHECK-NOT:     {{fmod|%}}
// PERCENT-LABEL: function real_modulus(a, b)
// PERCENT-NOT:     {{fmod|%}}

// The raw operations are ops, and print as they are.
wurst.func @raw(%i: int, %x: real) -> int, real {
  %whole = wurst.floor_div %i, %i : int
  %rest = wurst.remainder %x, %x : real
  wurst.return %whole, %rest
}
// CHECK-LABEL: function raw(i, x)
// CHECK:         (i // i)
// CHECK:         math.fmod(x, x)
// CHECK-NOT:   function
// PERCENT-LABEL: function raw(i, x)
