// RUN: wurst-opt %s -p wurst-canonicalize > %t
// RUN: wurst-opt %s -p wurst-canonicalize,wurst-forward-loads | diff %t -
wurst.native @Level(handle) -> int attributes {effect = "reads", depends_on = "unit"}
wurst.native @Other(handle) -> int attributes {effect = "reads"}
wurst.native @Pair(handle) -> int, int attributes {effect = "reads"}
wurst.native @Draw(handle) -> int attributes {effect = "writes", changes = ""}

// The first is not asked where the condition holds.
wurst.func @not_a_null_test(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %a = wurst.if %c -> int {
    wurst.yield %zero
  } else {
    %x = wurst.call @Level(%u) : int
    wurst.yield %x
  }
  %b = wurst.call @Level(%u) : int
  wurst.return %a, %b
}

// The guard is on something else.
wurst.func @another_handle(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %none = wurst.eq %v, %null
  %a = wurst.if %none -> int {
    wurst.yield %zero
  } else {
    %x = wurst.call @Level(%u) : int
    wurst.yield %x
  }
  %b = wurst.call @Level(%u) : int
  wurst.return %a, %b
}

// A function of blizzard.j may give anything for null.
wurst.func @null_may_count(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %none = wurst.eq %u, %null
  %a = wurst.if %none -> int {
    wurst.yield %zero
  } else {
    %x = wurst.call @Other(%u) : int
    wurst.yield %x
  }
  %b = wurst.call @Other(%u) : int
  wurst.return %a, %b
}

// The arm does more than ask.
wurst.func @more_inside(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %a = wurst.call @Level(%u) : int
  %none = wurst.eq %u, %null
  %b = wurst.if %none -> int {
    wurst.yield %zero
  } else {
    %x = wurst.call @Other(%u) : int
    %y = wurst.call @Draw(%u) : int
    wurst.yield %x
  }
  %d = wurst.if %none -> int {
    wurst.yield %zero
  } else {
    %x = wurst.call @Other(%u) : int
    %y = wurst.call @Draw(%u) : int
    wurst.yield %x
  }
  %e = wurst.add %a, %d : int
  %f = wurst.add %e, %b : int
  wurst.return %a, %f
}

// Each call draws anew.
wurst.func @has_an_effect(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %a = wurst.call @Draw(%u) : int
  %b = wurst.call @Draw(%u) : int
  wurst.return %a, %b
}

// Only one result is remembered.
wurst.func @two_results(%u: handle, %v: handle, %c: bool) -> int, int {
  %zero = wurst.constant 0 : int
  %null = wurst.constant null : handle
  %p, %a = wurst.call @Pair(%u) : int, int
  %q, %b = wurst.call @Pair(%u) : int, int
  wurst.return %a, %b
}
