"builtin.module"() ({
  "wurst.native"() <{sym_name = "print", takes = [!wurst.string], returns = []}> {effect = "writes"} : () -> () loc("ops.mlir":4:1)
  "wurst.global"() <{sym_name = "count", element_type = !wurst.int, indexed_by = [], initial = #builtin.int<-5>}> : () -> () loc("ops.mlir":5:1)
  "wurst.global"() <{sym_name = "cells", element_type = !wurst.tuple<x: real, y: real>, indexed_by = [!wurst.int]}> : () -> () loc("ops.mlir":6:1)
  "wurst.class"() <{sym_name = "Shape", number = #builtin.int<1>, extends = [], vtable = {}}> : () -> () loc("ops.mlir":7:1)
  "wurst.class"() <{sym_name = "Box", number = #builtin.int<2>, extends = [@Shape], vtable = {area = @area}}> : () -> () loc("ops.mlir":8:1)
  "wurst.field"() <{sym_name = "Box_side", owner = @Box, element_type = !wurst.int, indexed_by = [!wurst.object]}> : () -> () loc("ops.mlir":9:1)
  "wurst.field"() <{sym_name = "Box_marks", owner = @Box, element_type = !wurst.bool, indexed_by = [!wurst.object, !wurst.int]}> : () -> () loc("ops.mlir":10:1)
  "wurst.func"() <{sym_name = "area", returns = [!wurst.int]}> ({
  ^bb0(%this: !wurst.object loc(unknown)):
    %side = "wurst.get"(%this) <{target = @Box_side}> : (!wurst.object) -> !wurst.int loc("ops.mlir":12:3)
    %area = "wurst.mul"(%side, %side) : (!wurst.int, !wurst.int) -> !wurst.int loc("ops.mlir":13:3)
    "wurst.return"(%area) : (!wurst.int) -> () loc("ops.mlir":14:3)
  }) {inline} : () -> () loc("ops.mlir":11:1)
  "wurst.func"() <{sym_name = "values", returns = [!wurst.bool]}> ({
  ^bb0(%i: !wurst.int loc(unknown), %r: !wurst.real loc(unknown)):
    %tiny = "wurst.constant"() <{literal = -1.000000e-07 : f64}> : () -> !wurst.real loc("ops.mlir":17:3)
    %text = "wurst.constant"() <{literal = "a\0A\FF"}> : () -> !wurst.string loc("ops.mlir":18:3)
    %none = "wurst.constant"() <{literal = #builtin.int<0>}> : () -> !wurst.object loc("ops.mlir":19:3)
    %real = "wurst.to_real"(%i) : (!wurst.int) -> !wurst.real loc("ops.mlir":20:3)
    %ratio = "wurst.real_div"(%real, %tiny) : (!wurst.real, !wurst.real) -> !wurst.real loc("ops.mlir":21:3)
    %pair = "wurst.tuple"(%r, %ratio) : (!wurst.real, !wurst.real) -> !wurst.tuple<x: real, y: real> loc("ops.mlir":22:3)
    %y = "wurst.extract"(%pair) <{position = #builtin.int<1>}> : (!wurst.tuple<x: real, y: real>) -> !wurst.real loc("ops.mlir":23:3)
    %swapped = "wurst.insert"(%pair, %y) <{position = #builtin.int<0>}> : (!wurst.tuple<x: real, y: real>, !wurst.real) -> !wurst.tuple<x: real, y: real> loc("ops.mlir":24:3)
    "wurst.set"(%i, %swapped) <{target = @cells}> : (!wurst.int, !wurst.tuple<x: real, y: real>) -> () loc("ops.mlir":25:3)
    %erased = "wurst.erase"(%i) : (!wurst.int) -> !wurst.any loc("ops.mlir":26:3)
    %back = "wurst.ensure"(%erased) : (!wurst.any) -> !wurst.int loc("ops.mlir":27:3)
    %id = "wurst.cast"(%none) : (!wurst.object) -> !wurst.int loc("ops.mlir":28:3)
    %less = "wurst.lt"(%back, %id) : (!wurst.int, !wurst.int) -> !wurst.bool loc("ops.mlir":29:3)
    "wurst.return"(%less) : (!wurst.bool) -> () loc("ops.mlir":30:3)
  }) : () -> () loc("ops.mlir":16:1)
  "wurst.func"() <{sym_name = "control", returns = [!wurst.int]}> ({
  ^bb0(%n: !wurst.int loc(unknown), %xs: !wurst.varargs<int> loc(unknown)):
    %sum = "wurst.for_varargs"(%xs, %n) ({
    ^bb0(%each: !wurst.label loc(unknown), %x: !wurst.int loc(unknown), %partial: !wurst.int loc(unknown)):
      %more = "wurst.add"(%partial, %x) : (!wurst.int, !wurst.int) -> !wurst.int loc("ops.mlir":34:5)
      "wurst.continue"(%each, %more) : (!wurst.label, !wurst.int) -> () loc("ops.mlir":35:5)
    }) : (!wurst.varargs<int>, !wurst.int) -> !wurst.int loc("ops.mlir":33:3)
    %found = "wurst.block"() ({
    ^bb0(%done: !wurst.label loc(unknown)):
      "wurst.for"(%n, %sum) <{stride = #builtin.int<-2>}> ({
      ^bb0(%count: !wurst.label loc(unknown), %i: !wurst.int loc(unknown)):
        %same = "wurst.eq"(%i, %n) : (!wurst.int, !wurst.int) -> !wurst.bool loc("ops.mlir":39:7)
        "wurst.if"(%same) ({
          "wurst.break"(%done, %i) : (!wurst.label, !wurst.int) -> () loc("ops.mlir":41:9)
        }, {
          "wurst.yield"() : () -> () loc("ops.mlir":40:7)
        }) : (!wurst.bool) -> () loc("ops.mlir":40:7)
        "wurst.continue"(%count) : (!wurst.label) -> () loc("ops.mlir":43:7)
      }) : (!wurst.int, !wurst.int) -> () loc("ops.mlir":38:5)
      "wurst.loop"(%n) ({
      ^bb0(%forever: !wurst.label loc(unknown), %left: !wurst.int loc(unknown)):
        "wurst.abort"() : () -> () loc("ops.mlir":46:7)
      }) : (!wurst.int) -> () loc("ops.mlir":45:5)
      "wurst.unreachable"() : () -> () loc("ops.mlir":48:5)
    }) : () -> !wurst.int loc("ops.mlir":37:3)
    %again = "wurst.call"(%found, %xs) <{target = @control}> : (!wurst.int, !wurst.varargs<int>) -> !wurst.int loc("ops.mlir":50:3)
    "wurst.return"(%again) : (!wurst.int) -> () loc("ops.mlir":51:3)
  }) : () -> () loc("ops.mlir":32:1)
  "wurst.func"() <{sym_name = "state", returns = []}> ({
  ^bb0(%i: !wurst.int loc(unknown)):
    %array = "wurst.local"() : () -> !wurst.array<int> loc("ops.mlir":54:3)
    "wurst.store"(%array, %i, %i) : (!wurst.array<int>, !wurst.int, !wurst.int) -> () loc("ops.mlir":55:3)
    %key = "wurst.load"(%array, %i) : (!wurst.array<int>, !wurst.int) -> !wurst.int loc("ops.mlir":56:3)
    %table = "wurst.hashtable_new"() : () -> !wurst.handle loc("ops.mlir":57:3)
    "wurst.hashtable_save"(%table, %i, %key, %i) <{kind = "int"}> : (!wurst.handle, !wurst.int, !wurst.int, !wurst.int) -> () loc("ops.mlir":58:3)
    %stored = "wurst.hashtable_load"(%table, %i, %key) <{kind = "int"}> : (!wurst.handle, !wurst.int, !wurst.int) -> !wurst.any loc("ops.mlir":59:3)
    "wurst.hashtable_flush"(%table, %i) : (!wurst.handle, !wurst.int) -> () loc("ops.mlir":60:3)
    %index = "wurst.to_index"(%table) : (!wurst.handle) -> !wurst.int loc("ops.mlir":61:3)
    %name = "wurst.from_index"(%index) : (!wurst.int) -> !wurst.string loc("ops.mlir":62:3)
    "wurst.call"(%name) <{target = @print}> : (!wurst.string) -> () loc("ops.mlir":63:3)
    %box = "wurst.new"() <{target = @Box}> : () -> !wurst.object loc("ops.mlir":64:3)
    "wurst.clear"(%box) <{target = @Box_marks}> : (!wurst.object) -> () loc("ops.mlir":65:3)
    %size = "wurst.invoke"(%box) <{target = @Shape, method = "area"}> : (!wurst.object) -> !wurst.int loc("ops.mlir":66:3)
    %is = "wurst.instance_of"(%box) <{target = @Box}> : (!wurst.object) -> !wurst.bool loc("ops.mlir":67:3)
    "wurst.free"(%box) <{target = @Box}> : (!wurst.object) -> () loc("ops.mlir":68:3)
    %code = "wurst.func_ref"() <{target = @state}> : () -> !wurst.code loc("ops.mlir":69:3)
    "wurst.protected_call"(%size) <{target = @state}> : (!wurst.int) -> () loc("ops.mlir":70:3)
    "wurst.return"() : () -> () loc("ops.mlir":71:3)
  }) : () -> () loc("ops.mlir":53:1)
}) : () -> () loc(unknown)

