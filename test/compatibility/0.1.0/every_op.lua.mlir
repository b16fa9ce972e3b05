builtin.module {
  lua.chunk {
    %one = lua.const 1 loc("ops.mlir":6:3)
    %mask = lua.const hex 4294967295 loc("ops.mlir":7:3)
    %text = lua.const "a\FF" loc("ops.mlir":8:3)
    %g = lua.global "g" loc("ops.mlir":9:3)
    %f = lua.local_function(%a, ...) {
      %rest = lua.vararg loc("ops.mlir":11:5)
      %call = lua.call %f(%rest) loc("ops.mlir":12:5)
      %first = lua.paren(%call) loc("ops.mlir":13:5)
      lua.return(%a, %first) loc("ops.mlir":14:5)
    } loc("ops.mlir":10:3)
    %new = lua.table [%one, %text = %mask] loc("ops.mlir":16:3)
    %t, %u = lua.local 2(%new) loc("ops.mlir":17:3)
    %slot = lua.index raw %t[%one] loc("ops.mlir":18:3)
    %size = lua.unary raw "#" %t loc("ops.mlir":19:3)
    lua.assign %slot, %u = %size, %one loc("ops.mlir":20:3)
    %closure = lua.function() {
      %method = lua.call %t:"m"(%u) loc("ops.mlir":22:5)
    } loc("ops.mlir":21:3)
    lua.assign %g = %closure loc("ops.mlir":24:3)
    %less = lua.binary "<" %u, %one loc("ops.mlir":25:3)
    lua.while %less {
      lua.if %t {
        lua.break loc("ops.mlir":28:7)
      } elseif %u {
        lua.goto "next" loc("ops.mlir":30:7)
      } else {
        lua.do {
        } loc("ops.mlir":32:7)
      } loc("ops.mlir":27:5)
      lua.label "next" loc("ops.mlir":35:5)
    } loc("ops.mlir":26:3)
    lua.repeat {
      %done = lua.local loc("ops.mlir":38:5)
      lua.until(%done) loc("ops.mlir":39:5)
    } loc("ops.mlir":37:3)
    lua.for %i = %one, %u, %one {
    } loc("ops.mlir":41:3)
    lua.for_in %k, %v = %f, %t {
    } loc("ops.mlir":43:3)
  } loc("ops.mlir":5:1)
} loc(unknown)

