// RUN: wurst-opt %s -p wurst-scalarize-tuples | filecheck %s

wurst.class @Box(1)
wurst.field @Box_marks of @Box[int] : int
wurst.func @ints(%xs: varargs<int>) {
  wurst.return
}
wurst.func @pairs(%xs: varargs<tuple<x: int, y: int>>) {
  wurst.return
}

// What holds no tuple stays as it is.
// CHECK-LABEL: @clears
// CHECK-NEXT: wurst.clear @Box_marks[%box]
wurst.func @clears(%box: object) {
  wurst.clear @Box_marks[%box]
  wurst.return
}

// Scalars of one type need no erasing.
// CHECK-LABEL: @passes_on
// CHECK-NEXT: wurst.call @pairs(%p_x, %p_y)
wurst.func @passes_on(%p: tuple<x: int, y: int>) {
  wurst.call @pairs(%p)
  wurst.return
}

// CHECK-LABEL: @chooses
// CHECK-NEXT: wurst.if %c -> int, int
wurst.func @chooses(%c: bool, %p: tuple<x: int, y: int>, %q: tuple<x: int, y: int>) -> tuple<x: int, y: int> {
  %r = wurst.if %c -> tuple<x: int, y: int> {
    wurst.yield %p
  } else {
    wurst.yield %q
  }
  wurst.return %r
}
