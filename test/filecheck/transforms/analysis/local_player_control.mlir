// RUN: wurst-opt %s -p wurst-merge-branches --remarks --verify-diagnostics
// A condition is client-local wherever some clients may have skipped a store to what it reads.

wurst.native @is_me() -> bool attributes {client_local, effect = "reads"}
wurst.native @use(int) attributes {effect = "writes"}
wurst.global @before_a_break : bool
wurst.global @after_a_block : bool

wurst.func @main(%c: bool, %n: int) attributes {export} {
  wurst.loop %l {
    wurst.set @before_a_break, %c
    %me = wurst.call @is_me() : bool
    wurst.if %me {
      wurst.break %l
    }
    wurst.continue %l
  }
  wurst.block %b {
    wurst.set @after_a_block, %c
    %me = wurst.call @is_me() : bool
    wurst.if %me {
      wurst.break %b
    }
    wurst.call @use(%n)
    wurst.break %b
  }
  %local = wurst.get @before_a_break : bool
  // expected-remark @below {{its condition is client-local}}
  wurst.if %local {
    wurst.call @use(%n)
  } else {
    wurst.call @use(%n)
  }
  %shared = wurst.get @after_a_block : bool
  // expected-remark @below {{its arms share code}}
  wurst.if %shared {
    wurst.call @use(%n)
  } else {
    wurst.call @use(%n)
  }
  wurst.return
}
