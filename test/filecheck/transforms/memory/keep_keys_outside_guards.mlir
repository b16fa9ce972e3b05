// RUN: wurst-opt %s --allow-unregistered-dialect -p wurst-keep-keys | filecheck %s
// An op of another dialect may look at any table, so handles keep their numbers.

// CHECK: wurst.to_index %u
wurst.func @f(%u: handle, %n: int) attributes {export} {
  %t = wurst.hashtable_new
  %id = wurst.to_index %u
  wurst.hashtable_save int %t[%n, %id], %n
  "other.op"() : () -> ()
  wurst.return
}
