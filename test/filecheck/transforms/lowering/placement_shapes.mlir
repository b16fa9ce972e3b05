// RUN: wurst-opt %s -t lua | filecheck %s
// Moves that are made only where they pay.

wurst.native @use(int)
wurst.native @tick()
wurst.native @start(code)
wurst.native @find() -> any
wurst.global @LIMIT : int attributes {extern, constant}

// CHECK-LABEL: function cold_code_stays(c, n)
// CHECK-NEXT:    local twice = (n + n)
// CHECK-NEXT:    if c then
// CHECK-NEXT:      use(twice)
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @cold_code_stays(%c: bool, %n: int) {
  %twice = wurst.add %n, %n : int
  wurst.if %c {
    wurst.call @use(%twice)
  }
  wurst.return
}

// Ahead of the `if` it is the result's declaration.
// CHECK-LABEL: function not_to_an_exit(c, n)
// CHECK-NEXT:    local twice = (n + n)
// CHECK-NEXT:    if not c then
// CHECK-NEXT:      tick()
// CHECK-NEXT:      twice = 1
// CHECK-NEXT:    end
// CHECK-NEXT:    return twice
// CHECK-NEXT:  end
wurst.func @not_to_an_exit(%c: bool, %n: int) -> int attributes {heat = 8} {
  %twice = wurst.add %n, %n : int
  %x = wurst.if %c -> int {
    wurst.yield %twice
  } else {
    wurst.call @tick()
    %one = wurst.constant 1 : int
    wurst.yield %one
  }
  wurst.return %x
}

// CHECK-LABEL: function not_within_a_block(store, n)
// CHECK-NEXT:    local key = (n + n)
// CHECK-NEXT:    local square = (n * n)
// CHECK-NEXT:    return (store[key] or __wurst_new_row(store, key)), square, square
// CHECK-NEXT:  end
wurst.func @not_within_a_block(%store: any, %n: int) -> any, int, int attributes {heat = 8} {
  %key = wurst.add %n, %n : int
  %square = wurst.mul %n, %n : int
  %row = wurst.row_create %store[%key]
  wurst.return %row, %square, %square
}

wurst.func @callback() {
  wurst.return
}

// CHECK-LABEL: function fixed_values_cross_calls(c)
// CHECK-NEXT:    tick()
// CHECK-NEXT:    if c then
// CHECK-NEXT:      start(callback_callback)
// CHECK-NEXT:      use(LIMIT)
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @fixed_values_cross_calls(%c: bool) attributes {heat = 8} {
  %code = wurst.func_ref @callback
  %limit = wurst.get @LIMIT : int
  wurst.call @tick()
  wurst.if %c {
    wurst.call @start(%code)
    wurst.call @use(%limit)
  }
  wurst.return
}

// An erased int is never nil, but it is no bool either.
// CHECK-LABEL: function erased_ints(n)
// CHECK-NEXT:    return n, (n == true)
// CHECK-NEXT:  end
wurst.func @erased_ints(%n: int) -> int, bool {
  %erased = wurst.erase %n
  %int = wurst.ensure %erased : int
  %bool = wurst.ensure %erased : bool
  wurst.return %int, %bool
}

// CHECK-LABEL: function only_a_lone_load_loses_its_default(row, k)
// CHECK-NEXT:    local found = find()
// CHECK-NEXT:    local entry = row[k]
// CHECK-NEXT:    return ((found or 0) == 7), ((entry or 0) == 7), entry
// CHECK-NEXT:  end
wurst.func @only_a_lone_load_loses_its_default(%row: any, %k: int) -> bool, bool, any {
  %seven = wurst.constant 7 : int
  %found = wurst.call @find() : any
  %a = wurst.ensure %found : int
  %first = wurst.eq %a, %seven
  %entry = wurst.row_load %row[%k]
  %b = wurst.ensure %entry : int
  %second = wurst.eq %b, %seven
  wurst.return %first, %second, %entry
}

// Only a value's own step by a constant moves to the end.
// CHECK-LABEL: function other_steps_stay(c, n)
// CHECK-NEXT:    local a = 1
// CHECK-NEXT:    local b = 1
// CHECK-NEXT:    while true do
// CHECK-NEXT:      use(a)
// CHECK-NEXT:      a = (n + 1)
// CHECK-NEXT:      b = (b + n)
// CHECK-NEXT:      if c then
// CHECK-NEXT:        tick()
// CHECK-NEXT:      end
// CHECK-NEXT:    end
// CHECK-NEXT:  end
wurst.func @other_steps_stay(%c: bool, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%a = %one, %b = %one) {
    wurst.call @use(%a)
    %from_another = wurst.add %n, %one : int
    %by_a_variable = wurst.add %b, %n : int
    wurst.if %c {
      wurst.call @tick()
    }
    wurst.continue %l(%from_another, %by_a_variable)
  }
  wurst.return
}
