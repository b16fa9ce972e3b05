// RUN: wurst-opt %s --split-input-file --verify-diagnostics

lua.chunk {
  %one = lua.const 1
  lua.do {
    %x = lua.local(%one)
  }
  lua.return(%y) // expected-error {{not in scope}}
  %y = lua.local
}

// -----

lua.chunk {
  %x = lua.local(%x) // expected-error {{not in scope}}
}

// -----

lua.chunk {
  %t = lua.table []
  lua.return(%t, %t) // expected-error {{has another use}}
}

// -----

lua.chunk {
  %t = lua.table [] // expected-error {{has no use}}
}

// -----

lua.chunk {
  %t = lua.table []
  %f = lua.local_function() {
    lua.return(%t) // expected-error {{of another function}}
  }
}

// -----

lua.chunk {
  %one = lua.const 1
  lua.assign %one = %one // expected-error {{can be assigned}}
}

// -----

lua.chunk {
  %one = lua.const 1
  %x = lua.binary "!=" %one, %one // expected-error {{unknown operator}}
  lua.return(%x)
}

// -----

lua.chunk {
  %one = lua.const 1
  %x = lua.binary "+" %one // expected-error {{lua.binary}}
  lua.return(%x)
}

// -----

lua.chunk {
  %big = lua.const 9223372036854775808 // expected-error {{64 bits}}
}

// -----

lua.chunk {
  lua.label "end" // expected-error {{not a valid label}}
}

// -----

lua.chunk {
  lua.goto "out" // expected-error {{jumps into the scope of a local}}
  %x = lua.local
  lua.label "out"
  lua.return(%x)
}

// -----

lua.chunk {
  lua.repeat { // expected-error {{must end in lua.until}}
  }
}

// -----

lua.chunk {
  "lua.do"() ({}) : () -> () // expected-error {{must be one block}}
}

// -----

lua.chunk {
  %x = "lua.local"() : () -> i32 // expected-error {{!lua.value}}
}

// -----

lua.chunk {
  builtin.module { // expected-error {{cannot be inside a lua.chunk}}
  }
}

// -----

lua.break // expected-error {{must be inside a lua.chunk}}
