// RUN: wurst-opt %s -t lua | filecheck %s
// Only a local that holds a handle is set to nil before a wait.

wurst.native @wait() attributes {sleeps}
wurst.native @make() -> handle
wurst.native @ask() -> int
wurst.native @use(int, int)

// CHECK-LABEL: function waits()
// CHECK-NEXT:    local n = ask()
// CHECK-NEXT:    use(n, n)
// CHECK-NEXT:    make()
// CHECK-NEXT:    wait()
// CHECK-NEXT:  end
wurst.func @waits() {
  %n = wurst.call @ask() : int loc(callsite("a.wurst":1:1 at "a.wurst":9:1))
  wurst.call @use(%n, %n)
  %unused = wurst.call @make() : handle loc(callsite("a.wurst":2:1 at "a.wurst":9:1))
  wurst.call @wait()
  wurst.return
}
