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
