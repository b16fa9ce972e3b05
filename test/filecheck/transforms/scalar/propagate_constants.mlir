// RUN: wurst-opt %s -p wurst-propagate-constants | filecheck %s

wurst.native @use(varargs<int>) attributes {effect = "writes"}
wurst.native @input() -> int attributes {effect = "writes"}
wurst.native @run(code)
wurst.native @is_host() -> bool attributes {effect = "reads", client_local}
wurst.class @Unit(1)
wurst.field @Unit_bonus of @Unit : int
wurst.field @Unit_life of @Unit : int
wurst.global @debug : bool
wurst.global @width : int
wurst.global @area : int
wurst.global @read_early : int
wurst.global @counted : int
wurst.global @read_by_callback : int
wurst.global @after_failure : int
wurst.global @theirs : int attributes {extern}
wurst.global @host_only : int

// `%factor` is 8 at both calls, also through the recursion, and `%x` is not.
wurst.func @scale(%x: int, %factor: int) -> int {
  %again = wurst.gt %x, %factor
  wurst.if %again {
    %inner = wurst.call @scale(%factor, %factor) : int
    wurst.return %inner
  }
  wurst.return %factor
}
// CHECK:      wurst.native @use(varargs<int>) attributes {effect = "writes"}
// CHECK-NEXT: wurst.native @input() -> int attributes {effect = "writes"}
// CHECK-NEXT: wurst.native @run(code)
// CHECK-NEXT: wurst.native @is_host() -> bool attributes {effect = "reads", client_local}
// CHECK-NEXT: wurst.class @Unit(1)
// CHECK-NEXT: wurst.field @Unit_bonus of @Unit : int
// CHECK-NEXT: wurst.field @Unit_life of @Unit : int
// CHECK-NEXT: wurst.global @debug : bool
// CHECK-NEXT: wurst.global @width : int
// CHECK-NEXT: wurst.global @area : int
// CHECK-NEXT: wurst.global @read_early : int
// CHECK-NEXT: wurst.global @counted : int
// CHECK-NEXT: wurst.global @read_by_callback : int
// CHECK-NEXT: wurst.global @after_failure : int
// CHECK-NEXT: wurst.global @theirs : int attributes {extern}
// CHECK-NEXT: wurst.global @host_only : int
// CHECK-NEXT: wurst.func @scale(%x: int, %factor: int) -> int {
// CHECK-NEXT:   %inner = wurst.constant 8 : int
// CHECK-NEXT:   %again = wurst.gt %x, %inner
// CHECK-NEXT:   wurst.if %again {
// CHECK-NEXT:     %inner_1 = wurst.call @scale(%inner, %inner) : int
// CHECK-NEXT:   }
// CHECK-NEXT:   wurst.return %inner
// CHECK-NEXT: }

wurst.func @callback() {
  %seen = wurst.get @read_by_callback : int
  wurst.call @use(%seen)
  wurst.return
}
// CHECK-NEXT: wurst.func @callback() {
// CHECK-NEXT:   %seen = wurst.get @read_by_callback : int
// CHECK-NEXT:   wurst.call @use(%seen)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

wurst.func @initialise() {
  %eight = wurst.constant 8 : int
  wurst.set @width, %eight
  %width = wurst.get @width : int
  %area = wurst.mul %width, %width : int
  wurst.set @area, %area
  %counted = wurst.get @counted : int
  %more = wurst.add %counted, %eight : int
  wurst.set @counted, %more
  %early = wurst.get @read_early : int
  wurst.set @read_early, %eight
  %code = wurst.func_ref @callback
  wurst.call @run(%code)
  wurst.set @read_by_callback, %eight
  %divisor = wurst.call @input() : int
  %quotient = wurst.div %early, %divisor : int
  wurst.set @after_failure, %eight
  wurst.return
}
// CHECK-NEXT: wurst.func @initialise() {
// CHECK-NEXT:   %width = wurst.constant 8 : int
// CHECK-NEXT:   %area = wurst.constant 64 : int
// CHECK-NEXT:   wurst.set @width, %width
// CHECK-NEXT:   wurst.set @area, %area
// CHECK-NEXT:   %counted = wurst.get @counted : int
// CHECK-NEXT:   %more = wurst.add %counted, %width : int
// CHECK-NEXT:   wurst.set @counted, %more
// CHECK-NEXT:   %early = wurst.get @read_early : int
// CHECK-NEXT:   wurst.set @read_early, %width
// CHECK-NEXT:   %code = wurst.func_ref @callback
// CHECK-NEXT:   wurst.call @run(%code)
// CHECK-NEXT:   wurst.set @read_by_callback, %width
// CHECK-NEXT:   %divisor = wurst.call @input() : int
// CHECK-NEXT:   %quotient = wurst.div %early, %divisor : int
// CHECK-NEXT:   wurst.set @after_failure, %width
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// Even a value that is the same on every client stays, once it comes out of a client-local branch.
wurst.func @local_branch() {
  %zero = wurst.constant 0 : int
  %host = wurst.call @is_host() : bool
  wurst.if %host {
    wurst.set @host_only, %zero
  }
  %value = wurst.get @host_only : int
  wurst.call @use(%value)
  wurst.return
}
// CHECK-NEXT: wurst.func @local_branch() {
// CHECK-NEXT:   %zero = wurst.constant 0 : int
// CHECK-NEXT:   %host = wurst.call @is_host() : bool
// CHECK-NEXT:   wurst.if %host {
// CHECK-NEXT:     wurst.set @host_only, %zero
// CHECK-NEXT:   }
// CHECK-NEXT:   %value = wurst.get @host_only : int
// CHECK-NEXT:   wurst.call @use(%value)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }

// `@debug` is set only where it is already true. A field that is set can still be read as its default.
wurst.func @main() attributes {export} {
  wurst.protected_call @initialise()
  %debug = wurst.get @debug : bool
  wurst.if %debug {
    %true = wurst.constant true : bool
    wurst.set @debug, %true
  }
  %x = wurst.call @input() : int
  %width = wurst.get @width : int
  %scaled = wurst.call @scale(%x, %width) : int
  %area = wurst.get @area : int
  %late = wurst.get @after_failure : int
  %theirs = wurst.get @theirs : int
  %unit = wurst.cast %x : object
  wurst.set @Unit_life[%unit], %width
  %life = wurst.get @Unit_life[%unit] : int
  %bonus = wurst.get @Unit_bonus[%unit] : int
  wurst.call @use(%scaled, %area, %late, %theirs, %life, %bonus)
  wurst.call @local_branch()
  wurst.return
}
// CHECK-NEXT: wurst.func @main() attributes {export} {
// CHECK-NEXT:   %bonus = wurst.constant 0 : int
// CHECK-NEXT:   %area = wurst.constant 64 : int
// CHECK-NEXT:   %scaled = wurst.constant 8 : int
// CHECK-NEXT:   wurst.protected_call @initialise()
// CHECK-NEXT:   %x = wurst.call @input() : int
// CHECK-NEXT:   %scaled_1 = wurst.call @scale(%x, %scaled) : int
// CHECK-NEXT:   %late = wurst.get @after_failure : int
// CHECK-NEXT:   %theirs = wurst.get @theirs : int
// CHECK-NEXT:   %unit = wurst.cast %x : object
// CHECK-NEXT:   wurst.set @Unit_life[%unit], %scaled
// CHECK-NEXT:   %life = wurst.get @Unit_life[%unit] : int
// CHECK-NEXT:   wurst.call @use(%scaled, %area, %late, %theirs, %life, %bonus)
// CHECK-NEXT:   wurst.call @local_branch()
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
