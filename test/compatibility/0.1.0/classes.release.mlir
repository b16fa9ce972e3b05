builtin.module {
  wurst.native @println(string)
  wurst.func @typeIdToTypeName1(%0: int) -> string attributes {generated, heat = 2 : i64} {
    %1 = wurst.constant 1 : int
    %2 = wurst.constant "Classes.Bird.Egg" : string
    %3 = wurst.constant 2 : int
    %4 = wurst.constant "Classes.Named" : string
    %5 = wurst.constant 3 : int
    %6 = wurst.constant "Classes.Animal" : string
    %7 = wurst.constant 4 : int
    %8 = wurst.constant "Classes.Bird" : string
    %9 = wurst.constant 5 : int
    %10 = wurst.constant "Classes.Dog" : string
    %11 = wurst.constant 6 : int
    %12 = wurst.constant "Classes.Range" : string
    %13 = wurst.constant "unknown" : string
    %14 = wurst.eq %0, %1
    wurst.if %14 {
      wurst.return %2
    }
    %15 = wurst.eq %0, %3
    wurst.if %15 {
      wurst.return %4
    }
    %16 = wurst.eq %0, %5
    wurst.if %16 {
      wurst.return %6
    }
    %17 = wurst.eq %0, %7
    wurst.if %17 {
      wurst.return %8
    }
    %18 = wurst.eq %0, %9
    wurst.if %18 {
      wurst.return %10
    }
    %19 = wurst.eq %0, %11
    wurst.if %19 {
      wurst.return %12
    }
    wurst.return %13
  }
  wurst.class @Named(2)
  wurst.global @Named_instanceCount : int
  wurst.global @Named_maxInstanceCount : int
  wurst.global @Dog_first : object
  wurst.field @Dog_next of @Dog : object
  wurst.class @Animal(3) extends @Named
  wurst.field @Animal_legs of @Animal : int
  wurst.class @Dog(5) extends @Animal
  wurst.field @Dog_tricks of @Dog[int] : int attributes {size = 3 : i64}
  wurst.field @Dog_friend of @Dog : object
  wurst.global @Range_instanceCount : int
  wurst.global @Range_maxInstanceCount : int
  wurst.func @Classes_init() attributes {source_name = "Classes.init", heat = 1 : i64} {
    %slot = wurst.constant 0 : int
    %trick = wurst.constant 7 : int
    %slot_1 = wurst.constant 2 : int
    %trick_1 = wurst.constant 9 : int
    %first = wurst.constant 3 : int
    %0 = wurst.constant " " : string
    %slot_2 = wurst.constant 1 : int
    %trick_2 = wurst.constant 5 : int
    %1 = wurst.constant " dog" : string
    %2 = wurst.constant " nothing" : string
    %3 = wurst.constant " of " : string
    %bird = wurst.constant null : object
    %legs = wurst.constant 4 : int
    %4 = wurst.constant 10 : int
    %5 = wurst.constant "woof" : string
    %6 = wurst.constant "closed" : string
    %7 = wurst.constant -1 : int
    %8 = wurst.constant "dog gone" : string
    %9 = wurst.constant "unchained" : string
    %10 = wurst.constant "animal gone" : string
    %11 = wurst.constant "I am a dog, I am a bird, furry, 3 legs" : string
    %12 = wurst.constant "5 " : string
    %13 = wurst.get @Named_instanceCount : int
    %14 = wurst.add %13, %slot_2 : int
    %15 = wurst.get @Named_maxInstanceCount : int
    %16 = wurst.gt %14, %15
    %17 = wurst.if %16 -> int {
      wurst.set @Named_maxInstanceCount, %14
      wurst.yield %14
    } else {
      wurst.yield %15
    }
    %receiver = wurst.new @Dog
    wurst.set @Animal_legs[%receiver], %legs
    %18 = wurst.get @Dog_first : object
    wurst.set @Dog_next[%receiver], %18
    wurst.set @Dog_tricks[%receiver, %slot], %trick
    wurst.set @Dog_tricks[%receiver, %slot_1], %trick_1
    %19 = wurst.add %14, %slot_2 : int
    %20 = wurst.gt %19, %17
    %21 = wurst.if %20 -> int {
      wurst.set @Named_maxInstanceCount, %19
      wurst.yield %19
    } else {
      wurst.yield %17
    }
    %lame = wurst.new @Dog
    wurst.set @Animal_legs[%lame], %first
    wurst.set @Dog_next[%lame], %receiver
    wurst.set @Dog_first, %lame
    %22 = wurst.add %19, %slot_2 : int
    wurst.set @Named_instanceCount, %22
    %23 = wurst.gt %22, %21
    %24 = wurst.if %23 -> int {
      wurst.set @Named_maxInstanceCount, %22
      wurst.yield %22
    } else {
      wurst.yield %21
    }
    wurst.call @println(%11)
    %sum = wurst.loop %25 (%sum_1 = %slot, %node = %lame) -> int {
      %26 = wurst.eq %node, %bird
      wurst.if %26 {
        wurst.break %25(%sum_1)
      }
      %27 = wurst.get @Animal_legs[%node] : int
      %28 = wurst.mul %27, %4 : int
      %sum_2 = wurst.add %sum_1, %28 : int
      %node_1 = wurst.get @Dog_next[%node] : object
      wurst.continue %25(%sum_2, %node_1)
    }
    %29 = wurst.int_to_string %sum
    %30 = wurst.concat %29, %0
    %31 = wurst.get @Dog_tricks[%receiver, %slot] : int
    %32 = wurst.get @Dog_tricks[%receiver, %slot_2] : int
    %33 = wurst.add %31, %32 : int
    %34 = wurst.get @Dog_tricks[%receiver, %slot_1] : int
    %35 = wurst.add %33, %34 : int
    %36 = wurst.int_to_string %35
    %37 = wurst.concat %30, %36
    wurst.call @println(%37)
    %receiver_1 = wurst.get @Dog_friend[%receiver] : object
    %38 = wurst.ne %receiver_1, %bird
    wurst.if %38 {
      wurst.call @println(%5)
    }
    wurst.set @Dog_friend[%receiver], %lame
    wurst.call @println(%5)
    %39 = wurst.call @typeIdToTypeName1(%legs) : string
    wurst.call @println(%39)
    %40 = wurst.call @typeIdToTypeName1(%slot_2) : string
    wurst.call @println(%40)
    wurst.set @Dog_tricks[%lame, %slot_2], %trick_2
    wurst.call @println(%8)
    wurst.call @println(%9)
    wurst.call @println(%10)
    %41 = wurst.is_live @Dog %lame
    %42 = wurst.if %41 -> int {
      wurst.set @Named_instanceCount, %19
      wurst.yield %19
    } else {
      wurst.yield %22
    }
    wurst.free @Dog %lame
    %43 = wurst.is_live @Named %lame
    %44 = wurst.if %43 -> int {
      %45 = wurst.type_id @Named %lame
      wurst.yield %45
    } else {
      wurst.yield %slot
    }
    %46 = wurst.int_to_string %44
    %47 = wurst.concat %12, %46
    %48 = wurst.is_live @Dog %lame
    %49 = wurst.if %48 -> string {
      wurst.yield %1
    } else {
      wurst.yield %2
    }
    %50 = wurst.concat %47, %49
    wurst.call @println(%50)
    %51 = wurst.int_to_string %42
    %52 = wurst.concat %51, %3
    %53 = wurst.int_to_string %24
    %54 = wurst.concat %52, %53
    wurst.call @println(%54)
    %55 = wurst.add %42, %slot_2 : int
    wurst.set @Named_instanceCount, %55
    %56 = wurst.gt %55, %24
    wurst.if %56 {
      wurst.set @Named_maxInstanceCount, %55
    }
    %this = wurst.new @Dog
    wurst.set @Animal_legs[%this], %legs
    wurst.set @Dog_next[%this], %lame
    wurst.set @Dog_first, %this
    %57 = wurst.get @Dog_tricks[%this, %slot_2] : int
    %58 = wurst.int_to_string %57
    wurst.call @println(%58)
    %59 = wurst.get @Range_instanceCount : int
    %60 = wurst.add %59, %slot_2 : int
    %61 = wurst.get @Range_maxInstanceCount : int
    %62 = wurst.gt %60, %61
    %63 = wurst.if %62 -> int {
      wurst.set @Range_maxInstanceCount, %60
      wurst.yield %60
    } else {
      wurst.yield %61
    }
    %64 = wurst.add %60, %slot_2 : int
    wurst.set @Range_instanceCount, %64
    %65 = wurst.gt %64, %63
    %66 = wurst.if %65 -> int {
      wurst.set @Range_maxInstanceCount, %64
      wurst.yield %64
    } else {
      wurst.yield %63
    }
    %67, %68 = wurst.block %69 -> int, int {
      %instanceCount = wurst.get @Range_instanceCount : int
      wurst.for %70 %at = %first to %trick_1 {
        %71 = wurst.floor_mod %at, %slot_1 : int
        %72 = wurst.eq %71, %slot
        wurst.if %72 {
          wurst.call @println(%6)
          %instanceCount_1 = wurst.add %instanceCount, %7 : int
          wurst.set @Range_instanceCount, %instanceCount_1
          wurst.break %69(%at, %instanceCount_1)
        }
        wurst.continue %70
      }
      wurst.call @println(%6)
      %73 = wurst.get @Range_instanceCount : int
      %74 = wurst.add %73, %7 : int
      wurst.set @Range_instanceCount, %74
      wurst.break %69(%slot, %74)
    }
    %75 = wurst.int_to_string %67
    wurst.call @println(%75)
    %76 = wurst.add %68, %slot_2 : int
    wurst.set @Range_instanceCount, %76
    %77 = wurst.gt %76, %66
    wurst.if %77 {
      wurst.set @Range_maxInstanceCount, %76
    }
    wurst.for %78 %at_1 = %slot_2 to %slot_1 {
      %79 = wurst.int_to_string %at_1
      wurst.call @println(%79)
      wurst.continue %78
    }
    wurst.return
  }
  wurst.func @init_Classes() attributes {generated} {
    %0 = wurst.constant null : object
    wurst.set @Dog_first, %0
    wurst.call @Classes_init()
    wurst.return
  }
  wurst.func @main() attributes {generated, export} {
    wurst.protected_call @init_Classes()
    wurst.return
  }
  wurst.func @config() attributes {generated, export} {
    wurst.return
  }
}

