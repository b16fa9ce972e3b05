// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-cache-captures | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.class @Plain(1)
wurst.field @Plain_value of @Plain : int
wurst.class @Action(2) methods {run = @run, stop = @stop, ping = @ping} attributes {closure}
wurst.field @Action_once of @Action : int
wurst.field @Action_marks of @Action[int] : int
wurst.field @Action_late of @Action : int

// Only a closure's captures never change.
wurst.func @run(%this: object, %k: int) {
  wurst.loop %l {
    %a = wurst.get @Plain_value[%this] : int
    wurst.call @use(%a)
    %b = wurst.get @Action_marks[%this, %k] : int
    wurst.call @use(%b)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @stop(%this: object) {
  wurst.loop %l {
    %a = wurst.get @Action_late[%this] : int
    wurst.call @use(%a)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @ping() {
  wurst.return
}

wurst.func @fills_late(%x: int) {
  %action = wurst.new @Action
  %other = wurst.new @Plain
  wurst.set @Action_late[%action], %x
  wurst.return
}

// Its captures are stored after it is made.
wurst.func @reads_a_new_closure(%x: int) {
  %action = wurst.new @Action
  wurst.set @Action_once[%action], %x
  wurst.loop %l {
    %a = wurst.get @Action_once[%action] : int
    wurst.call @use(%a)
    wurst.continue %l
  }
  wurst.return
}

// Outside the closure's own code, and outside loops, neither read may be needed.
wurst.func @reads_in_two_arms(%action: object, %c: bool, %d: bool) {
  wurst.if %c {
    %a = wurst.get @Action_once[%action] : int
    wurst.call @use(%a)
  }
  wurst.if %d {
    %a = wurst.get @Action_once[%action] : int
    wurst.call @use(%a)
  }
  wurst.return
}
