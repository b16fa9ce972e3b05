// RUN: wurst-opt %s -p wurst-spec -t lua | filecheck %s
// A reference keeps the original function, and its `xpcall` wrapper forwards `...` without packing.

wurst.native @Schedule(code)
wurst.native @Show(int)

wurst.func @show(%xs: varargs<int>) {
  wurst.for_varargs %each %x in %xs {
    wurst.call @Show(%x)
    wurst.continue %each
  }
  wurst.return
}

wurst.func @main() attributes {export} {
  %callback = wurst.func_ref @show
  wurst.call @Schedule(%callback)
  wurst.return
}
// CHECK-DAG: function show(...)
// CHECK-DAG: xpcall(show, __wurst_on_error, ...)
