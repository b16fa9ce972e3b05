// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-thread-jumps | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @other(int) attributes {effect = "writes"}
wurst.native @holds() -> bool attributes {effect = "writes"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}
wurst.native @find() -> object attributes {effect = "writes"}
wurst.global @cells[int] : int
wurst.global @marks[int] : int
wurst.global @count : int
wurst.class @Box(1)

wurst.func @test_of_something_else(%c: bool, %a: int) -> int {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %less = wurst.lt %one, %two
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.yield %two
  }
  wurst.if %less {
    wurst.call @use(%x)
  }
  wurst.return %x
}

// The copies at the exits would be different arrays.
wurst.func @local_between(%c: bool, %a: int) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.yield %two
  }
  %xs = wurst.local : array<int>
  %is_one = wurst.eq %x, %one
  wurst.if %is_one {
    wurst.store %xs[%a], %a
  }
  wurst.return
}

// A new object is not null, but it may be the other one.
wurst.func @new_object_against_another(%c: bool, %other: object, %a: int) {
  %x = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.yield %box
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  %same = wurst.eq %x, %other
  wurst.if %same {
    wurst.call @use(%a)
  }
  wurst.return
}

wurst.func @unknown_object_against_null(%c: bool, %other: object, %a: int) {
  %null = wurst.constant null : object
  %x = wurst.if %c -> object {
    %found = wurst.call @find() : object
    wurst.yield %found
  } else {
    wurst.yield %other
  }
  %missing = wurst.eq %x, %null
  wurst.if %missing {
    wurst.call @use(%a)
  }
  wurst.return
}

// Lua's `and` jumps as it is. It is split only where the arm reads the same array again.
wurst.func @and_of_other_reads(%c: bool, %a: int) {
  %false = wurst.constant false : bool
  %both = wurst.if %c -> bool {
    %x = wurst.get @cells[%a] : int
    %n = wurst.get @count : int
    %less = wurst.lt %x, %n
    wurst.yield %less
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    %y = wurst.get @marks[%a] : int
    %m = wurst.get @count : int
    wurst.set @cells[%y], %m
  }
  wurst.return
}

wurst.func @and_whose_read_comes_after_a_branch(%c: bool, %a: int) {
  %false = wurst.constant false : bool
  %both = wurst.if %c -> bool {
    %x = wurst.get @cells[%a] : int
    %less = wurst.lt %x, %a
    wurst.yield %less
  } else {
    wurst.yield %false
  }
  wurst.if %both {
    wurst.if %c {
      wurst.call @use(%a)
    }
    %y = wurst.get @cells[%a] : int
    wurst.call @use(%y)
  }
  wurst.return
}

wurst.func @no_exit_decides_a_bool_that_is_kept(%c: bool, %a: int) {
  %x = wurst.if %c -> bool {
    wurst.call @use(%a)
    %d = wurst.call @holds() : bool
    wurst.yield %d
  } else {
    %d = wurst.call @holds() : bool
    wurst.yield %d
  }
  wurst.if %x {
    wurst.call @use(%a)
  }
  wurst.call @show(%x)
  wurst.return
}

// One exit would still test, and both would need a `goto`.
wurst.func @small_gain(%c: bool, %a: int) {
  %one = wurst.constant 1 : int
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    %n = wurst.call @ask() : int
    wurst.yield %n
  }
  %is_one = wurst.eq %x, %one
  wurst.if %is_one {
    wurst.call @use(%a)
  } else {
    wurst.call @other(%a)
  }
  wurst.return
}

wurst.func @object_against_an_id(%c: bool, %a: int) {
  %zero = wurst.constant 0 : int
  %x = wurst.if %c -> object {
    %box = wurst.new @Box
    wurst.yield %box
  } else {
    %box = wurst.new @Box
    wurst.yield %box
  }
  %id = wurst.cast %x : int
  %is_low = wurst.lt %id, %a
  wurst.if %is_low {
    wurst.call @use(%zero)
  }
  wurst.return
}

wurst.func @negation_from_before(%c: bool, %d: bool, %a: int) -> int {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %not = wurst.not %d
  %x = wurst.if %c -> int {
    wurst.yield %one
  } else {
    wurst.yield %two
  }
  wurst.if %not {
    wurst.call @use(%a)
  }
  wurst.return %x
}
