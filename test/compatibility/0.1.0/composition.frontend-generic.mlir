"builtin.module"() ({
  "wurst.native"() <{sym_name = "println", takes = [!wurst.string], returns = []}> : () -> ()
  "wurst.native"() <{sym_name = "I2S", takes = [!wurst.int], returns = [!wurst.string]}> {effect = "pure", operation = "int_to_string"} : () -> ()
  "wurst.native"() <{sym_name = "R2I", takes = [!wurst.real], returns = [!wurst.int]}> {effect = "pure", operation = "truncate"} : () -> ()
  "wurst.native"() <{sym_name = "GetLocalPlayer", takes = [], returns = [!wurst.handle]}> {effect = "reads", client_local} : () -> ()
  "wurst.class"() <{sym_name = "Step", number = #builtin.int<2>, extends = [], vtable = {}}> : () -> ()
  "wurst.class"() <{sym_name = "Cell", number = #builtin.int<1>, extends = [], vtable = {}}> : () -> ()
  "wurst.func"() <{sym_name = "Cell_construct", returns = []}> ({
  ^bb0(%this: !wurst.object):
    "wurst.return"() : () -> ()
  }) {source_name = "Cell.construct"} : () -> ()
  "wurst.func"() <{sym_name = "destroy_Cell", returns = []}> ({
  ^bb0(%this: !wurst.object):
    "wurst.free"(%this) <{target = @Cell}> : (!wurst.object) -> ()
    "wurst.return"() : () -> ()
  }) {generated} : () -> ()
  "wurst.field"() <{sym_name = "Cell_content", owner = @Cell, element_type = !wurst.tuple<a: int, b: real>, indexed_by = [!wurst.object]}> : () -> ()
  "wurst.field"() <{sym_name = "Cell_marks", owner = @Cell, element_type = !wurst.int, indexed_by = [!wurst.object, !wurst.int]}> {size = 2 : i64} : () -> ()
  "wurst.global"() <{sym_name = "Composition_table", element_type = !wurst.handle, indexed_by = []}> {constant, initializer = @init_Composition_table} : () -> ()
  "wurst.func"() <{sym_name = "init_Composition_table", returns = []}> ({
    %0 = "wurst.hashtable_new"() : () -> !wurst.handle
    "wurst.set"(%0) <{target = @Composition_table}> : (!wurst.handle) -> ()
    "wurst.return"() : () -> ()
  }) {source_name = "initial value of table"} : () -> ()
  "wurst.global"() <{sym_name = "Composition_base", element_type = !wurst.int, indexed_by = []}> {constant, initializer = @init_Composition_base} : () -> ()
  "wurst.func"() <{sym_name = "init_Composition_base", returns = []}> ({
    %0 = "wurst.compiletime"() <{target = @compiletime_base}> : () -> !wurst.int
    "wurst.set"(%0) <{target = @Composition_base}> : (!wurst.int) -> ()
    "wurst.return"() : () -> ()
  }) {source_name = "initial value of base"} : () -> ()
  "wurst.func"() <{sym_name = "compiletime_base", returns = [!wurst.int]}> ({
    %0 = "wurst.constant"() <{literal = #builtin.int<6>}> : () -> !wurst.int
    %1 = "wurst.constant"() <{literal = #builtin.int<7>}> : () -> !wurst.int
    %2 = "wurst.mul"(%0, %1) : (!wurst.int, !wurst.int) -> !wurst.int
    "wurst.return"(%2) : (!wurst.int) -> ()
  }) {compiletime = #builtin.int<0>} : () -> ()
  "wurst.global"() <{sym_name = "Composition_steps", element_type = !wurst.object, indexed_by = [!wurst.int]}> : () -> ()
  "wurst.global"() <{sym_name = "Composition_seen", element_type = !wurst.bool, indexed_by = [!wurst.int]}> : () -> ()
  "wurst.global"() <{sym_name = "Composition_total", element_type = !wurst.int, indexed_by = []}> {initializer = @init_Composition_total} : () -> ()
  "wurst.func"() <{sym_name = "init_Composition_total", returns = []}> ({
    %0 = "wurst.constant"() <{literal = #builtin.int<0>}> : () -> !wurst.int
    "wurst.set"(%0) <{target = @Composition_total}> : (!wurst.int) -> ()
    "wurst.return"() : () -> ()
  }) {source_name = "initial value of total"} : () -> ()
  "wurst.func"() <{sym_name = "sum", returns = [!wurst.int]}> ({
  ^bb0(%items: !wurst.varargs<tuple<a: int, b: real>>):
    %0 = "wurst.constant"() <{literal = #builtin.int<0>}> : () -> !wurst.int
    %result = "wurst.local"() : () -> !wurst.slot<int>
    "wurst.store"(%result, %0) : (!wurst.slot<int>, !wurst.int) -> ()
    "wurst.for_varargs"(%items) ({
    ^bb0(%1: !wurst.label, %item: !wurst.tuple<a: int, b: real>):
      %2 = "wurst.extract"(%item) <{position = #builtin.int<0>}> : (!wurst.tuple<a: int, b: real>) -> !wurst.int
      %3 = "wurst.lt"(%2, %0) : (!wurst.int, !wurst.int) -> !wurst.bool
      "wurst.if"(%3) ({
        %4 = "wurst.load"(%result) : (!wurst.slot<int>) -> !wurst.int
        "wurst.return"(%4) : (!wurst.int) -> ()
      }, {
        "wurst.yield"() : () -> ()
      }) : (!wurst.bool) -> ()
      %5 = "wurst.load"(%result) : (!wurst.slot<int>) -> !wurst.int
      %6 = "wurst.extract"(%item) <{position = #builtin.int<0>}> : (!wurst.tuple<a: int, b: real>) -> !wurst.int
      %7 = "wurst.extract"(%item) <{position = #builtin.int<1>}> : (!wurst.tuple<a: int, b: real>) -> !wurst.real
      %8 = "wurst.call"(%7) <{target = @R2I}> : (!wurst.real) -> !wurst.int
      %9 = "wurst.add"(%6, %8) : (!wurst.int, !wurst.int) -> !wurst.int
      %10 = "wurst.add"(%5, %9) : (!wurst.int, !wurst.int) -> !wurst.int
      "wurst.store"(%result, %10) : (!wurst.slot<int>, !wurst.int) -> ()
      "wurst.continue"(%1) : (!wurst.label) -> ()
    }) : (!wurst.varargs<tuple<a: int, b: real>>) -> ()
    %11 = "wurst.load"(%result) : (!wurst.slot<int>) -> !wurst.int
    "wurst.return"(%11) : (!wurst.int) -> ()
  }) : () -> ()
  "wurst.func"() <{sym_name = "Composition_init", returns = []}> ({
    %0 = "wurst.constant"() <{literal = #builtin.int<0>}> : () -> !wurst.int
    %1 = "wurst.constant"() <{literal = #builtin.int<1>}> : () -> !wurst.int
    %2 = "wurst.constant"() <{literal = #builtin.int<-3>}> : () -> !wurst.int
    %3 = "wurst.constant"() <{literal = #builtin.int<5>}> : () -> !wurst.int
    %4 = "wurst.constant"() <{literal = #builtin.int<2>}> : () -> !wurst.int
    %5 = "wurst.constant"() <{literal = 2.000000e+00 : f64}> : () -> !wurst.real
    %6 = "wurst.constant"() <{literal = #builtin.int<3>}> : () -> !wurst.int
    %7 = "wurst.constant"() <{literal = 1.500000e+00 : f64}> : () -> !wurst.real
    %8 = "wurst.constant"() <{literal = #builtin.int<0>}> : () -> !wurst.bool
    %9 = "wurst.constant"() <{literal = #builtin.int<4>}> : () -> !wurst.int
    %10 = "wurst.constant"() <{literal = " "}> : () -> !wurst.string
    %cell = "wurst.new"() <{target = @Cell}> : () -> !wurst.object
    "wurst.call"(%cell) <{target = @Cell_construct}> : (!wurst.object) -> ()
    %counts = "wurst.local"() : () -> !wurst.array<int>
    %11 = "wurst.new"() <{target = @Step_init}> : () -> !wurst.object
    "wurst.set"(%0, %11) <{target = @Composition_steps}> : (!wurst.int, !wurst.object) -> ()
    %12 = "wurst.new"() <{target = @Step_init1}> : () -> !wurst.object
    "wurst.set"(%12, %cell) <{target = @Step_init1_cell}> : (!wurst.object, !wurst.object) -> ()
    "wurst.set"(%1, %12) <{target = @Composition_steps}> : (!wurst.int, !wurst.object) -> ()
    %i = "wurst.local"() : () -> !wurst.slot<int>
    "wurst.store"(%i, %2) : (!wurst.slot<int>, !wurst.int) -> ()
    "wurst.loop"() ({
    ^bb0(%13: !wurst.label):
      %14 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %15 = "wurst.lt"(%14, %3) : (!wurst.int, !wurst.int) -> !wurst.bool
      %16 = "wurst.not"(%15) : (!wurst.bool) -> !wurst.bool
      "wurst.if"(%16) ({
        "wurst.break"(%13) : (!wurst.label) -> ()
      }, {
        "wurst.yield"() : () -> ()
      }) : (!wurst.bool) -> ()
      %17 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %18 = "wurst.mod"(%17, %4) : (!wurst.int, !wurst.int) -> !wurst.int
      %19 = "wurst.get"(%18) <{target = @Composition_steps}> : (!wurst.int) -> !wurst.object
      %20 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %x = "wurst.invoke"(%19, %20) <{target = @Step, method = "Step_next_dispatch"}> : (!wurst.object, !wurst.int) -> !wurst.int
      %21 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %22 = "wurst.to_real"(%21) : (!wurst.int) -> !wurst.real
      %23 = "wurst.real_div"(%22, %5) : (!wurst.real, !wurst.real) -> !wurst.real
      %24 = "wurst.tuple"(%x, %23) : (!wurst.int, !wurst.real) -> !wurst.tuple<a: int, b: real>
      "wurst.set"(%cell, %24) <{target = @Cell_content}> : (!wurst.object, !wurst.tuple<a: int, b: real>) -> ()
      %25 = "wurst.get"(%cell, %1) <{target = @Cell_marks}> : (!wurst.object, !wurst.int) -> !wurst.int
      %26 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %27 = "wurst.add"(%25, %26) : (!wurst.int, !wurst.int) -> !wurst.int
      "wurst.set"(%cell, %1, %27) <{target = @Cell_marks}> : (!wurst.object, !wurst.int, !wurst.int) -> ()
      %28 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %29 = "wurst.add"(%28, %6) : (!wurst.int, !wurst.int) -> !wurst.int
      %30 = "wurst.get"() <{target = @Composition_total}> : () -> !wurst.int
      "wurst.store"(%counts, %29, %30) : (!wurst.array<int>, !wurst.int, !wurst.int) -> ()
      %31 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %32 = "wurst.add"(%31, %6) : (!wurst.int, !wurst.int) -> !wurst.int
      %33 = "wurst.gt"(%x, %0) : (!wurst.int, !wurst.int) -> !wurst.bool
      "wurst.set"(%32, %33) <{target = @Composition_seen}> : (!wurst.int, !wurst.bool) -> ()
      %34 = "wurst.get"() <{target = @Composition_total}> : () -> !wurst.int
      %35 = "wurst.get"(%cell) <{target = @Cell_content}> : (!wurst.object) -> !wurst.tuple<a: int, b: real>
      %36 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %37 = "wurst.tuple"(%36, %7) : (!wurst.int, !wurst.real) -> !wurst.tuple<a: int, b: real>
      %38 = "wurst.call"(%35, %37) <{target = @sum}> : (!wurst.tuple<a: int, b: real>, !wurst.tuple<a: int, b: real>) -> !wurst.int
      %39 = "wurst.add"(%34, %38) : (!wurst.int, !wurst.int) -> !wurst.int
      "wurst.set"(%39) <{target = @Composition_total}> : (!wurst.int) -> ()
      %40 = "wurst.get"() <{target = @Composition_table}> : () -> !wurst.handle
      %41 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %42 = "wurst.get"() <{target = @Composition_table}> : () -> !wurst.handle
      %43 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %44 = "wurst.sub"(%43, %1) : (!wurst.int, !wurst.int) -> !wurst.int
      %45 = "wurst.hashtable_load"(%42, %1, %44) <{kind = "int"}> : (!wurst.handle, !wurst.int, !wurst.int) -> !wurst.any
      %46 = "wurst.ensure"(%45) : (!wurst.any) -> !wurst.int
      %47 = "wurst.get"() <{target = @Composition_total}> : () -> !wurst.int
      %48 = "wurst.add"(%46, %47) : (!wurst.int, !wurst.int) -> !wurst.int
      "wurst.hashtable_save"(%40, %1, %41, %48) <{kind = "int"}> : (!wurst.handle, !wurst.int, !wurst.int, !wurst.int) -> ()
      %49 = "wurst.load"(%i) : (!wurst.slot<int>) -> !wurst.int
      %50 = "wurst.add"(%49, %1) : (!wurst.int, !wurst.int) -> !wurst.int
      "wurst.store"(%i, %50) : (!wurst.slot<int>, !wurst.int) -> ()
      "wurst.continue"(%13) : (!wurst.label) -> ()
    }) : () -> ()
    "wurst.call"(%cell) <{target = @destroy_Cell}> : (!wurst.object) -> ()
    %51 = "wurst.call"() <{target = @GetLocalPlayer}> : () -> !wurst.handle
    %52 = "wurst.constant"() <{literal}> : () -> !wurst.handle
    %53 = "wurst.ne"(%51, %52) : (!wurst.handle, !wurst.handle) -> !wurst.bool
    %54 = "wurst.if"(%53) ({
      %55 = "wurst.get"(%1) <{target = @Composition_seen}> : (!wurst.int) -> !wurst.bool
      "wurst.yield"(%55) : (!wurst.bool) -> ()
    }, {
      "wurst.yield"(%8) : (!wurst.bool) -> ()
    }) : (!wurst.bool) -> !wurst.bool
    "wurst.if"(%54) ({
      %56 = "wurst.get"() <{target = @Composition_total}> : () -> !wurst.int
      %57 = "wurst.load"(%counts, %9) : (!wurst.array<int>, !wurst.int) -> !wurst.int
      %58 = "wurst.add"(%56, %57) : (!wurst.int, !wurst.int) -> !wurst.int
      %59 = "wurst.call"(%58) <{target = @I2S}> : (!wurst.int) -> !wurst.string
      %60 = "wurst.ensure"(%59) : (!wurst.string) -> !wurst.string
      %61 = "wurst.concat"(%60, %10) : (!wurst.string, !wurst.string) -> !wurst.string
      %62 = "wurst.get"() <{target = @Composition_table}> : () -> !wurst.handle
      %63 = "wurst.hashtable_load"(%62, %1, %9) <{kind = "int"}> : (!wurst.handle, !wurst.int, !wurst.int) -> !wurst.any
      %64 = "wurst.ensure"(%63) : (!wurst.any) -> !wurst.int
      %65 = "wurst.call"(%64) <{target = @I2S}> : (!wurst.int) -> !wurst.string
      %66 = "wurst.ensure"(%65) : (!wurst.string) -> !wurst.string
      %67 = "wurst.concat"(%61, %66) : (!wurst.string, !wurst.string) -> !wurst.string
      "wurst.call"(%67) <{target = @println}> : (!wurst.string) -> ()
      "wurst.yield"() : () -> ()
    }, {
      "wurst.yield"() : () -> ()
    }) : (!wurst.bool) -> ()
    "wurst.return"() : () -> ()
  }) {source_name = "Composition.init"} : () -> ()
  "wurst.class"() <{sym_name = "Step_init", number = #builtin.int<3>, extends = [@Step], vtable = {Step_next_dispatch = @Step_init_call}}> {closure} : () -> ()
  "wurst.func"() <{sym_name = "Step_init_call", returns = [!wurst.int]}> ({
  ^bb0(%it: !wurst.object, %x: !wurst.int):
    %0 = "wurst.constant"() <{literal = #builtin.int<3>}> : () -> !wurst.int
    %1 = "wurst.div"(%x, %0) : (!wurst.int, !wurst.int) -> !wurst.int
    %2 = "wurst.get"() <{target = @Composition_base}> : () -> !wurst.int
    %3 = "wurst.add"(%1, %2) : (!wurst.int, !wurst.int) -> !wurst.int
    "wurst.return"(%3) : (!wurst.int) -> ()
  }) {source_name = "closure in Composition.init", method = "Step_init"} : () -> ()
  "wurst.class"() <{sym_name = "Step_init1", number = #builtin.int<4>, extends = [@Step], vtable = {Step_next_dispatch = @Step_init1_call}}> {closure} : () -> ()
  "wurst.field"() <{sym_name = "Step_init1_cell", owner = @Step_init1, element_type = !wurst.object, indexed_by = [!wurst.object]}> : () -> ()
  "wurst.func"() <{sym_name = "Step_init1_call", returns = [!wurst.int]}> ({
  ^bb0(%it: !wurst.object, %x: !wurst.int):
    %0 = "wurst.constant"() <{literal = #builtin.int<-4>}> : () -> !wurst.int
    %1 = "wurst.constant"() <{literal = #builtin.int<1>}> : () -> !wurst.int
    %2 = "wurst.mod"(%x, %0) : (!wurst.int, !wurst.int) -> !wurst.int
    %3 = "wurst.get"(%it) <{target = @Step_init1_cell}> : (!wurst.object) -> !wurst.object
    %4 = "wurst.get"(%3, %1) <{target = @Cell_marks}> : (!wurst.object, !wurst.int) -> !wurst.int
    %5 = "wurst.add"(%2, %4) : (!wurst.int, !wurst.int) -> !wurst.int
    "wurst.return"(%5) : (!wurst.int) -> ()
  }) {source_name = "closure in Composition.init", method = "Step_init1"} : () -> ()
  "wurst.func"() <{sym_name = "init_Composition", returns = []}> ({
    "wurst.call"() <{target = @init_Composition_table}> : () -> ()
    "wurst.call"() <{target = @init_Composition_base}> : () -> ()
    "wurst.call"() <{target = @init_Composition_total}> : () -> ()
    "wurst.call"() <{target = @Composition_init}> : () -> ()
    "wurst.return"() : () -> ()
  }) {generated} : () -> ()
  "wurst.func"() <{sym_name = "main", returns = []}> ({
    "wurst.compiletime_state"() : () -> ()
    "wurst.protected_call"() <{target = @init_Composition}> : () -> ()
    "wurst.return"() : () -> ()
  }) {generated, export} : () -> ()
  "wurst.func"() <{sym_name = "config", returns = []}> ({
    "wurst.return"() : () -> ()
  }) {generated, export} : () -> ()
}) : () -> ()

