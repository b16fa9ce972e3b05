// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-fold-conditions | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.class @Box(1)

// The second result says nothing about the first.
wurst.func @one_of_two_results(%c: bool, %d: bool, %a: int) {
  %false = wurst.constant false : bool
  %true = wurst.constant true : bool
  %first, %second = wurst.if %c -> bool, bool {
    wurst.yield %d, %false
  } else {
    wurst.yield %false, %true
  }
  wurst.if %second {
    wurst.if %c {
      wurst.call @use(%a)
    }
  }
  wurst.return
}

wurst.func @merged_with_null(%c: bool, %other: object, %a: int) {
  %null = wurst.constant null : object
  %either = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.yield %box
  } else {
    wurst.yield %other
  }
  %missing = wurst.eq %either, %null
  wurst.if %missing {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @merged_ints(%c: bool, %a: int, %b: int) {
  %zero = wurst.constant 0 : int
  %never = wurst.loop %l -> int {
    wurst.continue %l
  }
  %is_zero = wurst.eq %never, %zero
  wurst.if %is_zero {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @unequal(%a: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %differs = wurst.ne %a, %one
  wurst.if %differs {
    %less = wurst.lt %a, %two
    wurst.if %less {
      wurst.call @use(%a)
    }
  }
  wurst.return
}

// The game rounds these two to the same real.
wurst.func @close_reals(%x: real, %a: int) {
  %near = wurst.constant 0.1 : real
  %nearer = wurst.constant 0.1000000001 : real
  %same = wurst.eq %x, %near
  wurst.if %same {
    %less = wurst.lt %x, %nearer
    wurst.if %less {
      wurst.call @use(%a)
    }
  }
  wurst.return
}

// Canonicalisation folds these.
wurst.func @constants() -> bool {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %less = wurst.lt %one, %two
  wurst.return %less
}

wurst.func @not_the_other_object(%box: object, %other: object, %a: int) {
  %null = wurst.constant null : object
  %differs = wurst.ne %box, %other
  wurst.if %differs {
    %missing = wurst.eq %box, %null
    wurst.if %missing {
      wurst.call @use(%a)
    }
  }
  wurst.return
}

wurst.func @not_live(%box: object, %a: int) {
  %null = wurst.constant null : object
  %live = wurst.is_live @Box %box
  wurst.if %live {
    wurst.return
  }
  %missing = wurst.eq %box, %null
  wurst.if %missing {
    wurst.call @use(%a)
  }
  wurst.return
}
