// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-unprotect-callbacks | diff %t -
// The pass must change nothing here.

wurst.native @Later(code) attributes {effect = "writes", callbacks = "later"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @use(int) attributes {effect = "writes"}

// Were any of these to return where it aborts, some caller would go on.
wurst.func @exported() attributes {export} {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}

wurst.func @called_last_by_an_export() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}
wurst.func @entry() attributes {export} {
  wurst.call @called_last_by_an_export()
  wurst.return
}

wurst.func @called_last_by_a_callee() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}
wurst.func @callee() {
  wurst.call @called_last_by_a_callee()
  wurst.return
}

wurst.func @called_before_a_result() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}
wurst.func @filter(%n: int) -> int {
  wurst.call @called_before_a_result()
  wurst.return %n
}

// The game is never given this one.
wurst.func @only_compared() {
  %c = wurst.call @holds() : bool
  wurst.if %c {
    wurst.abort
  }
  wurst.return
}

wurst.func @main() attributes {export} {
  %one = wurst.constant 1 : int
  wurst.call @callee()
  wurst.call @use(%one)
  %a = wurst.func_ref @exported
  wurst.call @Later(%a)
  %b = wurst.func_ref @called_last_by_an_export
  wurst.call @Later(%b)
  %c = wurst.func_ref @called_last_by_a_callee
  wurst.call @Later(%c)
  %d = wurst.func_ref @called_before_a_result
  wurst.call @Later(%d)
  %e = wurst.func_ref @only_compared
  %same = wurst.eq %e, %a
  wurst.return
}
