// RUN: wurst-opt %s --split-input-file --verify-diagnostics --load %S/Inputs/mydialect.py

// A module is verified whatever its last op is.
wurst.func @f() -> int {
  %x = wurst.call @nowhere() : int
  wurst.return
}
// expected-error @+1 {{only declarations stand at the top of a wurst module}}
%c = arith.constant 1 : i32

// -----
wurst.func @f() {
  %least = wurst.constant -2147483648 : int
  %most = wurst.constant 2147483647 : int
  // expected-error @+1 {{2147483652 is out of range: int is from -2147483648 to 2147483647}}
  %wide = wurst.constant 2147483652 : int
  wurst.return
}

// -----
// expected-error @+1 {{-2147483649 is out of range}}
wurst.global @g : int = -2147483649

// -----
wurst.func @f() {
  // expected-error @+1 {{2 is out of range: bool is from 0 to 1}}
  %b = wurst.constant 2 : bool
  wurst.return
}

// -----
wurst.func @f(%a: int) {
  // expected-error @+1 {{the step is out of range}}
  wurst.for %l %i = %a to %a step 4294967296 {
    wurst.continue %l
  }
  wurst.return
}

// -----
// expected-error @+1 {{`effect` takes one of "pure", "reads", "writes", and has "write"}}
wurst.native @Kill(int) attributes {effect = "write"}

// -----
// expected-error @+1 {{`clientlocal` is not known: did you mean `client_local`?}}
wurst.native @Get() -> int attributes {effect = "reads", clientlocal}

// -----
// expected-error @+1 {{`no_inline` is not known: did you mean `noinline`?}}
wurst.func @main() attributes {export, no_inline} {
  wurst.return
}

// -----
// expected-error @+1 {{`export` takes no value, and has false}}
wurst.func @main() attributes {export = false} {
  wurst.return
}

// -----
// expected-error @+1 {{`noinline` is said of a wurst.func}}
wurst.native @Get() attributes {noinline}

// -----
wurst.global @other : int
// expected-error @+1 {{`initializer` takes the symbol of a wurst.func}}
wurst.global @g : int attributes {initializer = @other}

// -----
wurst.func @f() {
  // expected-error @+1 {{`size` takes a number that is not negative}}
  %a = wurst.local {size = "6"} : array<int>
  wurst.return
}

// -----
// The verifier of an outside op runs on each, even where one of the same shape has passed.
wurst.func @f(%a: int) {
  %x = my.max %a, %a : int
  // expected-error @+1 {{my.max: it is broken}}
  %y = my.max %a, %a {broken} : int
  wurst.return
}

// -----
wurst.func @f(%a: int) {
  // expected-error @+1 {{arith.addi: operand 'lhs' at position 0 does not verify}}
  %x = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<none>}> : (!wurst.int, !wurst.int) -> !wurst.int
  wurst.return
}

// -----
wurst.func @f() {
  "test.op"() ({
    // expected-error @+1 {{it cannot leave the function from inside test.op}}
    wurst.return
  }) : () -> ()
  wurst.return
}

// -----
wurst.func @f() {
  wurst.block %done {
    "test.op"() ({
      // expected-error @+1 {{is a label or a local from outside test.op}}
      wurst.break %done
    }) : () -> ()
    wurst.break %done
  }
  wurst.return
}

// -----
wurst.func @f() {
  %slot = wurst.local : slot<int>
  // expected-error @+1 {{a slot<int> cannot be passed on or stored}}
  "test.op"(%slot) : (!wurst.slot<int>) -> ()
  wurst.return
}

// -----
wurst.func @f() {
  // expected-error @+1 {{a block of a wurst op ends in one of this dialect's exits}}
  "test.termop"() : () -> ()
}

// -----
// A line that is made after an earlier one is refused for the same faults.
wurst.func @f(%a: int) {
  %b = wurst.neg %a : int
  // expected-error @+1 {{%b is already defined}}
  %b = wurst.neg %a : int
  wurst.return
}
