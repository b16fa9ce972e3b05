// RUN: wurst-opt %s | wurst-opt --print-op-generic | wurst-opt | filecheck %s
// RUN: wurst-opt %s -t lua | filecheck %s --check-prefix=LUA

// Every op, through the custom syntax, the generic one, and as Lua.
lua.chunk {
  %one = lua.const 1
  %mask = lua.const hex 4294967295
  %text = lua.const "a\FF"
  %g = lua.global "g"
  %f = lua.local_function(%a, ...) {
    %rest = lua.vararg
    %call = lua.call %f(%rest)
    %first = lua.paren(%call)
    lua.return(%a, %first)
  }
  %new = lua.table [%one, %text = %mask]
  %t, %u = lua.local 2(%new)
  %slot = lua.index raw %t[%one]
  %size = lua.unary raw "#" %t
  lua.assign %slot, %u = %size, %one
  %closure = lua.function() {
    %method = lua.call %t:"m"(%u)
  }
  lua.assign %g = %closure
  %less = lua.binary "<" %u, %one
  lua.while %less {
    lua.if %t {
      lua.break
    } elseif %u {
      lua.goto "next"
    } else {
      lua.do {
      }
    }
    lua.label "next"
  }
  lua.repeat {
    %done = lua.local
    lua.until(%done)
  }
  lua.for %i = %one, %u, %one {
  }
  lua.for_in %k, %v = %f, %t {
  }
}

// CHECK: lua.chunk {
// CHECK-NEXT:   %one = lua.const 1
// CHECK-NEXT:   %mask = lua.const hex 4294967295
// CHECK-NEXT:   %text = lua.const "a\FF"
// CHECK-NEXT:   %g = lua.global "g"
// CHECK-NEXT:   %f = lua.local_function(%a, ...) {
// CHECK-NEXT:     %rest = lua.vararg
// CHECK-NEXT:     %call = lua.call %f(%rest)
// CHECK-NEXT:     %first = lua.paren(%call)
// CHECK-NEXT:     lua.return(%a, %first)
// CHECK-NEXT:   }
// CHECK-NEXT:   %new = lua.table [%one, %text = %mask]
// CHECK-NEXT:   %t, %u = lua.local 2(%new)
// CHECK-NEXT:   %slot = lua.index raw %t[%one]
// CHECK-NEXT:   %size = lua.unary raw "#" %t
// CHECK-NEXT:   lua.assign %slot, %u = %size, %one
// CHECK-NEXT:   %closure = lua.function() {
// CHECK-NEXT:     %method = lua.call %t:"m"(%u)
// CHECK-NEXT:   }
// CHECK-NEXT:   lua.assign %g = %closure
// CHECK-NEXT:   %less = lua.binary "<" %u, %one
// CHECK-NEXT:   lua.while %less {
// CHECK-NEXT:     lua.if %t {
// CHECK-NEXT:       lua.break
// CHECK-NEXT:     } elseif %u {
// CHECK-NEXT:       lua.goto "next"
// CHECK-NEXT:     } else {
// CHECK-NEXT:       lua.do {
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:     lua.label "next"
// CHECK-NEXT:   }
// CHECK-NEXT:   lua.repeat {
// CHECK-NEXT:     %done = lua.local
// CHECK-NEXT:     lua.until(%done)
// CHECK-NEXT:   }
// CHECK-NEXT:   lua.for %i = %one, %u, %one {
// CHECK-NEXT:   }
// CHECK-NEXT:   lua.for_in %k, %v = %f, %t {
// CHECK-NEXT:   }
// CHECK-NEXT: }

// LUA: local function f(a, ...)
// LUA-NEXT:   return a, (f(...))
// LUA-NEXT: end
// LUA-NEXT: local t, u = {1, ["a\255"] = 0xFFFFFFFF}
// LUA-NEXT: t[1], u = #t, 1
// LUA-NEXT: function g()
// LUA-NEXT:   t:m(u)
// LUA-NEXT: end
// LUA-NEXT: while (u < 1) do
// LUA-NEXT:   if t then
// LUA-NEXT:     break
// LUA-NEXT:   elseif u then
// LUA-NEXT:     goto next
// LUA-NEXT:   else
// LUA-NEXT:     do
// LUA-NEXT:     end
// LUA-NEXT:   end
// LUA-NEXT:   ::next::
// LUA-NEXT: end
// LUA-NEXT: repeat
// LUA-NEXT:   local done
// LUA-NEXT: until done
// LUA-NEXT: for i = 1, u, 1 do
// LUA-NEXT: end
// LUA-NEXT: for k, v in f, t do
// LUA-NEXT: end
