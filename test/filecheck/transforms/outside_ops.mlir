// RUN: wurst-opt %s --load %S/../wurst_dialect/Inputs/mydialect.py --allow-unregistered-dialect -p wurst-release,wurst-cse | filecheck %s
// RUN: not wurst-opt %s --load %S/../wurst_dialect/Inputs/mydialect.py --allow-unregistered-dialect -t lua 2>&1 | filecheck %s --check-prefix=LOWER

wurst.global @g : int

// A pure op is shared or dropped, and its folder is used.
// CHECK:      wurst.func @pure
// CHECK-NEXT:   %answer = wurst.constant 42 : int
// CHECK-NEXT:   %x = my.max %a, %answer : int
// CHECK-NEXT:   %sum = wurst.add %x, %x : int
wurst.func @pure(%a: int) -> int attributes {export} {
  %answer = "my.answer"() : () -> !wurst.int
  %x = "my.max"(%a, %answer) : (!wurst.int, !wurst.int) -> !wurst.int
  %y = my.max %a, %answer : int
  %unused = my.max %a, %a : int
  %sum = wurst.add %x, %y : int
  wurst.return %sum
}
// LOWER: outside_ops.mlir:12:3: error: my.answer has no Lua

// An op that declares nothing may read and write any global.
// CHECK:      wurst.func @anything
// CHECK:        wurst.set @g, %one
// CHECK-NEXT:   "other.op"() : () -> ()
// CHECK-NEXT:   %after = wurst.get @g : int
wurst.func @anything() -> int attributes {export} {
  %one = wurst.constant 1 : int
  wurst.set @g, %one
  "other.op"() : () -> ()
  %after = wurst.get @g : int
  wurst.set @g, %one
  wurst.return %after
}

// What only a region or an attribute names is kept as it is, and inlining copies the region.
// CHECK:      wurst.func @only_in_region(%unused: int)
// CHECK-NOT:  export
// CHECK:      wurst.func @only_named()
// CHECK-NOT:  wurst.func @holder
// CHECK:      wurst.func @regions(%a: int, %b: int)
// CHECK:        wurst.call @only_in_region(%a)
// CHECK:        {callee = @only_named}
// CHECK:        wurst.call @only_in_region(%b)
wurst.func @only_in_region(%unused: int) {
  wurst.return
}
wurst.func @only_named() {
  wurst.return
}
wurst.func @holder(%x: int) attributes {inline} {
  "other.regions"() ({
    wurst.call @only_in_region(%x)
    "other.branch"()[^next] : () -> ()
  ^next:
    "other.end"() : () -> ()
  }, {
  }) {callee = @only_named} : () -> ()
  wurst.return
}
wurst.func @regions(%a: int, %b: int) attributes {export} {
  wurst.call @holder(%a)
  wurst.call @holder(%b)
  wurst.return
}

// It keeps its tuples, and its values of other types may pass through a branch.
// CHECK:      wurst.func @values(%c: bool, %p_x: int, %p_y: int)
// CHECK:        %[[P:.*]] = wurst.tuple %p_x, %p_y
// CHECK:        %[[Q:.*]], %n = "other.swap"(%[[P]])
// CHECK:        wurst.extract %[[Q]][1]
// CHECK:        wurst.if %c -> i32
wurst.func @values(%c: bool, %p: tuple<x: int, y: int>) -> int attributes {export} {
  %q, %n = "other.swap"(%p) : (!wurst.tuple<x: int, y: int>) -> (!wurst.tuple<x: int, y: int>, i32)
  %m = wurst.if %c -> i32 {
    %twice = arith.addi %n, %n : i32
    wurst.yield %twice
  } else {
    wurst.yield %n
  }
  "other.use"(%m) : (i32) -> ()
  %y = wurst.extract %q[1] : int
  wurst.return %y
}
