// RUN: wurst-opt %s -p wurst-devirtualize | filecheck %s
// RUN: wurst-opt %s -p wurst-devirtualize -t run | filecheck %s --check-prefix=RUNS

wurst.native @println(int)
wurst.class @Shape(1)
wurst.class @Dot(2) extends @Shape methods {area = @Dot_area, name = @Shape_name}
wurst.class @Box(3) extends @Shape methods {area = @Box_area, name = @Shape_name}
wurst.class @Unused(4) extends @Shape methods {area = @Dot_area, name = @Dot_area}
wurst.field @Box_corner of @Box : object
wurst.global @only_box : object
wurst.global @either[int] : object

wurst.func @Dot_area(%this: object) -> int {
  %area = wurst.constant 0 : int
  wurst.return %area
}
wurst.func @Box_area(%this: object) -> int {
  %area = wurst.constant 9 : int
  wurst.return %area
}
wurst.func @Shape_name(%this: object) -> int {
  %name = wurst.constant 5 : int
  wurst.return %name
}

// The only override of `name` is in a class that is never made. `area` has two targets.
// CHECK-LABEL: @by_hierarchy(
// CHECK:         wurst.call @Shape_name(%s)
// CHECK:         wurst.invoke @Shape area(%s)
// CHECK:         wurst.instance_of @Box %s
// CHECK:         wurst.type_id @Shape %s
wurst.func @by_hierarchy(%i: int) {
  %s = wurst.get @either[%i] : object
  %name = wurst.invoke @Shape name(%s) : int
  wurst.call @println(%name)
  %area = wurst.invoke @Shape area(%s) : int
  wurst.call @println(%area)
  %is = wurst.instance_of @Box %s
  wurst.if %is {
    %id = wurst.type_id @Shape %s
    wurst.call @println(%id)
  }
  wurst.return
}

// A global, a field and a parameter that each hold one class. Any of them may still be null.
// CHECK-LABEL: @by_flow(
// CHECK:         wurst.call @Box_area(%box)
// CHECK:         wurst.call @Dot_area(%corner)
// CHECK:         wurst.call @Box_area(%given)
// CHECK:         %is_box = wurst.ne %given, %{{.*}}
// CHECK:         %is_dot = wurst.constant false
// CHECK:         wurst.type_id @Shape %given
// CHECK:         wurst.is_live @Shape %given
wurst.func @by_flow(%given: object) {
  %box = wurst.get @only_box : object
  %a = wurst.invoke @Shape area(%box) : int
  %corner = wurst.get @Box_corner[%box] : object
  %b = wurst.invoke @Shape area(%corner) : int
  %c = wurst.invoke @Shape area(%given) : int
  %ab = wurst.add %a, %b : int
  %abc = wurst.add %ab, %c : int
  %is_box = wurst.instance_of @Box %given
  %is_dot = wurst.instance_of @Dot %given
  %id = wurst.type_id @Shape %given
  %live = wurst.is_live @Shape %given
  wurst.if %is_box {
    wurst.call @println(%abc)
  }
  wurst.if %is_dot {
    wurst.call @println(%abc)
  }
  wurst.if %live {
    wurst.call @println(%id)
  }
  wurst.return
}

// An object that comes from an int may have any class.
// CHECK-LABEL: @from_int(
// CHECK:         wurst.invoke @Shape area(%s)
wurst.func @from_int(%id: int) {
  %s = wurst.cast %id : object
  %area = wurst.invoke @Shape area(%s) : int
  wurst.call @println(%area)
  wurst.return
}

// CHECK-LABEL: @main(
// CHECK:         %exact = wurst.call @Dot_area(%dot)
// CHECK:         %kind = wurst.constant 2
// RUNS:      5
// RUNS-NEXT: 0
// RUNS-NEXT: 5
// RUNS-NEXT: 9
// RUNS-NEXT: 3
// RUNS-NEXT: 18
// RUNS-NEXT: 3
// RUNS-NEXT: 9
// RUNS-NEXT: 2
wurst.func @main() attributes {export} {
  %zero = wurst.constant 0 : int
  %one = wurst.constant 1 : int
  %dot = wurst.new @Dot
  %box = wurst.new @Box
  wurst.set @either[%zero], %dot
  wurst.set @either[%one], %box
  wurst.set @only_box, %box
  wurst.set @Box_corner[%box], %dot
  wurst.call @by_hierarchy(%zero)
  wurst.call @by_hierarchy(%one)
  wurst.call @by_flow(%box)
  %id = wurst.cast %box : int
  wurst.call @from_int(%id)
  %exact = wurst.invoke @Shape area(%dot) : int
  %kind = wurst.type_id @Shape %dot
  %sum = wurst.add %exact, %kind : int
  wurst.call @println(%sum)
  wurst.free @Shape %dot
  wurst.return
}
