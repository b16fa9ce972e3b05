// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-shift-counters | diff %t -
// The pass must change nothing here.

wurst.native @use(int) attributes {effect = "writes"}
wurst.native @ask() -> int attributes {effect = "writes"}

wurst.func @used_under_a_test(%c: bool) {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %one to %ten {
    wurst.if %c {
      %at = wurst.add %i, %ten : int
      wurst.call @use(%at)
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @neither_sum_nor_product() {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %one to %ten {
    %at = wurst.bit_and %i, %ten
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @amount_changes() {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %one to %ten {
    %any = wurst.call @ask() : int
    %small = wurst.bit_and %any, %ten
    %at = wurst.add %i, %small : int
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @factor_is_no_constant(%any: int) {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  %small = wurst.bit_and %any, %ten
  wurst.for %l %i = %one to %ten {
    %at = wurst.mul %i, %small : int
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @factor_is_negative() {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  %factor = wurst.constant -2 : int
  wurst.for %l %i = %one to %ten {
    %at = wurst.mul %i, %factor : int
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}

wurst.func @product_and_the_counter_on_the_way_out(%c: bool) {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %one to %ten {
    %at = wurst.mul %i, %ten : int
    wurst.call @use(%at)
    wurst.if %c {
      wurst.call @use(%i)
      wurst.break %l
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @counter_is_subtracted() {
  %one = wurst.constant 1 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %one to %ten {
    %at = wurst.sub %ten, %i : int
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}

// The old counter wraps, and goes on.
wurst.func @ends_at_the_last_int() {
  %first = wurst.constant 2147483640 : int
  %last = wurst.constant 2147483647 : int
  %ten = wurst.constant 10 : int
  wurst.for %l %i = %first to %last {
    %at = wurst.sub %i, %ten : int
    wurst.call @use(%at)
    wurst.continue %l
  }
  wurst.return
}
