// RUN: wurst-opt %s -p wurst-to-lua --print-debuginfo | filecheck %s
// A statement takes the location of an operand only if that can fail.

wurst.native @ask() -> int
wurst.global @count : int

// CHECK: lua.assign %count = {{.*}} loc("a.wurst":2:1)
wurst.func @native_call() {
  %n = wurst.call @ask() : int loc("a.wurst":1:1)
  wurst.set @count, %n loc("a.wurst":2:1)
  wurst.return
}

// CHECK: lua.assign %count = {{.*}} loc("a.wurst":4:1)
wurst.func @division_by_a_constant(%n: int) {
  %two = wurst.constant 2 : int
  %half = wurst.floor_div %n, %two : int loc("a.wurst":3:1)
  wurst.set @count, %half loc("a.wurst":4:1)
  wurst.return
}

// CHECK: lua.binary "<" {{.*}} loc("a.wurst":6:1)
wurst.func @condition(%n: int) {
  %two = wurst.constant 2 : int
  %is = wurst.lt %n, %two loc("a.wurst":5:1)
  wurst.if %is {
    wurst.set @count, %n
  } loc("a.wurst":6:1)
  wurst.return
}
