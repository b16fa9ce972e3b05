// RUN: wurst-opt %s -t lua > %t
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=ABSENT < %t

// The locals are not filled from globals that nothing sets, and the error report is too rare to be one.
// ABSENT-NOT: {{= __wurst_new_hashtable$|= take_name$|local .*__wurst_report}}
// A table of methods is made once, and a global that starts as nil needs no code.
// ABSENT-NOT: {{Shape_area_table = setmetatable|nothing}}

// CHECK: function __wurst_report(
// A member array of handles needs rows, though its elements need no default.
// CHECK: A_units = setmetatable({}, __wurst_nil_rows)
// A class has no name in Lua, so it takes none from a function.
// CHECK: function take_name()
// An array this large grows on demand.
// CHECK: A_units[a] = nil
// A class that lacks the method has no entry, and null is an instance of no class.
// CHECK: Shape_area_table = {[0] = __wurst_null_call, [2] = one, [3] = two, [4] = two}
// CHECK: Shape_subclasses = {[2] = true, [3] = true, [4] = true, [5] = true}

wurst.class @Shape(1)
wurst.class @A(2) extends @Shape methods {area = @one}
wurst.class @B(3) extends @Shape methods {area = @two}
wurst.class @C(4) extends @Shape methods {area = @two}
wurst.class @D(5) extends @Shape
wurst.field @A_units of @A[int] : handle attributes {size = 17}
wurst.global @nothing : handle
wurst.class @take_name(6)
wurst.func @"take.name"() {
  wurst.return
}
wurst.func @one(%this: object) {
  wurst.return
}
wurst.func @two(%this: object) {
  wurst.return
}
wurst.func @hot(%shape: object) -> bool, handle attributes {heat = 64} {
  %a = wurst.new @A
  %b = wurst.new @B
  %c = wurst.new @C
  %d = wurst.new @D
  wurst.call @"take.name"()
  wurst.invoke @Shape area(%shape)
  %is = wurst.instance_of @Shape %shape
  wurst.free @Shape %shape
  %table = wurst.hashtable_new
  wurst.return %is, %table
}
