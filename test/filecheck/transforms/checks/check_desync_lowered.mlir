// RUN: wurst-opt %s -p wurst-lower-hashtables | wurst-opt -p wurst-check-desync 2>&1 | filecheck %s
// RUN: wurst-opt %s -p wurst-release | wurst-opt -p wurst-check-desync 2>&1 | filecheck %s
// RUN: wurst-opt %s -p 'wurst-lower-hashtables{split_globals=true},wurst-forward-loads' | wurst-opt -p wurst-check-desync 2>&1 | filecheck %s
// RUN: wurst-opt %s -p wurst-emit | not wurst-opt -p wurst-check-desync 2>&1 | filecheck %s --check-prefix=LUA

// CHECK: warning: desync: only some clients call `Create`
// LUA: lua dialect: run wurst-check-desync before wurst-to-lua
wurst.native @GetLocalPlayerId() -> int attributes {effect = "reads", client_local}
wurst.native @Create() attributes {effect = "writes", sync = "handle"}
wurst.global @table : handle
wurst.func @main() attributes {export} {
  %zero = wurst.constant 0 : int
  %h = wurst.hashtable_new
  wurst.set @table, %h
  %me = wurst.call @GetLocalPlayerId() : int
  %t = wurst.get @table : handle
  wurst.hashtable_save int %t[%zero, %zero], %me
  wurst.call @later()
  wurst.return
}
wurst.func @later() {
  %zero = wurst.constant 0 : int
  %t = wurst.get @table : handle
  %raw = wurst.hashtable_load int %t[%zero, %zero]
  %who = wurst.ensure %raw : int
  %is = wurst.eq %who, %zero
  wurst.if %is {
    wurst.call @Create()
  }
  wurst.return
}
