// RUN: wurst-opt %s -p wurst-forward-loads -t lua | filecheck %s
// What a native may change, by the parts of the game's state and by the callbacks that it can run.
wurst.native @X(handle) -> real attributes {effect = "reads", depends_on = "position"}
wurst.native @Name(handle) -> real attributes {effect = "reads"}
wurst.native @Show(real) attributes {effect = "writes", changes = ""}
wurst.native @Move() attributes {effect = "writes", changes = "position"}
wurst.native @Hurt() attributes {changes = "unit", callbacks = "events"}
wurst.native @Each(handle, handle) attributes {changes = "group", callbacks = "argument"}
wurst.native @Filter(code) -> handle attributes {effect = "writes", callbacks = "wraps"}
wurst.native @Start(bool, code) attributes {effect = "writes", callbacks = "later"}
wurst.native @Listen(code) attributes {effect = "writes"}
wurst.native @Sleep() attributes {sleeps}
wurst.global @by_event : real
wurst.global @by_filter : real
wurst.global @by_timer : real
wurst.global @by_export : real
wurst.global @filter : handle

wurst.func @on_event() {
  %one = wurst.constant 1.0 : real
  wurst.set @by_event, %one
  wurst.call @Hurt()
  wurst.return
}
wurst.func @on_filter() {
  %one = wurst.constant 1.0 : real
  wurst.set @by_filter, %one
  wurst.call @Hurt()
  wurst.return
}
wurst.func @on_timer() {
  %one = wurst.constant 1.0 : real
  wurst.set @by_timer, %one
  wurst.call @Hurt()
  wurst.return
}
wurst.func @on_export() attributes {export} {
  %one = wurst.constant 1.0 : real
  wurst.set @by_export, %one
  wurst.call @Hurt()
  wurst.return
}
wurst.func @register(%repeats: bool) {
  %event = wurst.func_ref @on_event
  wurst.call @Listen(%event)
  %timer = wurst.func_ref @on_timer
  wurst.call @Start(%repeats, %timer)
  %code = wurst.func_ref @on_filter
  %filter = wurst.call @Filter(%code) : handle
  wurst.set @filter, %filter
  wurst.return
}

// CHECK-LABEL: function fires_events(
// CHECK:         Hurt(
// CHECK-NEXT:    return by_event, v, v, by_export
wurst.func @fires_events(%v: real, %g: handle) -> real, real, real, real {
  wurst.set @by_event, %v
  wurst.set @by_filter, %v
  wurst.set @by_timer, %v
  wurst.set @by_export, %v
  wurst.call @Hurt()
  %event = wurst.get @by_event : real
  %filter = wurst.get @by_filter : real
  %timer = wurst.get @by_timer : real
  %export = wurst.get @by_export : real
  wurst.return %event, %filter, %timer, %export
}

// CHECK-LABEL: function enumerates(
// CHECK:         Each(
// CHECK-NEXT:    return by_event, by_filter, v, by_export
wurst.func @enumerates(%v: real, %g: handle) -> real, real, real, real {
  wurst.set @by_event, %v
  wurst.set @by_filter, %v
  wurst.set @by_timer, %v
  wurst.set @by_export, %v
  %f = wurst.get @filter : handle
  wurst.call @Each(%g, %f)
  %event = wurst.get @by_event : real
  %filter = wurst.get @by_filter : real
  %timer = wurst.get @by_timer : real
  %export = wurst.get @by_export : real
  wurst.return %event, %filter, %timer, %export
}

// CHECK-LABEL: function no_filter(
// CHECK:         Each(
// CHECK-NEXT:    return v, v, v, v
wurst.func @no_filter(%v: real, %g: handle) -> real, real, real, real {
  wurst.set @by_event, %v
  wurst.set @by_filter, %v
  wurst.set @by_timer, %v
  wurst.set @by_export, %v
  %f = wurst.constant null : handle
  wurst.call @Each(%g, %f)
  %event = wurst.get @by_event : real
  %filter = wurst.get @by_filter : real
  %timer = wurst.get @by_timer : real
  %export = wurst.get @by_export : real
  wurst.return %event, %filter, %timer, %export
}

// CHECK-LABEL: function sleeps(
// CHECK:         Sleep(
// CHECK-NEXT:    return by_event, by_filter, by_timer, by_export
wurst.func @sleeps(%v: real, %g: handle) -> real, real, real, real {
  wurst.set @by_event, %v
  wurst.set @by_filter, %v
  wurst.set @by_timer, %v
  wurst.set @by_export, %v
  wurst.call @Sleep()
  %event = wurst.get @by_event : real
  %filter = wurst.get @by_filter : real
  %timer = wurst.get @by_timer : real
  %export = wurst.get @by_export : real
  wurst.return %event, %filter, %timer, %export
}

// CHECK-LABEL: function parts(
// CHECK-NEXT:    local [[X:\w+]] = X(u)
// CHECK-NEXT:    Show(Name(u))
// CHECK-NEXT:    Show(Name(u))
// CHECK-NEXT:    Hurt()
// CHECK-NEXT:    Show([[X]])
// CHECK-NEXT:    Move()
// CHECK-NEXT:    return [[X]], X(u)
wurst.func @parts(%u: handle) -> real, real {
  %x = wurst.call @X(%u) : real
  %name = wurst.call @Name(%u) : real
  wurst.call @Show(%name)
  %name_again = wurst.call @Name(%u) : real
  wurst.call @Show(%name_again)
  wurst.call @Hurt()
  %same = wurst.call @X(%u) : real
  wurst.call @Show(%same)
  wurst.call @Move()
  %other = wurst.call @X(%u) : real
  wurst.return %x, %other
}

// A read is shared with its guard, unless the guard gives something else for null.
// CHECK-LABEL: function guarded(
// CHECK-COUNT-2: X(u)
// CHECK-NOT:     X(u)
wurst.func @guarded(%u: handle) -> real, real, real {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0.0 : real
  %far = wurst.constant 9.0 : real
  %none = wurst.eq %u, %null
  %a = wurst.if %none -> real {
    wurst.yield %zero
  } else {
    %x = wurst.call @X(%u) : real
    wurst.yield %x
  }
  %b = wurst.if %none -> real {
    wurst.yield %zero
  } else {
    %x = wurst.call @X(%u) : real
    wurst.yield %x
  }
  %c = wurst.if %none -> real {
    wurst.yield %far
  } else {
    %x = wurst.call @X(%u) : real
    wurst.yield %x
  }
  wurst.return %a, %b, %c
}
