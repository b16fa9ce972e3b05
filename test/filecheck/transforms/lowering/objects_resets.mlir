// RUN: wurst-opt %s -t lua | filecheck %s
// A field needs no reset after `new` only if it is surely stored before anything can see it.

wurst.native @use(int) attributes {effect = "writes"}
wurst.class @Box(1)
wurst.field @Box_value of @Box : int
wurst.field @Box_next of @Box : object
wurst.global @last : object
wurst.func @look() {
  wurst.return
}
wurst.func @release(%box: object) {
  wurst.free @Box %box
  wurst.return
}

// CHECK-LABEL: function read_first(
// CHECK: Box_value[{{.*}}] = 0
wurst.func @read_first(%n: int) {
  %box = wurst.new @Box
  %old = wurst.get @Box_value[%box] : int
  wurst.set @Box_value[%box], %n
  wurst.call @use(%old)
  wurst.return
}

// CHECK-LABEL: function seen_by_a_call(
// CHECK: Box_value[{{.*}}] = 0
wurst.func @seen_by_a_call(%n: int) {
  %box = wurst.new @Box
  wurst.set @last, %box
  wurst.call @look()
  wurst.set @Box_value[%box], %n
  wurst.return
}

// CHECK-LABEL: function stored_in_another(
// CHECK: Box_value[{{.*}}] = 0
wurst.func @stored_in_another(%other: object, %n: int) {
  %box = wurst.new @Box
  wurst.set @Box_value[%other], %n
  wurst.set @last, %box
  wurst.return
}

// CHECK-LABEL: function call_that_cannot_see_it(
// CHECK-NOT: Box_value[{{.*}}] = 0
// CHECK: Box_value[{{.*}}] = n
wurst.func @call_that_cannot_see_it(%n: int, %other: object) {
  %box = wurst.new @Box
  wurst.set @Box_next[%box], %other
  wurst.call @look()
  wurst.set @Box_value[%box], %n
  wurst.return
}

// CHECK-LABEL: function nothing_runs_between(
// CHECK-NOT: Box_value[{{.*}}] = 0
// CHECK: Box_value[{{.*}}] = n
wurst.func @nothing_runs_between(%n: int, %c: bool) {
  %box = wurst.new @Box
  wurst.set @last, %box
  wurst.if %c {
    wurst.set @last, %box
  }
  wurst.set @Box_value[%box], %n
  wurst.return
}
