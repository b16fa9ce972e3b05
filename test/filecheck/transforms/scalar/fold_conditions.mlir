// RUN: wurst-opt %s -p wurst-fold-conditions | filecheck %s

wurst.native @use(varargs<bool>)
wurst.native @GetUnitX(handle) -> real attributes {effect = "reads"}
wurst.class @Node(1)
wurst.global @current : object

wurst.func @repeated_guard(%u: handle) -> real {
  %null = wurst.constant null : handle
  %zero = wurst.constant 0.0 : real
  %missing = wurst.eq %u, %null
  wurst.if %missing {
    wurst.return %zero
  }
  %present = wurst.ne %null, %u
  %x = wurst.if %present -> real {
    %asked = wurst.call @GetUnitX(%u) : real
    wurst.yield %asked
  } else {
    wurst.yield %zero
  }
  wurst.return %x
}
// CHECK:      wurst.native @use(varargs<bool>)
// CHECK-NEXT: wurst.native @GetUnitX(handle) -> real attributes {effect = "reads"}
// CHECK-NEXT: wurst.class @Node(1)
// CHECK-NEXT: wurst.global @current : object
// CHECK-NEXT: wurst.func @repeated_guard(%u: handle) -> real {
// CHECK-NEXT:   %null = wurst.constant null : handle
// CHECK-NEXT:   %zero = wurst.constant 0.0 : real
// CHECK-NEXT:   %missing = wurst.eq %u, %null
// CHECK-NEXT:   wurst.if %missing {
// CHECK-NEXT:     wurst.return %zero
// CHECK-NEXT:   }
// CHECK-NEXT:   %asked = wurst.call @GetUnitX(%u) : real
// CHECK-NEXT:   wurst.return %asked
// CHECK-NEXT: }

// Both sides of an `and` hold in its arm, but neither is known after it.
wurst.func @conjunction(%a: int, %b: int) {
  %two = wurst.constant 2 : int
  %three = wurst.constant 3 : int
  %false = wurst.constant false : bool
  %less = wurst.lt %b, %a
  %both = wurst.if %less -> bool {
    %is_two = wurst.eq %a, %two
    wurst.yield %is_two
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    %is_three = wurst.eq %a, %three
    %at_least = wurst.ge %a, %b
    wurst.call @use(%is_three, %at_least)
  }
  %after = wurst.eq %a, %two
  wurst.call @use(%after)
  wurst.return
}
// CHECK-NEXT: wurst.func @conjunction(%a: int, %b: int) {
// CHECK-NEXT:   %two = wurst.constant 2 : int
// CHECK-NEXT:   %false = wurst.constant false : bool
// CHECK-NEXT:   %at_least = wurst.constant true : bool
// CHECK-NEXT:   %less = wurst.lt %b, %a
// CHECK-NEXT:   %both = wurst.if %less -> bool {
// CHECK-NEXT:     %is_two = wurst.eq %a, %two
// CHECK-NEXT:     wurst.yield %is_two
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.yield %false
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.if %both {
// CHECK-NEXT:     wurst.call @use(%false, %at_least)
// CHECK-NEXT:   }
// CHECK-NEXT:   %after = wurst.eq %a, %two
// CHECK-NEXT:   wurst.call @use(%after)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// A NaN fails both comparisons, and a global that is read again may have changed.
wurst.func @unknown(%x: real, %y: real) {
  %null = wurst.constant null : object
  %less = wurst.lt %x, %y
  wurst.if %less {
    wurst.return
  }
  %first = wurst.get @current : object
  %missing = wurst.eq %first, %null
  wurst.if %missing {
    wurst.return
  }
  wurst.call @use()
  %at_least = wurst.ge %x, %y
  %second = wurst.get @current : object
  %gone = wurst.eq %second, %null
  wurst.call @use(%at_least, %gone)
  wurst.return
}
// CHECK-NEXT: wurst.func @unknown(%x: real, %y: real) {
// CHECK-NEXT:   %null = wurst.constant null : object
// CHECK-NEXT:   %less = wurst.lt %x, %y
// CHECK-NEXT:   wurst.if %less {
// CHECK-NEXT:     wurst.return
// CHECK-NEXT:   }
// CHECK-NEXT:   %first = wurst.get @current : object
// CHECK-NEXT:   %missing = wurst.eq %first, %null
// CHECK-NEXT:   wurst.if %missing {
// CHECK-NEXT:     wurst.return
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.call @use()
// CHECK-NEXT:   %at_least = wurst.ge %x, %y
// CHECK-NEXT:   %second = wurst.get @current : object
// CHECK-NEXT:   %gone = wurst.eq %second, %null
// CHECK-NEXT:   wurst.call @use(%at_least, %gone)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

wurst.func @made_if_missing(%node: object) {
  %null = wurst.constant null : object
  %missing = wurst.eq %node, %null
  %sure = wurst.if %missing -> object {
    %made = wurst.new @Node
    wurst.yield %made
  } else {
    wurst.yield %node
  }
  %still = wurst.eq %sure, %null
  wurst.call @use(%still)
  wurst.return
}
// CHECK-NEXT: wurst.func @made_if_missing(%node: object) {
// CHECK-NEXT:   %still = wurst.constant false : bool
// CHECK-NEXT:   wurst.call @use(%still)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
