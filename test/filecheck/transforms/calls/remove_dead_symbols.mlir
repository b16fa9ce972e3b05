// RUN: wurst-opt %s -p wurst-remove-dead-symbols | filecheck %s

wurst.native @unused_native()
wurst.native @later(code, bool, int)

// `@calls` only counts itself up, and `@source` feeds only a store to `@sink`. The game may read `@shared`.
wurst.global @calls : int
wurst.global @source : int
wurst.global @sink : int
wurst.global @shared : int attributes {extern}
wurst.global @lazy : int attributes {initializer = @set_lazy}

// `@Circle` is never made and `name` never invoked. `@Bridge` keeps `@Shape` and `@Marked` in one family.
wurst.class @Shape(1)
wurst.class @Square(2) extends @Shape methods {area = @Square_area, name = @Square_name}
wurst.class @Circle(3) extends @Shape methods {area = @Circle_area}
wurst.class @Marked(4)
wurst.class @Bridge(5) extends @Shape, @Marked
wurst.field @Square_side of @Square : int
wurst.field @Square_colour of @Square : int

wurst.func @Square_area(%this: object) -> int {
  %side = wurst.get @Square_side[%this] : int
  wurst.return %side
}
// CHECK:      wurst.native @later(code, bool, int)
// CHECK-NEXT: wurst.global @shared : int attributes {extern}
// CHECK-NEXT: wurst.global @lazy : int attributes {initializer = @set_lazy}
// CHECK-NEXT: wurst.class @Shape(1)
// CHECK-NEXT: wurst.class @Square(2) extends @Shape methods {area = @Square_area}
// CHECK-NEXT: wurst.class @Marked(4)
// CHECK-NEXT: wurst.class @Bridge(5) extends @Shape, @Marked
// CHECK-NEXT: wurst.field @Square_side of @Square : int
// CHECK-NEXT: wurst.func @Square_area(%this: object) -> int {
// CHECK-NEXT:   %side = wurst.get @Square_side[%this] : int
// CHECK-NEXT:   wurst.return %side
// CHECK-NEXT: }
wurst.func @Square_name(%this: object) {
  wurst.return
}
wurst.func @Circle_area(%this: object) -> int {
  wurst.call @unused_native()
  %again = wurst.call @Circle_area(%this) : int
  wurst.return %again
}
wurst.func @set_lazy() {
  wurst.return
}
// CHECK-NEXT: wurst.func @set_lazy() {
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
wurst.func @callback() {
  wurst.return
}
// CHECK-NEXT: wurst.func @callback() {
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
wurst.func @a_test() attributes {test = "P.a_test"} {
  wurst.return
}
// CHECK-NEXT: wurst.func @a_test() attributes {test = "P.a_test"} {
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
wurst.func @main() attributes {export} {
  %lazy = wurst.get @lazy : int
  %calls = wurst.get @calls : int
  %more = wurst.add %calls, %lazy : int
  wurst.set @calls, %more
  %source = wurst.get @source : int
  wurst.set @sink, %source
  wurst.set @shared, %lazy
  %square = wurst.new @Square
  wurst.set @Square_colour[%square], %lazy
  %area = wurst.invoke @Shape area(%square) : int
  %marked = wurst.instance_of @Marked %square
  %code = wurst.func_ref @callback
  wurst.call @later(%code, %marked, %area)
  wurst.return
}
// CHECK-NEXT: wurst.func @main() attributes {export} {
// CHECK-NEXT:   %lazy = wurst.get @lazy : int
// CHECK-NEXT:   wurst.set @shared, %lazy
// CHECK-NEXT:   %square = wurst.new @Square
// CHECK-NEXT:   %area = wurst.invoke @Shape area(%square) : int
// CHECK-NEXT:   %marked = wurst.instance_of @Marked %square
// CHECK-NEXT:   %code = wurst.func_ref @callback
// CHECK-NEXT:   wurst.call @later(%code, %marked, %area)
// CHECK-NEXT:   wurst.return
// CHECK-NEXT: }
