// RUN: wurst-opt %s -p wurst-merge-branches | filecheck %s

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @traced()
wurst.native @is_host() -> bool attributes {effect = "reads", client_local}
wurst.global @count : int

wurst.func @head_and_tail(%c: bool, %a: int) {
  wurst.if %c {
    %count = wurst.get @count : int
    wurst.call @use(%count)
    wurst.call @use(%a)
    wurst.set @count, %a
  } else {
    %count = wurst.get @count : int
    wurst.call @use(%count)
    wurst.set @count, %a
  }
  wurst.return
}
// CHECK:      wurst.native @use(int) attributes {effect = "writes"}
// CHECK-NEXT: wurst.native @traced()
// CHECK-NEXT: wurst.native @is_host() -> bool attributes {effect = "reads", client_local}
// CHECK-NEXT: wurst.global @count : int
// CHECK-NEXT: wurst.func @head_and_tail(%c: bool, %a: int) {
// CHECK-NEXT:   %count = wurst.get @count : int
// CHECK-NEXT:   wurst.call @use(%count)
// CHECK-NEXT:   wurst.if %c {
// CHECK-NEXT:     wurst.call @use(%a)
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.set @count, %a
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// Nothing leaves a client-local branch, also where the condition arrives as an argument.
wurst.func @client_local(%c: bool, %a: int) {
  wurst.if %c {
    wurst.call @use(%a)
    wurst.call @traced()
    wurst.set @count, %a
  } else {
    wurst.call @use(%a)
    wurst.set @count, %a
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @client_local(%c: bool, %a: int) {
// CHECK-NEXT:   wurst.if %c {
// CHECK-NEXT:     wurst.call @use(%a)
// CHECK-NEXT:     wurst.call @traced()
// CHECK-NEXT:     wurst.set @count, %a
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.call @use(%a)
// CHECK-NEXT:     wurst.set @count, %a
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// A stack trace tells these two calls apart.
wurst.func @traced_calls(%c: bool, %a: int) {
  %host = wurst.call @is_host() : bool
  wurst.call @client_local(%host, %a)
  wurst.if %c {
    wurst.call @traced()
  } else {
    wurst.call @traced()
  }
  wurst.return
}
// CHECK-NEXT: wurst.func @traced_calls(%c: bool, %a: int) {
// CHECK-NEXT:   %host = wurst.call @is_host() : bool
// CHECK-NEXT:   wurst.call @client_local(%host, %a)
// CHECK-NEXT:   wurst.if %c {
// CHECK-NEXT:     wurst.call @traced()
// CHECK-NEXT:   } else {
// CHECK-NEXT:     wurst.call @traced()
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
