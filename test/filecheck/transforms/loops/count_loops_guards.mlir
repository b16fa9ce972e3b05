// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-count-loops | diff %t -
// The pass must change nothing here.

wurst.native @use(int)

// A step of 2 may jump past the last int, where the `while` wraps and goes on.
wurst.func @long_step_to_unknown_bound(%first: int, %n: int) {
  %two = wurst.constant 2 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %two : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @long_step_to_last_int(%first: int) {
  %two = wurst.constant 2 : int
  %n = wurst.constant 2147483647 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %two : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @long_step_whose_last_value_is_read(%first: int) -> int {
  %two = wurst.constant 2 : int
  %n = wurst.constant 10 : int
  %last = wurst.loop %l (%i = %first) -> int {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l(%i)
    }
    %next = wurst.add %i, %two : int
    wurst.continue %l(%next)
  }
  wurst.return %last
}

wurst.func @real_counter(%first: real, %n: real) {
  %one = wurst.constant 1.0 : real
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %one : real
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @test_is_used_again(%first: int, %n: int) -> bool {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.return %done
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.unreachable
}

wurst.func @test_does_not_leave(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.call @use(%n)
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @another_test_leaves(%first: int, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %c {
      wurst.break %l
    }
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @test_of_no_carried_value(%first: int, %n: int) {
  wurst.loop %l {
    %done = wurst.gt %first, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @bound_is_carried_too(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first, %j = %n) {
    %done = wurst.gt %i, %j
    wurst.if %done {
      wurst.break %l
    }
    %up = wurst.add %i, %one : int
    %down = wurst.sub %j, %one : int
    wurst.continue %l(%up, %down)
  }
  wurst.return
}

wurst.func @doubles(%first: int, %n: int) {
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %i, %i : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @steps_from_another_value(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.add %first, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @steps_away_from_the_bound(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l
    }
    %next = wurst.sub %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

wurst.func @goes_on_past_the_bound(%first: int, %n: int) {
  %one = wurst.constant 1 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %n
    wurst.if %done {
      %skipped = wurst.add %i, %one : int
      wurst.continue %l(%skipped)
    }
    wurst.call @use(%i)
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}

// It is mostly over before a `for` has paid off.
wurst.func @short_search(%first: int, %n: int, %c: bool) -> int {
  %one = wurst.constant 1 : int
  %at = wurst.loop %l (%i = %first) -> int {
    %done = wurst.gt %i, %n
    wurst.if %done {
      wurst.break %l(%i)
    }
    wurst.if %c {
      wurst.break %l(%i)
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return %at
}

wurst.func @test_of_two_parameters(%a: int, %b: int, %first: int, %n: int) {
  wurst.loop %l {
    %done = wurst.gt %first, %n
    wurst.if %done {
      wurst.break %l
    }
    wurst.continue %l
  }
  wurst.return
}

wurst.func @two_steps(%first: int, %n: int, %c: bool) {
  %one = wurst.constant 1 : int
  %two = wurst.constant 2 : int
  %ten = wurst.constant 10 : int
  wurst.loop %l (%i = %first) {
    %done = wurst.gt %i, %ten
    wurst.if %done {
      wurst.break %l
    }
    wurst.if %c {
      %far = wurst.add %i, %two : int
      wurst.continue %l(%far)
    }
    %next = wurst.add %i, %one : int
    wurst.continue %l(%next)
  }
  wurst.return
}
