// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-find-substrings | diff %t -
// The pass must change nothing here.

wurst.native @SubString(string, int, int) -> string attributes {effect = "pure", operation = "substring"}
wurst.native @Same(string, string) -> bool attributes {effect = "pure"}
wurst.native @use(int) attributes {effect = "writes"}

wurst.func @every_second_place(%s: string, %wanted: string, %a: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %a to %n step 2 {
    %stop = wurst.add %i, %one : int
    %piece = wurst.call @SubString(%s, %i, %stop) : string
    %hit = wurst.eq %piece, %wanted
    wurst.if %hit {
      wurst.call @use(%i)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @another_comparison(%s: string, %wanted: string, %a: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %a to %n {
    %stop = wurst.add %i, %one : int
    %piece = wurst.call @SubString(%s, %i, %stop) : string
    %hit = wurst.call @Same(%piece, %wanted) : bool
    wurst.if %hit {
      wurst.continue %l
    }
    wurst.call @use(%i)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @miss_goes_on_with_an_outer_loop(%s: string, %wanted: string, %a: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %outer {
    wurst.for %l %i = %a to %n {
      %stop = wurst.add %i, %one : int
      %piece = wurst.call @SubString(%s, %i, %stop) : string
      %miss = wurst.ne %piece, %wanted
      wurst.if %miss {
        wurst.continue %outer
      }
      wurst.call @use(%i)
      wurst.continue %l
    }
    wurst.continue %outer
  }
  wurst.return
}

wurst.native @show(bool) attributes {effect = "writes"}
wurst.func @shows_each_outcome(%s: string, %wanted: string, %a: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.for %l %i = %a to %n {
    %stop = wurst.add %i, %one : int
    %piece = wurst.call @SubString(%s, %i, %stop) : string
    %hit = wurst.eq %piece, %wanted
    wurst.call @show(%hit)
    wurst.continue %l
  }
  wurst.return
}
