// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-merge-branches | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @other(int) attributes {effect = "writes"}

// The error names the line of the division that failed.
wurst.func @may_fail(%c: bool, %a: int, %b: int) {
  wurst.if %c {
    %q = wurst.div %a, %b : int
    wurst.call @use(%q)
  } else {
    %q = wurst.div %a, %b : int
    wurst.call @other(%q)
  }
  wurst.return
}

wurst.native @trace(int) attributes {effect = "writes", traced}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "reads"}
wurst.global @first : int
wurst.global @second : int
wurst.class @Box(1)

wurst.func @other_ops(%c: bool, %a: int) {
  wurst.if %c {
    %x = wurst.add %a, %a : int
    wurst.call @use(%x)
  } else {
    %x = wurst.mul %a, %a : int
    wurst.call @other(%x)
  }
  wurst.return
}

wurst.func @other_globals(%c: bool, %a: int) {
  wurst.if %c {
    wurst.set @first, %a
  } else {
    wurst.set @second, %a
  }
  wurst.return
}

wurst.func @empty_then(%c: bool, %a: int) {
  wurst.if %c {
    wurst.yield
  } else {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @inner_ifs_differ(%c: bool, %d: bool, %a: int) {
  wurst.if %c {
    wurst.if %d {
      wurst.call @use(%a)
    }
  } else {
    wurst.if %d {
      wurst.call @other(%a)
    }
  }
  wurst.return
}

// A stack trace names the place of each.
wurst.func @frees(%c: bool, %box: object) {
  wurst.if %c {
    wurst.free @Box %box
  } else {
    wurst.free @Box %box
  }
  wurst.return
}

wurst.func @traced_native(%c: bool, %a: int) {
  wurst.if %c {
    wurst.call @trace(%a)
  } else {
    wurst.call @trace(%a)
  }
  wurst.return
}

// A stored bool costs more than the test.
wurst.func @comparisons(%c: bool, %a: int, %b: int) {
  wurst.if %c {
    %less = wurst.lt %a, %b
    wurst.if %less {
      wurst.call @use(%a)
    }
  } else {
    %less = wurst.lt %a, %b
    wurst.if %less {
      wurst.call @other(%a)
    }
  }
  wurst.return
}

wurst.func @after_an_and(%c: bool, %a: int) {
  %false = wurst.constant false : bool
  %both = wurst.if %c -> bool {
    %d = wurst.call @holds() : bool
    wurst.yield %d
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    wurst.set @first, %a
    wurst.call @use(%a)
  } else {
    wurst.set @first, %a
    wurst.call @other(%a)
  }
  wurst.return
}

wurst.func @last_ops_give_the_result(%c: bool, %a: int) -> int {
  %x = wurst.if %c -> int {
    wurst.call @use(%a)
    %asked = wurst.call @ask() : int
    wurst.yield %asked
  } else {
    wurst.call @other(%a)
    %asked = wurst.call @ask() : int
    wurst.yield %asked
  }
  wurst.return %x
}

wurst.func @other_operands(%c: bool, %a: int, %b: int) {
  wurst.if %c {
    wurst.call @use(%a)
  } else {
    wurst.call @use(%b)
  }
  wurst.return
}
