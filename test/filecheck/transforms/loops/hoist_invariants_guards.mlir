// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-hoist-invariants | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @length(string) -> int attributes {effect = "pure"}
wurst.global @filled[int] : int attributes {unset_is_nil}

// The test may be what keeps a nil from the native.
wurst.func @pure_native_under_a_test(%c: bool, %s: string) {
  wurst.loop %l {
    wurst.if %c {
      %n = wurst.call @length(%s) : int
      wurst.call @use(%n)
    }
    wurst.continue %l
  }
  wurst.return
}

// These indices are known to be in range only where the reads stand.
wurst.func @global_without_default(%c: bool, %k: int) {
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.get @filled[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @local_without_default(%c: bool, %k: int) {
  %xs = wurst.local {size = 4} : array<int>
  wurst.loop %l {
    wurst.if %c {
      %x = wurst.load %xs[%k] : int
      wurst.call @use(%x)
    }
    wurst.continue %l
  }
  wurst.return
}
