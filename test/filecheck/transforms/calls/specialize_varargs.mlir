// RUN: wurst-opt %s -p wurst-specialize-varargs | filecheck %s
// RUN: wurst-opt %s -p wurst-specialize-varargs -t run | filecheck %s --check-prefix=PRINTS

wurst.native @I2S(int) -> string
wurst.native @println(string)

// The original stays, and each arity has one copy.
wurst.func @sum(%start: int, %xs: varargs<int>) -> int {
  %sum = wurst.for_varargs %each %x in %xs (%partial = %start) -> int {
    %more = wurst.add %partial, %x : int
    wurst.continue %each(%more)
  }
  wurst.return %sum
}
// CHECK:      wurst.func @sum(%start: int, %xs: varargs<int>)
// CHECK:      wurst.func @sum_2(%start: int, %xs1: int, %xs2: int) -> int attributes {source_name = "sum"} {
// CHECK-NEXT:   %more = wurst.add %start, %xs1 : int
// CHECK-NEXT:   %more_1 = wurst.add %more, %xs2 : int
// CHECK-NEXT:   wurst.return %more_1
// CHECK-NEXT: }
// CHECK-NEXT: wurst.func @sum_0(%start: int)
// CHECK-NEXT:   wurst.return %start

// Source cannot forward, but IR can.
wurst.func @forward(%xs: varargs<int>) -> int {
  %hundred = wurst.constant 100 : int
  %sum = wurst.call @sum(%hundred, %xs) : int
  wurst.return %sum
}
// CHECK:      wurst.func @forward(%xs: varargs<int>)
// CHECK:        wurst.call @sum(%hundred, %xs)
// CHECK:      wurst.func @forward_2(%xs1: int, %xs2: int)
// CHECK:        wurst.call @sum_2(%hundred, %xs1, %xs2)

// Counts the pairs x < y. The inner loop continues the outer one at an equal value.
wurst.func @rising(%xs: varargs<int>) -> int {
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %pairs = wurst.for_varargs %outer %y in %xs (%before = %zero) -> int {
    %all = wurst.for_varargs %inner %x in %xs (%count = %before) -> int {
      %same = wurst.eq %x, %y
      wurst.if %same { wurst.continue %outer(%count) }
      %above = wurst.gt %x, %y
      wurst.if %above { wurst.continue %inner(%count) }
      %more = wurst.add %count, %one : int
      wurst.continue %inner(%more)
    }
    wurst.break %outer(%all)
  }
  wurst.return %pairs
}
// CHECK:      wurst.func @rising_3(
// CHECK-NOT:    wurst.for_varargs
// CHECK:      wurst.class @Tally

wurst.class @Tally(1)
wurst.class @Plain(2) extends @Tally methods {add = @plain_add}
wurst.class @Mute(3) extends @Tally methods {add = @mute_add}
wurst.func @plain_add(%this: object, %xs: varargs<int>) -> int {
  %sum = wurst.call @forward(%xs) : int
  wurst.return %sum
}
wurst.func @mute_add(%this: object, %xs: varargs<int>) -> int {
  %zero = wurst.constant 0 : int
  wurst.return %zero
}

wurst.func @show(%xs: varargs<int>) {
  wurst.for_varargs %each %x in %xs {
    %text = wurst.call @I2S(%x) : string
    wurst.call @println(%text)
    wurst.continue %each
  }
  wurst.return
}

// CHECK-LABEL: wurst.func @main(
wurst.func @main() attributes {export} {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %five = wurst.constant 5 : int
  %none = wurst.call @sum(%one) : int
  %some = wurst.call @sum(%one, %two, %five) : int
  %forwarded = wurst.call @forward(%one, %two) : int
  %pairs = wurst.call @rising(%two, %one, %five) : int
  // CHECK: %none = wurst.call @sum_0(%one)
  // CHECK: %some = wurst.call @sum_2(%one, %two, %five)
  %plain = wurst.new @Plain
  %mute = wurst.new @Mute
  %single = wurst.invoke @Plain add(%plain, %five, %five) : int
  %several = wurst.invoke @Tally add(%mute, %five, %five) : int
  // CHECK: %single = wurst.call @plain_add_2(%plain, %five, %five)
  // CHECK: %several = wurst.invoke @Tally add(%mute, %five, %five)
  %reference = wurst.func_ref @show
  wurst.protected_call @show(%none, %some, %forwarded, %pairs, %single, %several)
  // CHECK: wurst.func_ref @show{{$}}
  // CHECK: wurst.protected_call @show_6(
  wurst.return
}
// PRINTS:      {{^}}1{{$}}
// PRINTS-NEXT: {{^}}8{{$}}
// PRINTS-NEXT: 103
// PRINTS-NEXT: {{^}}2{{$}}
// PRINTS-NEXT: 110
// PRINTS-NEXT: {{^}}0{{$}}
