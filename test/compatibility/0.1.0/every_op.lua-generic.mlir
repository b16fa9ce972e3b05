"builtin.module"() ({
  "lua.chunk"() ({
    %one = "lua.const"() <{value = #lua.constant<1>}> : () -> !lua.value loc("ops.mlir":6:3)
    %mask = "lua.const"() <{hex, value = #lua.constant<4294967295>}> : () -> !lua.value loc("ops.mlir":7:3)
    %text = "lua.const"() <{value = #lua.constant<"a\FF">}> : () -> !lua.value loc("ops.mlir":8:3)
    %g = "lua.global"() <{identifier = "g"}> : () -> !lua.value loc("ops.mlir":9:3)
    %f = "lua.local_function"() <{variadic}> ({
    ^bb0(%a: !lua.value loc(unknown)):
      %rest = "lua.vararg"() : () -> !lua.value loc("ops.mlir":11:5)
      %call = "lua.call"(%f, %rest) : (!lua.value, !lua.value) -> !lua.value loc("ops.mlir":12:5)
      %first = "lua.paren"(%call) : (!lua.value) -> !lua.value loc("ops.mlir":13:5)
      "lua.return"(%a, %first) : (!lua.value, !lua.value) -> () loc("ops.mlir":14:5)
    }) : () -> !lua.value loc("ops.mlir":10:3)
    %new = "lua.table"(%one, %text, %mask) <{layout = "pk"}> : (!lua.value, !lua.value, !lua.value) -> !lua.value loc("ops.mlir":16:3)
    %t, %u = "lua.local"(%new) : (!lua.value) -> (!lua.value, !lua.value) loc("ops.mlir":17:3)
    %slot = "lua.index"(%t, %one) <{raw}> : (!lua.value, !lua.value) -> !lua.value loc("ops.mlir":18:3)
    %size = "lua.unary"(%t) <{symbol = "#", raw}> : (!lua.value) -> !lua.value loc("ops.mlir":19:3)
    "lua.assign"(%slot, %u, %size, %one) <{target_count = #builtin.int<2>}> : (!lua.value, !lua.value, !lua.value, !lua.value) -> () loc("ops.mlir":20:3)
    %closure = "lua.function"() ({
      %method = "lua.call"(%t, %u) <{method = "m"}> : (!lua.value, !lua.value) -> !lua.value loc("ops.mlir":22:5)
    }) : () -> !lua.value loc("ops.mlir":21:3)
    "lua.assign"(%g, %closure) <{target_count = #builtin.int<1>}> : (!lua.value, !lua.value) -> () loc("ops.mlir":24:3)
    %less = "lua.binary"(%u, %one) <{symbol = "<"}> : (!lua.value, !lua.value) -> !lua.value loc("ops.mlir":25:3)
    "lua.while"(%less) ({
      "lua.if"(%t, %u) ({
        "lua.break"() : () -> () loc("ops.mlir":28:7)
      }, {
        "lua.goto"() <{identifier = "next"}> : () -> () loc("ops.mlir":30:7)
      }, {
        "lua.do"() ({
        ^bb0:
        }) : () -> () loc("ops.mlir":32:7)
      }) : (!lua.value, !lua.value) -> () loc("ops.mlir":27:5)
      "lua.label"() <{identifier = "next"}> : () -> () loc("ops.mlir":35:5)
    }) : (!lua.value) -> () loc("ops.mlir":26:3)
    "lua.repeat"() ({
      %done = "lua.local"() : () -> !lua.value loc("ops.mlir":38:5)
      "lua.until"(%done) : (!lua.value) -> () loc("ops.mlir":39:5)
    }) : () -> () loc("ops.mlir":37:3)
    "lua.for"(%one, %u, %one) ({
    ^bb0(%i: !lua.value loc(unknown)):
    }) : (!lua.value, !lua.value, !lua.value) -> () loc("ops.mlir":41:3)
    "lua.for_in"(%f, %t) ({
    ^bb0(%k: !lua.value loc(unknown), %v: !lua.value loc(unknown)):
    }) : (!lua.value, !lua.value) -> () loc("ops.mlir":43:3)
  }) : () -> () loc("ops.mlir":5:1)
}) : () -> () loc(unknown)

