// RUN: wurst-opt %s --split-input-file -p wurst-propagate-constants | filecheck %s
// In each part but the last, something may read the global's first value.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.global @size : int
wurst.func @setup() {
  %eight = wurst.constant 8 : int
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.return
  }
  wurst.set @size, %eight
  wurst.return
}

// CHECK-LABEL: @after_a_return
// CHECK: wurst.get @size
wurst.func @after_a_return() {
  %size = wurst.get @size : int
  wurst.call @use(%size)
  wurst.return
}
wurst.func @main() attributes {export} {
  wurst.call @setup()
  wurst.call @after_a_return()
  wurst.return
}

// -----

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}
wurst.global @aborted : int
wurst.global @called : int
wurst.global @repeated : int
wurst.global @divided : int
wurst.func @may_abort() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}
wurst.func @aborts() {
  %eight = wurst.constant 8 : int
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.set @aborted, %eight
  wurst.return
}
wurst.func @calls() {
  %eight = wurst.constant 8 : int
  wurst.call @may_abort()
  wurst.set @called, %eight
  wurst.return
}
wurst.func @calls_again() {
  %eight = wurst.constant 8 : int
  wurst.call @may_abort()
  wurst.set @repeated, %eight
  wurst.return
}
wurst.func @divides() {
  %eight = wurst.constant 8 : int
  %n = wurst.call @ask() : int
  %q = wurst.div %eight, %n : int
  wurst.set @divided, %eight
  wurst.return
}

// CHECK-LABEL: @after_a_failure
// CHECK: wurst.get @aborted
// CHECK: wurst.get @called
// CHECK: wurst.get @repeated
// CHECK: wurst.get @divided
wurst.func @after_a_failure() {
  %a = wurst.get @aborted : int
  wurst.call @use(%a)
  %b = wurst.get @called : int
  wurst.call @use(%b)
  %c = wurst.get @repeated : int
  wurst.call @use(%c)
  %d = wurst.get @divided : int
  wurst.call @use(%d)
  wurst.return
}
wurst.func @main() attributes {export} {
  wurst.protected_call @aborts()
  wurst.protected_call @calls()
  wurst.protected_call @calls_again()
  wurst.protected_call @divides()
  wurst.call @after_a_failure()
  wurst.return
}

// -----

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @run(code)
wurst.global @size : int

// CHECK-LABEL: @callback
// CHECK: wurst.get @size
wurst.func @callback() {
  %size = wurst.get @size : int
  wurst.call @use(%size)
  wurst.return
}
wurst.func @main() attributes {export} {
  %eight = wurst.constant 8 : int
  %code = wurst.func_ref @callback
  wurst.call @run(%code)
  wurst.set @size, %eight
  wurst.return
}

// -----

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}
wurst.global @size : int
wurst.func @aborts() {
  wurst.abort
}
wurst.func @harmless() {
  %two = wurst.constant 2 : int
  %n = wurst.call @ask() : int
  %half = wurst.div %n, %two : int
  wurst.call @use(%half)
  wurst.return
}

// CHECK-LABEL: @after_sure_stores
// CHECK-NOT: wurst.get @size
// CHECK: wurst.return
wurst.func @after_sure_stores() {
  %size = wurst.get @size : int
  wurst.call @use(%size)
  wurst.return
}
wurst.func @main() attributes {export} {
  %eight = wurst.constant 8 : int
  wurst.protected_call @aborts()
  wurst.call @harmless()
  wurst.call @harmless()
  wurst.set @size, %eight
  wurst.call @after_sure_stores()
  wurst.return
}
