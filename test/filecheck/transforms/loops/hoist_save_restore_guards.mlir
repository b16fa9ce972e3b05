// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-hoist-save-restore | diff %t -
// The pass must change nothing here.

wurst.global @current : int
wurst.global @other : int
wurst.global @cells[int] : int
wurst.native @use(int) attributes {effect = "writes"}
wurst.func @look() {
  %now = wurst.get @current : int
  wurst.call @use(%now)
  wurst.return
}
wurst.func @change(%x: int) {
  wurst.set @current, %x
  wurst.return
}

wurst.func @element(%k: int, %x: int) {
  wurst.loop %l {
    %saved = wurst.get @cells[%k] : int
    wurst.set @cells[%k], %x
    wurst.set @cells[%k], %saved
    wurst.continue %l
  }
  wurst.return
}

wurst.func @copied_to_another_global() {
  wurst.loop %l {
    %saved = wurst.get @current : int
    wurst.set @other, %saved
    wurst.continue %l
  }
  wurst.return
}

wurst.func @never_restored() {
  wurst.loop %l {
    %saved = wurst.get @current : int
    wurst.call @use(%saved)
    wurst.continue %l
  }
  wurst.return
}

// The group stays, since what the call stores would then last.
wurst.func @another_writer(%x: int) {
  %saved = wurst.get @current : int
  wurst.call @change(%x)
  wurst.set @current, %saved
  wurst.return
}

// What is saved was stored earlier in this iteration.
wurst.func @saved_after_a_store(%x: int) {
  wurst.loop %l {
    %first = wurst.get @current : int
    wurst.set @current, %x
    %saved = wurst.get @current : int
    wurst.set @current, %first
    wurst.call @look()
    wurst.set @current, %saved
    wurst.call @look()
    wurst.continue %l
  }
  wurst.return
}

// In the inner loop's second iteration the global is no longer what was saved.
wurst.func @inner_loop_looks_before_it_stores(%x: int, %n: int) {
  %saved = wurst.get @current : int
  wurst.for %l %i = %x to %n {
    wurst.call @look()
    wurst.set @current, %i
    wurst.continue %l
  }
  wurst.set @current, %saved
  wurst.return
}

wurst.func @element_in_a_straight_line(%k: int, %j: int, %x: int) {
  %saved = wurst.get @cells[%k] : int
  wurst.set @cells[%j], %x
  wurst.set @cells[%saved], %saved
  wurst.return
}
