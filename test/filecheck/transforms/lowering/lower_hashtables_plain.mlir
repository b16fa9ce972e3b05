// RUN: wurst-opt %s -p wurst-lower-hashtables | filecheck %s
// Without `split_globals` no global is added.

// CHECK: wurst.global @table :
// CHECK-NOT: wurst.global
wurst.global @table : handle
wurst.func @reads(%k: int) -> any {
  %table = wurst.get @table : handle
  %v = wurst.hashtable_load int %table[%k, %k]
  wurst.return %v
}
