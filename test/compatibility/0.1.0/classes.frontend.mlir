builtin.module {
  wurst.native @println(string)
  wurst.native @I2S(int) -> string attributes {effect = "pure", operation = "int_to_string"}
  wurst.func @typeIdToTypeName1(%0: int) -> string attributes {generated} {
    %1 = wurst.constant 1 : int
    %2 = wurst.eq %0, %1
    wurst.if %2 {
      %3 = wurst.constant "Classes.Bird.Egg" : string
      wurst.return %3
    }
    %4 = wurst.constant 2 : int
    %5 = wurst.eq %0, %4
    wurst.if %5 {
      %6 = wurst.constant "Classes.Named" : string
      wurst.return %6
    }
    %7 = wurst.constant 3 : int
    %8 = wurst.eq %0, %7
    wurst.if %8 {
      %9 = wurst.constant "Classes.Animal" : string
      wurst.return %9
    }
    %10 = wurst.constant 4 : int
    %11 = wurst.eq %0, %10
    wurst.if %11 {
      %12 = wurst.constant "Classes.Bird" : string
      wurst.return %12
    }
    %13 = wurst.constant 5 : int
    %14 = wurst.eq %0, %13
    wurst.if %14 {
      %15 = wurst.constant "Classes.Dog" : string
      wurst.return %15
    }
    %16 = wurst.constant 6 : int
    %17 = wurst.eq %0, %16
    wurst.if %17 {
      %18 = wurst.constant "Classes.Range" : string
      wurst.return %18
    }
    %19 = wurst.constant "unknown" : string
    wurst.return %19
  }
  wurst.func @instanceCount1(%0: int) -> int attributes {generated} {
    %1 = wurst.constant 1 : int
    %2 = wurst.eq %0, %1
    wurst.if %2 {
      %3 = wurst.get @Egg_instanceCount : int
      wurst.return %3
    }
    %4 = wurst.constant 2 : int
    %5 = wurst.eq %0, %4
    wurst.if %5 {
      %6 = wurst.get @Named_instanceCount : int
      wurst.return %6
    }
    %7 = wurst.constant 3 : int
    %8 = wurst.eq %0, %7
    wurst.if %8 {
      %9 = wurst.get @Named_instanceCount : int
      wurst.return %9
    }
    %10 = wurst.constant 4 : int
    %11 = wurst.eq %0, %10
    wurst.if %11 {
      %12 = wurst.get @Named_instanceCount : int
      wurst.return %12
    }
    %13 = wurst.constant 5 : int
    %14 = wurst.eq %0, %13
    wurst.if %14 {
      %15 = wurst.get @Named_instanceCount : int
      wurst.return %15
    }
    %16 = wurst.constant 6 : int
    %17 = wurst.eq %0, %16
    wurst.if %17 {
      %18 = wurst.get @Range_instanceCount : int
      wurst.return %18
    }
    %19 = wurst.constant 0 : int
    wurst.return %19
  }
  wurst.func @maxInstanceCount1(%0: int) -> int attributes {generated} {
    %1 = wurst.constant 1 : int
    %2 = wurst.eq %0, %1
    wurst.if %2 {
      %3 = wurst.get @Egg_maxInstanceCount : int
      wurst.return %3
    }
    %4 = wurst.constant 2 : int
    %5 = wurst.eq %0, %4
    wurst.if %5 {
      %6 = wurst.get @Named_maxInstanceCount : int
      wurst.return %6
    }
    %7 = wurst.constant 3 : int
    %8 = wurst.eq %0, %7
    wurst.if %8 {
      %9 = wurst.get @Named_maxInstanceCount : int
      wurst.return %9
    }
    %10 = wurst.constant 4 : int
    %11 = wurst.eq %0, %10
    wurst.if %11 {
      %12 = wurst.get @Named_maxInstanceCount : int
      wurst.return %12
    }
    %13 = wurst.constant 5 : int
    %14 = wurst.eq %0, %13
    wurst.if %14 {
      %15 = wurst.get @Named_maxInstanceCount : int
      wurst.return %15
    }
    %16 = wurst.constant 6 : int
    %17 = wurst.eq %0, %16
    wurst.if %17 {
      %18 = wurst.get @Range_maxInstanceCount : int
      wurst.return %18
    }
    %19 = wurst.constant 0 : int
    wurst.return %19
  }
  wurst.class @Named(2)
  wurst.global @Named_instanceCount : int
  wurst.global @Named_maxInstanceCount : int
  wurst.func @Named_greeting(%this: object) -> string attributes {source_name = "Named.greeting", method = "Named"} {
    %0 = wurst.constant "I am " : string
    %1 = wurst.invoke @Named Named_name_dispatch(%this) : string
    %2 = wurst.concat %0, %1
    wurst.return %2
  }
  wurst.global @Dog_first : object attributes {initializer = @init_Dog_first}
  wurst.func @init_Dog_first() attributes {source_name = "initial value of Dog.first"} {
    %0 = wurst.constant null : object
    wurst.set @Dog_first, %0
    wurst.return
  }
  wurst.field @Dog_next of @Dog : object
  wurst.func @Dog_construct2(%this: object) attributes {source_name = "Dog.construct"} {
    %0 = wurst.get @Dog_first : object
    wurst.set @Dog_next[%this], %0
    wurst.set @Dog_first, %this
    wurst.return
  }
  wurst.func @Dog_total() -> int attributes {source_name = "Dog.total"} {
    %0 = wurst.constant 0 : int
    %sum = wurst.local : slot<int>
    wurst.store %sum, %0
    %1 = wurst.get @Dog_first : object
    %node = wurst.local : slot<object>
    wurst.store %node, %1
    wurst.loop %2 {
      %3 = wurst.load %node : object
      %4 = wurst.constant null : object
      %5 = wurst.ne %3, %4
      %6 = wurst.not %5
      wurst.if %6 {
        wurst.break %2
      }
      %7 = wurst.load %sum : int
      %8 = wurst.load %node : object
      %9 = wurst.call @Dog_weight(%8) : int
      %10 = wurst.add %7, %9 : int
      wurst.store %sum, %10
      %11 = wurst.load %node : object
      %12 = wurst.get @Dog_next[%11] : object
      wurst.store %node, %12
      wurst.continue %2
    }
    %13 = wurst.load %sum : int
    wurst.return %13
  }
  wurst.func @Dog_ondestroy1(%this: object) attributes {source_name = "Dog.ondestroy"} {
    %0 = wurst.constant "unchained" : string
    wurst.call @println(%0)
    wurst.return
  }
  wurst.class @Animal(3) extends @Named
  wurst.func @destroy_Animal(%this: object) attributes {generated} {
    wurst.call @Animal_ondestroy(%this)
    %0 = wurst.is_live @Animal %this
    wurst.if %0 {
      %1 = wurst.get @Named_instanceCount : int
      %2 = wurst.constant -1 : int
      %3 = wurst.add %1, %2 : int
      wurst.set @Named_instanceCount, %3
    }
    wurst.free @Animal %this
    wurst.return
  }
  wurst.field @Animal_legs of @Animal : int
  wurst.func @Animal_construct(%this: object, %legs: int) attributes {source_name = "Animal.construct"} {
    wurst.set @Animal_legs[%this], %legs
    wurst.return
  }
  wurst.func @Animal_describe(%this: object) -> string attributes {source_name = "Animal.describe", method = "Animal"} {
    %0 = wurst.constant " legs" : string
    %1 = wurst.get @Animal_legs[%this] : int
    %2 = wurst.call @I2S(%1) : string
    %3 = wurst.ensure %2 : string
    %4 = wurst.concat %3, %0
    wurst.return %4
  }
  wurst.func @Animal_ondestroy(%this: object) attributes {source_name = "Animal.ondestroy"} {
    %0 = wurst.constant "animal gone" : string
    wurst.call @println(%0)
    wurst.return
  }
  wurst.class @Dog(5) extends @Animal methods {Animal_describe_dispatch = @Dog_describe, Animal_destroy_dispatch = @destroy_Dog, Named_name_dispatch = @Dog_name}
  wurst.func @destroy_Dog(%this: object) attributes {generated} {
    wurst.call @Dog_destroy(%this)
    %0 = wurst.is_live @Dog %this
    wurst.if %0 {
      %1 = wurst.get @Named_instanceCount : int
      %2 = wurst.constant -1 : int
      %3 = wurst.add %1, %2 : int
      wurst.set @Named_instanceCount, %3
    }
    wurst.free @Dog %this
    wurst.return
  }
  wurst.func @Dog_destroy(%this: object) attributes {source_name = "Dog.destroy"} {
    wurst.call @Dog_ondestroy(%this)
    wurst.call @Dog_ondestroy1(%this)
    wurst.call @Animal_ondestroy(%this)
    wurst.return
  }
  wurst.func @Dog_init(%this: object) attributes {source_name = "Dog.init"} {
    wurst.call @Dog_construct2(%this)
    wurst.return
  }
  wurst.field @Dog_tricks of @Dog[int] : int attributes {size = 3 : i64}
  wurst.field @Dog_friend of @Dog : object
  wurst.func @Dog_construct(%this: object) attributes {source_name = "Dog.construct"} {
    %0 = wurst.constant 4 : int
    wurst.call @Dog_construct1(%this, %0)
    wurst.return
  }
  wurst.func @Dog_construct1(%this: object, %legs: int) attributes {source_name = "Dog.construct"} {
    wurst.call @Animal_construct(%this, %legs)
    wurst.call @Dog_init(%this)
    wurst.return
  }
  wurst.func @Dog_name(%this: object) -> string attributes {source_name = "Dog.name", method = "Dog"} {
    %0 = wurst.constant "a dog" : string
    wurst.return %0
  }
  wurst.func @Dog_describe(%this: object) -> string attributes {source_name = "Dog.describe", method = "Dog"} {
    %0 = wurst.constant "furry, " : string
    %1 = wurst.call @Animal_describe(%this) : string
    %2 = wurst.concat %0, %1
    wurst.return %2
  }
  wurst.func @Dog_weight(%this: object) -> int attributes {source_name = "Dog.weight", method = "Dog"} {
    %0 = wurst.constant 10 : int
    %1 = wurst.get @Animal_legs[%this] : int
    %2 = wurst.mul %1, %0 : int
    wurst.return %2
  }
  wurst.func @Dog_learn(%this: object, %slot: int, %trick: int) attributes {source_name = "Dog.learn", method = "Dog"} {
    wurst.set @Dog_tricks[%this, %slot], %trick
    wurst.return
  }
  wurst.func @Dog_bark(%this: object) attributes {source_name = "Dog.bark", method = "Dog"} {
    %0 = wurst.constant "woof" : string
    wurst.call @println(%0)
    wurst.return
  }
  wurst.func @Dog_ondestroy(%this: object) attributes {source_name = "Dog.ondestroy"} {
    %0 = wurst.constant "dog gone" : string
    wurst.call @println(%0)
    wurst.return
  }
  wurst.class @Bird(4) extends @Animal methods {Animal_describe_dispatch = @Animal_describe, Animal_destroy_dispatch = @destroy_Animal, Named_name_dispatch = @Bird_name}
  wurst.class @Egg(1)
  wurst.global @Egg_instanceCount : int
  wurst.global @Egg_maxInstanceCount : int
  wurst.func @Bird_construct(%this: object) attributes {source_name = "Bird.construct"} {
    %0 = wurst.constant 2 : int
    wurst.call @Animal_construct(%this, %0)
    wurst.return
  }
  wurst.func @Bird_name(%this: object) -> string attributes {source_name = "Bird.name", method = "Bird"} {
    %0 = wurst.constant "a bird" : string
    wurst.return %0
  }
  wurst.class @Range(6)
  wurst.func @destroy_Range(%this: object) attributes {generated} {
    %0 = wurst.is_live @Range %this
    wurst.if %0 {
      %1 = wurst.get @Range_instanceCount : int
      %2 = wurst.constant -1 : int
      %3 = wurst.add %1, %2 : int
      wurst.set @Range_instanceCount, %3
    }
    wurst.free @Range %this
    wurst.return
  }
  wurst.global @Range_instanceCount : int
  wurst.global @Range_maxInstanceCount : int
  wurst.field @Range_at of @Range : int
  wurst.field @Range_last of @Range : int
  wurst.func @Range_construct(%this: object, %first: int, %last: int) attributes {source_name = "Range.construct"} {
    wurst.set @Range_at[%this], %first
    wurst.set @Range_last[%this], %last
    wurst.return
  }
  wurst.func @Range_iterator(%this: object) -> object attributes {source_name = "Range.iterator", method = "Range"} {
    %0 = wurst.get @Range_at[%this] : int
    %1 = wurst.get @Range_last[%this] : int
    %2 = wurst.get @Range_instanceCount : int
    %3 = wurst.constant 1 : int
    %4 = wurst.add %2, %3 : int
    wurst.set @Range_instanceCount, %4
    %5 = wurst.get @Range_maxInstanceCount : int
    %6 = wurst.gt %4, %5
    wurst.if %6 {
      wurst.set @Range_maxInstanceCount, %4
    }
    %7 = wurst.new @Range
    wurst.call @Range_construct(%7, %0, %1)
    wurst.return %7
  }
  wurst.func @Range_hasNext(%this: object) -> bool attributes {source_name = "Range.hasNext", method = "Range"} {
    %0 = wurst.get @Range_at[%this] : int
    %1 = wurst.get @Range_last[%this] : int
    %2 = wurst.le %0, %1
    wurst.return %2
  }
  wurst.func @Range_next(%this: object) -> int attributes {source_name = "Range.next", method = "Range"} {
    %0 = wurst.constant 1 : int
    %1 = wurst.get @Range_at[%this] : int
    %2 = wurst.add %1, %0 : int
    wurst.set @Range_at[%this], %2
    %3 = wurst.get @Range_at[%this] : int
    %4 = wurst.sub %3, %0 : int
    wurst.return %4
  }
  wurst.func @Range_close(%this: object) attributes {source_name = "Range.close", method = "Range"} {
    %0 = wurst.constant "closed" : string
    wurst.call @println(%0)
    wurst.call @destroy_Range(%this)
    wurst.return
  }
  wurst.func @firstEven(%range: object) -> int {
    %0 = wurst.constant 2 : int
    %1 = wurst.constant 0 : int
    %iterator = wurst.call @Range_iterator(%range) : object
    wurst.loop %2 {
      %3 = wurst.call @Range_hasNext(%iterator) : bool
      %4 = wurst.not %3
      wurst.if %4 {
        wurst.break %2
      }
      %n = wurst.call @Range_next(%iterator) : int
      %5 = wurst.mod %n, %0 : int
      %6 = wurst.eq %5, %1
      wurst.if %6 {
        wurst.call @Range_close(%iterator)
        wurst.return %n
      }
      wurst.continue %2
    }
    wurst.call @Range_close(%iterator)
    wurst.return %1
  }
  wurst.func @Classes_init() attributes {source_name = "Classes.init"} {
    %0 = wurst.constant 0 : int
    %1 = wurst.constant 7 : int
    %2 = wurst.constant 2 : int
    %3 = wurst.constant 9 : int
    %4 = wurst.constant 3 : int
    %5 = wurst.constant ", " : string
    %6 = wurst.constant " " : string
    %7 = wurst.constant 1 : int
    %8 = wurst.constant "dog" : string
    %9 = wurst.constant 5 : int
    %10 = wurst.constant " dog" : string
    %11 = wurst.constant " nothing" : string
    %12 = wurst.constant " of " : string
    %13 = wurst.get @Named_instanceCount : int
    %14 = wurst.constant 1 : int
    %15 = wurst.add %13, %14 : int
    wurst.set @Named_instanceCount, %15
    %16 = wurst.get @Named_maxInstanceCount : int
    %17 = wurst.gt %15, %16
    wurst.if %17 {
      wurst.set @Named_maxInstanceCount, %15
    }
    %receiver = wurst.new @Dog
    wurst.call @Dog_construct(%receiver)
    wurst.call @Dog_learn(%receiver, %0, %1)
    wurst.call @Dog_learn(%receiver, %2, %3)
    %18 = wurst.get @Named_instanceCount : int
    %19 = wurst.constant 1 : int
    %20 = wurst.add %18, %19 : int
    wurst.set @Named_instanceCount, %20
    %21 = wurst.get @Named_maxInstanceCount : int
    %22 = wurst.gt %20, %21
    wurst.if %22 {
      wurst.set @Named_maxInstanceCount, %20
    }
    %lame = wurst.new @Dog
    wurst.call @Dog_construct1(%lame, %4)
    %23 = wurst.get @Named_instanceCount : int
    %24 = wurst.constant 1 : int
    %25 = wurst.add %23, %24 : int
    wurst.set @Named_instanceCount, %25
    %26 = wurst.get @Named_maxInstanceCount : int
    %27 = wurst.gt %25, %26
    wurst.if %27 {
      wurst.set @Named_maxInstanceCount, %25
    }
    %bird = wurst.new @Bird
    wurst.call @Bird_construct(%bird)
    %28 = wurst.call @Named_greeting(%receiver) : string
    %29 = wurst.concat %28, %5
    %30 = wurst.call @Named_greeting(%bird) : string
    %31 = wurst.concat %29, %30
    %32 = wurst.concat %31, %5
    %33 = wurst.invoke @Animal Animal_describe_dispatch(%lame) : string
    %34 = wurst.concat %32, %33
    wurst.call @println(%34)
    %35 = wurst.call @Dog_total() : int
    %36 = wurst.call @I2S(%35) : string
    %37 = wurst.ensure %36 : string
    %38 = wurst.concat %37, %6
    %39 = wurst.get @Dog_tricks[%receiver, %0] : int
    %40 = wurst.get @Dog_tricks[%receiver, %7] : int
    %41 = wurst.add %39, %40 : int
    %42 = wurst.get @Dog_tricks[%receiver, %2] : int
    %43 = wurst.add %41, %42 : int
    %44 = wurst.call @I2S(%43) : string
    %45 = wurst.ensure %44 : string
    %46 = wurst.concat %38, %45
    wurst.call @println(%46)
    %receiver_1 = wurst.get @Dog_friend[%receiver] : object
    %47 = wurst.constant null : object
    %48 = wurst.ne %receiver_1, %47
    wurst.if %48 {
      wurst.call @Dog_bark(%receiver_1)
    }
    wurst.set @Dog_friend[%receiver], %lame
    %receiver_2 = wurst.get @Dog_friend[%receiver] : object
    %49 = wurst.constant null : object
    %50 = wurst.ne %receiver_2, %49
    wurst.if %50 {
      wurst.call @Dog_bark(%receiver_2)
    }
    %51 = wurst.instance_of @Dog %bird
    %52 = wurst.if %51 -> bool {
      %53 = wurst.is_live @Dog %bird
      wurst.yield %53
    } else {
      %54 = wurst.constant false : bool
      wurst.yield %54
    }
    %55 = wurst.if %52 -> string {
      wurst.yield %8
    } else {
      %56 = wurst.is_live @Named %bird
      %57 = wurst.if %56 -> int {
        %58 = wurst.type_id @Named %bird
        wurst.yield %58
      } else {
        %59 = wurst.constant 0 : int
        wurst.yield %59
      }
      %60 = wurst.call @typeIdToTypeName1(%57) : string
      wurst.yield %60
    }
    wurst.call @println(%55)
    %61 = wurst.constant 1 : int
    %62 = wurst.call @typeIdToTypeName1(%61) : string
    wurst.call @println(%62)
    %63 = wurst.get @Dog_friend[%receiver] : object
    wurst.call @Dog_learn(%63, %7, %9)
    %stale = wurst.get @Dog_friend[%receiver] : object
    wurst.invoke @Animal Animal_destroy_dispatch(%lame)
    %64 = wurst.get @Dog_friend[%receiver] : object
    %65 = wurst.get @Dog_tricks[%64, %7] : int
    %66 = wurst.call @I2S(%65) : string
    %67 = wurst.ensure %66 : string
    %68 = wurst.concat %67, %6
    %69 = wurst.is_live @Named %stale
    %70 = wurst.if %69 -> int {
      %71 = wurst.type_id @Named %stale
      wurst.yield %71
    } else {
      %72 = wurst.constant 0 : int
      wurst.yield %72
    }
    %73 = wurst.call @I2S(%70) : string
    %74 = wurst.ensure %73 : string
    %75 = wurst.concat %68, %74
    %76 = wurst.instance_of @Dog %stale
    %77 = wurst.if %76 -> bool {
      %78 = wurst.is_live @Dog %stale
      wurst.yield %78
    } else {
      %79 = wurst.constant false : bool
      wurst.yield %79
    }
    %80 = wurst.if %77 -> string {
      wurst.yield %10
    } else {
      wurst.yield %11
    }
    %81 = wurst.concat %75, %80
    wurst.call @println(%81)
    %82 = wurst.constant 5 : int
    %83 = wurst.call @instanceCount1(%82) : int
    %84 = wurst.call @I2S(%83) : string
    %85 = wurst.ensure %84 : string
    %86 = wurst.concat %85, %12
    %87 = wurst.constant 5 : int
    %88 = wurst.call @maxInstanceCount1(%87) : int
    %89 = wurst.call @I2S(%88) : string
    %90 = wurst.ensure %89 : string
    %91 = wurst.concat %86, %90
    wurst.call @println(%91)
    %92 = wurst.get @Named_instanceCount : int
    %93 = wurst.constant 1 : int
    %94 = wurst.add %92, %93 : int
    wurst.set @Named_instanceCount, %94
    %95 = wurst.get @Named_maxInstanceCount : int
    %96 = wurst.gt %94, %95
    wurst.if %96 {
      wurst.set @Named_maxInstanceCount, %94
    }
    %97 = wurst.new @Dog
    wurst.call @Dog_construct(%97)
    %98 = wurst.get @Dog_tricks[%97, %7] : int
    %99 = wurst.call @I2S(%98) : string
    %100 = wurst.ensure %99 : string
    wurst.call @println(%100)
    %101 = wurst.get @Range_instanceCount : int
    %102 = wurst.constant 1 : int
    %103 = wurst.add %101, %102 : int
    wurst.set @Range_instanceCount, %103
    %104 = wurst.get @Range_maxInstanceCount : int
    %105 = wurst.gt %103, %104
    wurst.if %105 {
      wurst.set @Range_maxInstanceCount, %103
    }
    %106 = wurst.new @Range
    wurst.call @Range_construct(%106, %4, %3)
    %107 = wurst.call @firstEven(%106) : int
    %108 = wurst.call @I2S(%107) : string
    %109 = wurst.ensure %108 : string
    wurst.call @println(%109)
    %110 = wurst.get @Range_instanceCount : int
    %111 = wurst.constant 1 : int
    %112 = wurst.add %110, %111 : int
    wurst.set @Range_instanceCount, %112
    %113 = wurst.get @Range_maxInstanceCount : int
    %114 = wurst.gt %112, %113
    wurst.if %114 {
      wurst.set @Range_maxInstanceCount, %112
    }
    %iterator = wurst.new @Range
    wurst.call @Range_construct(%iterator, %7, %2)
    wurst.loop %115 {
      %116 = wurst.call @Range_hasNext(%iterator) : bool
      %117 = wurst.not %116
      wurst.if %117 {
        wurst.break %115
      }
      %n = wurst.call @Range_next(%iterator) : int
      %118 = wurst.call @I2S(%n) : string
      %119 = wurst.ensure %118 : string
      wurst.call @println(%119)
      wurst.continue %115
    }
    wurst.return
  }
  wurst.func @init_Classes() attributes {generated} {
    wurst.call @init_Dog_first()
    wurst.call @Classes_init()
    wurst.return
  }
  wurst.func @main() attributes {generated, export} {
    wurst.compiletime_state
    wurst.protected_call @init_Classes()
    wurst.return
  }
  wurst.func @config() attributes {generated, export} {
    wurst.return
  }
}

