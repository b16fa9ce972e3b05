builtin.module {
  wurst.native @println(string)
  wurst.native @I2S(int) -> string attributes {effect = "pure", operation = "int_to_string"}
  wurst.global @Test_operands[int] : int
  wurst.func @init_Test_operands() attributes {source_name = "initial value of operands"} {
    %0 = wurst.constant 7 : int
    %1 = wurst.constant -7 : int
    %2 = wurst.constant 0 : int
    %3 = wurst.constant 1 : int
    %4 = wurst.constant -1 : int
    %5 = wurst.constant 8 : int
    %6 = wurst.constant -8 : int
    %7 = wurst.constant 2147483647 : int
    %8 = wurst.constant -2147483647 : int
    %9 = wurst.constant 0 : int
    wurst.set @Test_operands[%9], %0
    %10 = wurst.constant 1 : int
    wurst.set @Test_operands[%10], %1
    %11 = wurst.constant 2 : int
    wurst.set @Test_operands[%11], %2
    %12 = wurst.constant 3 : int
    wurst.set @Test_operands[%12], %3
    %13 = wurst.constant 4 : int
    wurst.set @Test_operands[%13], %4
    %14 = wurst.constant 5 : int
    wurst.set @Test_operands[%14], %5
    %15 = wurst.constant 6 : int
    wurst.set @Test_operands[%15], %6
    %16 = wurst.constant 7 : int
    wurst.set @Test_operands[%16], %7
    %17 = wurst.constant 8 : int
    wurst.set @Test_operands[%17], %8
    wurst.return
  }
  wurst.global @Test_divisors[int] : int
  wurst.func @init_Test_divisors() attributes {source_name = "initial value of divisors"} {
    %0 = wurst.constant 2 : int
    %1 = wurst.constant -2 : int
    %2 = wurst.constant 8 : int
    %3 = wurst.constant -8 : int
    %4 = wurst.constant 1 : int
    %5 = wurst.constant -1 : int
    %6 = wurst.constant 3 : int
    %7 = wurst.constant 0 : int
    wurst.set @Test_divisors[%7], %0
    %8 = wurst.constant 1 : int
    wurst.set @Test_divisors[%8], %1
    %9 = wurst.constant 2 : int
    wurst.set @Test_divisors[%9], %2
    %10 = wurst.constant 3 : int
    wurst.set @Test_divisors[%10], %3
    %11 = wurst.constant 4 : int
    wurst.set @Test_divisors[%11], %4
    %12 = wurst.constant 5 : int
    wurst.set @Test_divisors[%12], %5
    %13 = wurst.constant 6 : int
    wurst.set @Test_divisors[%13], %6
    wurst.return
  }
  wurst.func @Test_init() attributes {source_name = "Test.init"} {
    %0 = wurst.constant 0 : int
    %1 = wurst.constant 8 : int
    %2 = wurst.constant ":" : string
    %3 = wurst.constant 6 : int
    %4 = wurst.constant " " : string
    %5 = wurst.constant "/" : string
    %6 = wurst.constant " | " : string
    %7 = wurst.constant -2 : int
    %8 = wurst.constant 7 : int
    %9 = wurst.constant 2 : int
    wurst.for %10 %i = %0 to %1 {
      %a = wurst.get @Test_operands[%i] : int
      %11 = wurst.call @I2S(%a) : string
      %12 = wurst.ensure %11 : string
      %line = wurst.concat %12, %2
      %line_1 = wurst.for %13 %j = %0 to %3 (%line_2 = %line) -> string {
        %14 = wurst.get @Test_divisors[%j] : int
        %15 = wurst.div %a, %14 : int
        %16 = wurst.call @I2S(%15) : string
        %17 = wurst.ensure %16 : string
        %18 = wurst.concat %4, %17
        %19 = wurst.concat %18, %5
        %20 = wurst.get @Test_divisors[%j] : int
        %21 = wurst.mod %a, %20 : int
        %22 = wurst.call @I2S(%21) : string
        %23 = wurst.ensure %22 : string
        %24 = wurst.concat %19, %23
        %line_3 = wurst.concat %line_2, %24
        wurst.continue %13(%line_3)
      }
      %25 = wurst.concat %line_1, %6
      %26 = wurst.div %a, %1 : int
      %27 = wurst.call @I2S(%26) : string
      %28 = wurst.ensure %27 : string
      %29 = wurst.concat %25, %28
      %30 = wurst.concat %29, %5
      %31 = wurst.mod %a, %1 : int
      %32 = wurst.call @I2S(%31) : string
      %33 = wurst.ensure %32 : string
      %34 = wurst.concat %30, %33
      %35 = wurst.concat %34, %4
      %36 = wurst.div %a, %7 : int
      %37 = wurst.call @I2S(%36) : string
      %38 = wurst.ensure %37 : string
      %39 = wurst.concat %35, %38
      %40 = wurst.concat %39, %5
      %41 = wurst.mod %a, %7 : int
      %42 = wurst.call @I2S(%41) : string
      %43 = wurst.ensure %42 : string
      %44 = wurst.concat %40, %43
      wurst.call @println(%44)
      wurst.continue %10
    }
    %45 = wurst.div %8, %9 : int
    %46 = wurst.neg %45 : int
    %47 = wurst.call @I2S(%46) : string
    %48 = wurst.ensure %47 : string
    %49 = wurst.concat %48, %4
    %50 = wurst.mod %8, %7 : int
    %51 = wurst.call @I2S(%50) : string
    %52 = wurst.ensure %51 : string
    %53 = wurst.concat %49, %52
    %54 = wurst.concat %53, %4
    %55 = wurst.mod %8, %7 : int
    %56 = wurst.neg %55 : int
    %57 = wurst.call @I2S(%56) : string
    %58 = wurst.ensure %57 : string
    %59 = wurst.concat %54, %58
    %60 = wurst.concat %59, %4
    %61 = wurst.mod %8, %9 : int
    %62 = wurst.neg %61 : int
    %63 = wurst.call @I2S(%62) : string
    %64 = wurst.ensure %63 : string
    %65 = wurst.concat %60, %64
    wurst.call @println(%65)
    wurst.return
  }
  wurst.func @init_Test() attributes {generated} {
    wurst.call @init_Test_operands()
    wurst.call @init_Test_divisors()
    wurst.call @Test_init()
    wurst.return
  }
  wurst.func @main() attributes {generated, export} {
    wurst.protected_call @init_Test()
    wurst.return
  }
  wurst.func @config() attributes {generated, export} {
    wurst.return
  }
}

