// RUN: wurst-opt %s -p wurst-cache-captures -t lua | filecheck %s
wurst.native @Use(int)
wurst.class @Task(1) attributes {closure}
wurst.field @Task_n of @Task : int
wurst.global @tasks[int] : object

// The read stays in its arm and in the loop that picks the closure.
// CHECK-LABEL: function inlined(
// CHECK:         for i = n, n do
// CHECK:           if c then
// CHECK-NEXT:        local [[N:\w+]] = Task_n[
// CHECK-NEXT:        for j = n, n do
// CHECK-NEXT:          Use([[N]])
wurst.func @inlined(%n: int, %c: bool) {
  wurst.for %l %i = %n to %n {
    %task = wurst.get @tasks[%i] : object
    wurst.if %c {
      wurst.for %m %j = %n to %n {
        %v = wurst.get @Task_n[%task] : int
        wurst.call @Use(%v)
        wurst.continue %m
      }
    }
    wurst.continue %l
  }
  wurst.return
}

// CHECK-LABEL: function not_in_a_loop(
// CHECK-NEXT:    Use(Task_n[task])
// CHECK-NEXT:    Use(Task_n[task])
wurst.func @not_in_a_loop(%task: object) {
  %a = wurst.get @Task_n[%task] : int
  wurst.call @Use(%a)
  %b = wurst.get @Task_n[%task] : int
  wurst.call @Use(%b)
  wurst.return
}
