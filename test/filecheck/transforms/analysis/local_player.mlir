// RUN: wurst-opt %s --split-input-file -p wurst-print-local-player | filecheck %s --match-full-lines

// The barrier: a direct call, or a result computed from one, also through storage and other results.
wurst.native @GetLocalPlayer() -> handle attributes {client_local}
wurst.global @me : handle
wurst.func @remember() {
  %player = wurst.call @GetLocalPlayer() : handle
  wurst.set @me, %player
  wurst.return
}
wurst.func @is_me(%p: handle) -> bool {
  %me = wurst.get @me : handle
  %same = wurst.eq %me, %p
  wurst.return %same
}
wurst.func @is_mine_and(%p: handle, %other: bool) -> bool {
  %mine = wurst.call @is_me(%p) : bool
  %both = wurst.if %mine -> bool { wurst.yield %other } else {
    %no = wurst.constant false : bool
    wurst.yield %no
  }
  wurst.return %both
}
// CHECK:      // local-player @me: client-local
// CHECK-NEXT: // local-player @remember: barrier
// CHECK-NEXT: //   data: calls a source, %player
// CHECK-NEXT: //   full: %player
// CHECK-NEXT: // local-player @is_me: barrier
// CHECK-NEXT: //   data: returns, %me, %same
// CHECK-NEXT: //   full: returns, %me, %same
// CHECK-NEXT: // local-player @is_mine_and: barrier
// CHECK-NEXT: //   data: returns, %mine, %both
// CHECK-NEXT: //   full: returns, %mine, %both

// -----
// Control reaches callees, what they store and what they return, but makes no barrier.
wurst.native @IsActive() -> bool attributes {client_local}
wurst.global @marks : int
wurst.func @slot(%a: int) -> int {
  wurst.set @marks, %a
  wurst.return %a
}
wurst.func @middle(%a: int) {
  %slot = wurst.call @slot(%a) : int
  wurst.return
}
wurst.func @after() { wurst.return }
wurst.func @branch(%a: int) {
  %active = wurst.call @IsActive() : bool
  wurst.if %active { wurst.call @middle(%a) }
  wurst.call @after()
  wurst.return
}
// CHECK-NEXT: // local-player @marks: client-local
// CHECK-NEXT: // local-player @slot: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: entered locally, returns
// CHECK-NEXT: // local-player @middle: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: entered locally, %slot, runs @slot
// CHECK-NEXT: // local-player @after: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: none
// CHECK-NEXT: // local-player @branch: barrier
// CHECK-NEXT: //   data: calls a source, %active
// CHECK-NEXT: //   full: %active, runs @middle

// -----
// Rejected rule 1: a function that only calls a user of a source is no barrier.
wurst.native @GetLocalPlayer() -> handle attributes {client_local}
wurst.native @Display(handle, string)
wurst.func @print(%text: string) {
  %player = wurst.call @GetLocalPlayer() : handle
  wurst.call @Display(%player, %text)
  wurst.return
}
wurst.func @greet(%text: string) -> string {
  wurst.call @print(%text)
  wurst.return %text
}
// CHECK:      // local-player @print: barrier
// CHECK:      // local-player @greet: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: none

// -----
// Rejected rule 2: one client-local argument makes no barrier of the callee, nor of its other callers.
wurst.native @GetWidth() -> int attributes {client_local}
wurst.func @twice(%a: int) -> int {
  %double = wurst.add %a, %a : int
  wurst.return %double
}
wurst.func @layout() -> int {
  %width = wurst.call @GetWidth() : int
  %wide = wurst.call @twice(%width) : int
  wurst.return %wide
}
wurst.func @cell(%x: int) -> int {
  %cell = wurst.call @twice(%x) : int
  wurst.return %cell
}
// CHECK-NEXT: // local-player @twice: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: returns, %a, %double
// CHECK-NEXT: // local-player @layout: barrier
// CHECK-NEXT: //   data: calls a source, returns, %width, %wide
// CHECK-NEXT: //   full: returns, %width, %wide
// CHECK-NEXT: // local-player @cell: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: returns, %cell

// -----
// An exit under a client-local condition steers what it skips, and the loop that it leaves.
wurst.native @IsActive() -> bool attributes {client_local}
wurst.native @Before()
wurst.native @Inside()
wurst.native @After()
wurst.func @early_return() {
  wurst.call @Before()
  %active = wurst.call @IsActive() : bool
  wurst.if %active { wurst.return }
  wurst.call @After()
  wurst.return
}
wurst.func @early_break(%n: int) {
  %last = wurst.for %scan %i = %n to %n (%kept = %n) -> int {
    wurst.call @Inside()
    %active = wurst.call @IsActive() : bool
    wurst.if %active { wurst.break %scan(%kept) }
    wurst.continue %scan(%i)
  }
  wurst.call @After()
  wurst.return
}
wurst.func @skip(%n: int) {
  wurst.for %scan %i = %n to %n {
    wurst.call @Before()
    %active = wurst.call @IsActive() : bool
    wurst.if %active { wurst.continue %scan }
    wurst.call @Inside()
    wurst.continue %scan
  }
  wurst.call @After()
  wurst.return
}
// CHECK-NEXT: // local-player @early_return: barrier
// CHECK:      //   full: %active, runs @After
// CHECK-NEXT: // local-player @early_break: barrier
// CHECK:      //   full: %last, %kept, %active, runs @Inside, runs @IsActive
// CHECK-NEXT: // local-player @skip: barrier
// CHECK:      //   full: %active, runs @Inside

// -----
// Through varargs, methods, indices, local variables and hashtables.
wurst.native @GetWidth() -> int attributes {client_local}
wurst.global @seen[int] : int
wurst.class @Meter(1) methods {take = @take}
wurst.func @take(%this: object, %xs: varargs<int>) {
  wurst.for_varargs %each %x in %xs {
    wurst.continue %each
  }
  wurst.return
}
wurst.func @paths(%meter: object, %table: handle, %n: int) {
  %width = wurst.call @GetWidth() : int
  wurst.invoke @Meter take(%meter, %n, %width)
  wurst.set @seen[%width], %n
  %variable = wurst.local : slot<int>
  wurst.store %variable, %width
  %loaded = wurst.load %variable : int
  wurst.hashtable_save int %table[%n, %n], %width
  %saved = wurst.hashtable_load int %table[%n, %n]
  wurst.return
}
// CHECK-NEXT: // local-player @seen: client-local
// CHECK-NEXT: // local-player @take: no barrier
// CHECK-NEXT: //   data: none
// CHECK-NEXT: //   full: %xs, %x
// CHECK-NEXT: // local-player @paths: barrier
// CHECK-NEXT: //   data: calls a source, %width, %loaded
// CHECK-NEXT: //   full: %width, %loaded, %saved

// -----
// A function of blizzard.j is seen through its definition.
wurst.native @GetMargin() -> real attributes {client_local}
wurst.native @MarginBJ() -> real attributes {definition = @MarginBJ_body}
wurst.func @MarginBJ_body() -> real {
  %margin = wurst.call @GetMargin() : real
  wurst.return %margin
}
wurst.func @margin() -> real {
  %margin = wurst.call @MarginBJ() : real
  wurst.return %margin
}
// CHECK:      // local-player @margin: barrier
// CHECK-NEXT: //   data: returns, %margin
