// RUN: wurst-opt %s --split-input-file -p wurst-forward-loads | filecheck %s
// In each part a read follows a native, and stays if the native may run code that stores there.

wurst.native @Fire() attributes {callbacks = "events"}
wurst.global @games : code attributes {extern}
wurst.global @count : int
wurst.func @changes() {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}

// CHECK-LABEL: @callback_in_a_global_of_the_game
// CHECK: wurst.get @count
wurst.func @callback_in_a_global_of_the_game(%n: int) -> int {
  %code = wurst.func_ref @changes
  wurst.set @games, %code
  wurst.set @count, %n
  wurst.call @Fire()
  %x = wurst.get @count : int
  wurst.return %x
}

// -----

wurst.native @Fire() attributes {callbacks = "events"}
wurst.native @Later(code) attributes {effect = "writes", callbacks = "later"}
wurst.global @count : int
wurst.func @changes() {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}
wurst.func @gives() -> code {
  %code = wurst.func_ref @changes
  wurst.return %code
}

// CHECK-LABEL: @callback_that_a_callback_returns
// CHECK: wurst.get @count
wurst.func @callback_that_a_callback_returns(%n: int) -> int {
  %code = wurst.func_ref @gives
  wurst.call @Later(%code)
  wurst.set @count, %n
  wurst.call @Fire()
  %x = wurst.get @count : int
  wurst.return %x
}

// -----

wurst.native @Fire() attributes {callbacks = "events"}
wurst.global @count : int
wurst.func @changes() attributes {export} {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}

// CHECK-LABEL: @export_that_other_lua_may_call
// CHECK: wurst.get @count
wurst.func @export_that_other_lua_may_call(%n: int) -> int {
  wurst.set @count, %n
  wurst.call @Fire()
  %x = wurst.get @count : int
  wurst.return %x
}

// -----

wurst.native @Sleep() attributes {sleeps}
wurst.native @Later(code) attributes {effect = "writes", callbacks = "later"}
wurst.global @count : int

// CHECK-LABEL: @main_goes_on_meanwhile
// CHECK: wurst.get @count
wurst.func @main_goes_on_meanwhile() -> int {
  %two = wurst.constant 2 : int
  wurst.set @count, %two
  wurst.call @Sleep()
  %x = wurst.get @count : int
  wurst.return %x
}
wurst.func @main() attributes {export} {
  %one = wurst.constant 1 : int
  %code = wurst.func_ref @main_goes_on_meanwhile
  wurst.call @Later(%code)
  wurst.set @count, %one
  wurst.return
}

// -----

// Here no such code can run: a timer's callback, passed through a method, and `main` itself.
wurst.native @Fire() attributes {callbacks = "events"}
wurst.native @Sleep() attributes {sleeps}
wurst.native @Later(code) attributes {effect = "writes", callbacks = "later"}
wurst.class @Starter(1) methods {start = @start}
wurst.global @count : int
wurst.global @own : int
wurst.func @changes() {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}
wurst.func @start(%this: object, %code: code) {
  wurst.call @Later(%code)
  wurst.return
}

// CHECK-LABEL: @main
// CHECK-NOT: wurst.get
wurst.func @main(%n: int) -> int attributes {export} {
  %starter = wurst.new @Starter
  %code = wurst.func_ref @changes
  wurst.invoke @Starter start(%starter, %code)
  wurst.set @count, %n
  wurst.call @Fire()
  %x = wurst.get @count : int
  wurst.set @own, %n
  wurst.call @Sleep()
  %y = wurst.get @own : int
  %sum = wurst.add %x, %y : int
  wurst.return %sum
}

// -----

// A null argument of a function says nothing of the callbacks that it runs.
wurst.native @Each(handle, code) attributes {callbacks = "argument"}
wurst.class @Runner(1) methods {run = @enumerates}
wurst.global @count : int
wurst.func @changes() {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}
wurst.func @enumerates(%this: object, %group: handle) {
  %code = wurst.func_ref @changes
  wurst.call @Each(%group, %code)
  wurst.return
}

// CHECK-LABEL: @null_given_to_a_function
// CHECK: wurst.get @count
wurst.func @null_given_to_a_function(%n: int) -> int {
  %null = wurst.constant null : handle
  %runner = wurst.new @Runner
  wurst.set @count, %n
  wurst.invoke @Runner run(%runner, %null)
  %x = wurst.get @count : int
  wurst.return %x
}

// -----

// No native changes a constant of the game, and a function that nothing exports or names cannot run.
wurst.native @Fire() attributes {callbacks = "events"}
wurst.global @games : int attributes {extern, constant}
wurst.global @count : int
wurst.func @tested() attributes {test = "T.tested"} {
  %one = wurst.constant 1 : int
  wurst.set @count, %one
  wurst.return
}

// CHECK-LABEL: @constant_of_the_game
// CHECK: wurst.call @Fire
// CHECK-NOT: wurst.get
wurst.func @constant_of_the_game(%n: int) -> int, int, int {
  %first = wurst.get @games : int
  wurst.set @count, %n
  wurst.call @Fire()
  %second = wurst.get @games : int
  %x = wurst.get @count : int
  wurst.return %first, %second, %x
}
