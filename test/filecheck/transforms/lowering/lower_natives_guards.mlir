// RUN: wurst-opt %s -p wurst-lower-natives | filecheck %s

wurst.native @SubString(string, int, int) -> string attributes {effect = "pure", operation = "substring"}
wurst.native @use(string)

// Lua counts a negative start from the end.
// CHECK-LABEL: @start_may_be_negative
// CHECK: wurst.ge %start,
// CHECK: wurst.call @string.sub
// CHECK: else
// CHECK: wurst.call @SubString
wurst.func @start_may_be_negative(%s: string, %start: int) {
  %one = wurst.constant 1 : int
  %stop = wurst.add %start, %one : int
  wurst.loop %l {
    %part = wurst.call @SubString(%s, %start, %stop) : string
    wurst.call @use(%part)
    wurst.continue %l
  }
  wurst.return
}
