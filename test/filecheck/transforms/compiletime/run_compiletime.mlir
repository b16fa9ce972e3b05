// RUN: wurst-opt %s --split-input-file --verify-diagnostics -p wurst-run-compiletime | filecheck %s

// The numbers give the order, and each expression has one value. Links to compile-time code go.
// CHECK: wurst.global @count : int{{$}}
wurst.global @count : int attributes {initializer = @start}
wurst.func @start() {
  %ten = wurst.constant 10 : int
  wurst.set @count, %ten
  wurst.return
}
// CHECK: wurst.func @read() -> int {
wurst.func @read() -> int attributes {compiletime = 2} {
  %count = wurst.get @count : int
  wurst.return %count
}
wurst.func @double() attributes {compiletime = 1} {
  %now = wurst.is_compiletime
  wurst.if %now {
    %count = wurst.get @count : int
    %twice = wurst.add %count, %count : int
    wurst.set @count, %twice
  }
  wurst.return
}
// CHECK-LABEL: @main
// CHECK-NEXT:  %a = wurst.constant 20 : int
// CHECK-NEXT:  %b = wurst.constant 20 : int
// CHECK-NEXT:  %now = wurst.constant false : bool
// CHECK-NEXT:  %later = wurst.call @read() : int
// CHECK-NEXT:  wurst.return
wurst.func @main() attributes {export} {
  wurst.compiletime_state
  %a = wurst.compiletime @read() : int
  %b = wurst.compiletime @read() : int
  %now = wurst.is_compiletime
  %later = wurst.call @read() : int
  wurst.return
}

// -----

// Only the object that the result reaches is made again.
wurst.class @Node(1)
wurst.field @Node_next of @Node : object
wurst.func @knot() -> object attributes {compiletime = 0} {
  %garbage = wurst.new @Node
  %node = wurst.new @Node
  wurst.set @Node_next[%node], %node
  wurst.return %node
}
// CHECK-LABEL: @main
// CHECK-NEXT:  wurst.call @create_compiletime_state()
// CHECK-NEXT:  wurst.call @fill_compiletime_state()
// CHECK-NEXT:  %node = wurst.get @compiletime_Node : object
wurst.func @main() attributes {export} {
  wurst.compiletime_state
  %node = wurst.compiletime @knot() : object
  wurst.return
}
// CHECK-LABEL: wurst.func @create_compiletime_state
// CHECK-NEXT:  %[[NEW:.*]] = wurst.new @Node
// CHECK-NEXT:  wurst.set @compiletime_Node, %[[NEW]]
// CHECK-NEXT:  wurst.return
// CHECK-LABEL: wurst.func @fill_compiletime_state
// CHECK:       wurst.set @Node_next[

// -----

wurst.func @table() -> handle attributes {compiletime = 0} {
  %table = wurst.hashtable_new
  wurst.return %table
}
wurst.func @main() attributes {export} {
  // expected-error @+1 {{no wurst.compiletime_state restores it}}
  %table = wurst.compiletime @table() : handle
  wurst.return
}

// -----

wurst.func @plain() {
  wurst.return
}
wurst.func @main() attributes {export} {
  // expected-error @+1 {{needs a function with no parameters and a compiletime number}}
  wurst.compiletime @plain()
  wurst.return
}
