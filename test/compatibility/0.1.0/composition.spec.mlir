builtin.module {
  wurst.native @println(string)
  wurst.native @I2S(int) -> string attributes {effect = "pure", operation = "int_to_string"}
  wurst.native @R2I(real) -> int attributes {effect = "pure", operation = "truncate"}
  wurst.native @GetLocalPlayer() -> handle attributes {effect = "reads", client_local}
  wurst.class @Step(2)
  wurst.class @Cell(1)
  wurst.field @Cell_content_a of @Cell : int
  wurst.field @Cell_content_b of @Cell : real
  wurst.field @Cell_marks of @Cell[int] : int attributes {size = 2 : i64}
  wurst.global @Composition_table : handle attributes {constant}
  wurst.global @Composition_steps[int] : object
  wurst.global @Composition_seen[int] : bool
  wurst.global @Composition_total : int
  wurst.func @Composition_init() attributes {source_name = "Composition.init"} {
    %result = wurst.constant 0 : int
    %0 = wurst.constant 1 : int
    %i = wurst.constant -3 : int
    %1 = wurst.constant 5 : int
    %2 = wurst.constant 2 : int
    %3 = wurst.constant 2.0 : real
    %4 = wurst.constant 3 : int
    %items2_b = wurst.constant 1.5 : real
    %5 = wurst.constant false : bool
    %6 = wurst.constant 4 : int
    %7 = wurst.constant " " : string
    %8 = wurst.constant null : handle
    %cell = wurst.new @Cell
    %counts = wurst.local : array<int>
    %9 = wurst.new @Step_init
    wurst.set @Composition_steps[%result], %9
    %10 = wurst.new @Step_init1
    wurst.set @Step_init1_cell[%10], %cell
    wurst.set @Composition_steps[%0], %10
    wurst.loop %11 (%i_1 = %i) {
      %12 = wurst.ge %i_1, %1
      wurst.if %12 {
        wurst.break %11
      }
      %13 = wurst.remainder %i_1, %2 : int
      %14 = wurst.constant 0 : int
      %15 = wurst.lt %13, %14
      %16 = wurst.if %15 -> int {
        %17 = wurst.add %13, %2 : int
        wurst.yield %17
      } else {
        wurst.yield %13
      }
      %18 = wurst.get @Composition_steps[%16] : object
      %x = wurst.invoke @Step Step_next_dispatch(%18, %i_1) : int
      %19 = wurst.to_real %i_1
      %20 = wurst.real_div %19, %3
      wurst.set @Cell_content_a[%cell], %x
      wurst.set @Cell_content_b[%cell], %20
      %21 = wurst.get @Cell_marks[%cell, %0] : int
      %22 = wurst.add %21, %i_1 : int
      wurst.set @Cell_marks[%cell, %0], %22
      %23 = wurst.add %i_1, %4 : int
      %24 = wurst.get @Composition_total : int
      wurst.store %counts[%23], %24
      %25 = wurst.add %i_1, %4 : int
      %26 = wurst.gt %x, %result
      wurst.set @Composition_seen[%25], %26
      %27 = wurst.get @Composition_total : int
      %items1_a = wurst.get @Cell_content_a[%cell] : int
      %items1_b = wurst.get @Cell_content_b[%cell] : real
      %28 = wurst.lt %items1_a, %result
      %29 = wurst.if %28 -> int {
        wurst.yield %result
      } else {
        %30 = wurst.call @R2I(%items1_b) : int
        %result_1 = wurst.add %items1_a, %30 : int
        %31 = wurst.lt %i_1, %result
        %32 = wurst.if %31 -> int {
          wurst.yield %result_1
        } else {
          %33 = wurst.call @R2I(%items2_b) : int
          %34 = wurst.add %i_1, %33 : int
          %result_2 = wurst.add %result_1, %34 : int
          wurst.yield %result_2
        }
        wurst.yield %32
      }
      %35 = wurst.add %27, %29 : int
      wurst.set @Composition_total, %35
      %36 = wurst.get @Composition_table : handle
      %37 = wurst.get @Composition_table : handle
      %38 = wurst.sub %i_1, %0 : int
      %39 = wurst.hashtable_load int %37[%0, %38]
      %40 = wurst.ensure %39 : int
      %41 = wurst.get @Composition_total : int
      %42 = wurst.add %40, %41 : int
      wurst.hashtable_save int %36[%0, %i_1], %42
      %i_2 = wurst.add %i_1, %0 : int
      wurst.continue %11(%i_2)
    }
    wurst.free @Cell %cell
    %43 = wurst.call @GetLocalPlayer() : handle
    %44 = wurst.ne %43, %8
    %45 = wurst.if %44 -> bool {
      %46 = wurst.get @Composition_seen[%0] : bool
      wurst.yield %46
    } else {
      wurst.yield %5
    }
    wurst.if %45 {
      %47 = wurst.get @Composition_total : int
      %48 = wurst.load %counts[%6] : int
      %49 = wurst.add %47, %48 : int
      %50 = wurst.call @I2S(%49) : string
      %51 = wurst.concat %50, %7
      %52 = wurst.get @Composition_table : handle
      %53 = wurst.hashtable_load int %52[%0, %6]
      %54 = wurst.ensure %53 : int
      %55 = wurst.call @I2S(%54) : string
      %56 = wurst.concat %51, %55
      wurst.call @println(%56)
    }
    wurst.return
  }
  wurst.class @Step_init(3) extends @Step methods {Step_next_dispatch = @Step_init_call} attributes {closure}
  wurst.func @Step_init_call(%it: object, %x: int) -> int attributes {source_name = "closure in Composition.init", method = "Step_init"} {
    %0 = wurst.constant 42 : int
    %1 = wurst.constant 3 : int
    %2 = wurst.floor_div %x, %1 : int
    %3 = wurst.constant 0 : int
    %4 = wurst.lt %2, %3
    %5 = wurst.if %4 -> int {
      %6 = wurst.constant 2 : int
      %7 = wurst.add %x, %6 : int
      %8 = wurst.floor_div %7, %1 : int
      wurst.yield %8
    } else {
      wurst.yield %2
    }
    %9 = wurst.add %5, %0 : int
    wurst.return %9
  }
  wurst.class @Step_init1(4) extends @Step methods {Step_next_dispatch = @Step_init1_call} attributes {closure}
  wurst.field @Step_init1_cell of @Step_init1 : object
  wurst.func @Step_init1_call(%it: object, %x: int) -> int attributes {source_name = "closure in Composition.init", method = "Step_init1"} {
    %0 = wurst.constant -4 : int
    %1 = wurst.constant 1 : int
    %2 = wurst.remainder %x, %0 : int
    %3 = wurst.constant 0 : int
    %4 = wurst.lt %2, %3
    %5 = wurst.if %4 -> int {
      %6 = wurst.add %2, %0 : int
      wurst.yield %6
    } else {
      wurst.yield %2
    }
    %7 = wurst.get @Step_init1_cell[%it] : object
    %8 = wurst.get @Cell_marks[%7, %1] : int
    %9 = wurst.add %5, %8 : int
    wurst.return %9
  }
  wurst.func @init_Composition() attributes {generated} {
    %0 = wurst.constant 0 : int
    %1 = wurst.hashtable_new
    wurst.set @Composition_table, %1
    wurst.set @Composition_total, %0
    wurst.call @Composition_init()
    wurst.return
  }
  wurst.func @main() attributes {generated, export} {
    wurst.protected_call @init_Composition()
    wurst.return
  }
  wurst.func @config() attributes {generated, export} {
    wurst.return
  }
}

