// RUN: wurst-opt %s -p 'wurst-lower-hashtables{split_globals=true}' | filecheck %s
// A global that is set where no pass sees it gets no globals for its stores.

// CHECK-NOT: wurst.global @{{games|lazy}}_
wurst.global @games : handle attributes {extern}
wurst.global @lazy : handle attributes {initializer = @make}
wurst.func @make() {
  %made = wurst.hashtable_new
  wurst.set @lazy, %made
  wurst.return
}

// CHECK-LABEL: @set_by_the_game
// CHECK: wurst.hashtable_store int %table
wurst.func @set_by_the_game(%k: int) -> any {
  %table = wurst.get @games : handle
  %v = wurst.hashtable_load int %table[%k, %k]
  wurst.return %v
}

// CHECK-LABEL: @set_by_its_first_read
// CHECK: wurst.hashtable_store int %table
wurst.func @set_by_its_first_read(%k: int) -> any {
  %table = wurst.get @lazy : handle
  %v = wurst.hashtable_load int %table[%k, %k]
  wurst.return %v
}

// Constant keys are few, so even a read makes the row.
// CHECK-LABEL: @constant_parent
// CHECK: wurst.row_create
wurst.func @constant_parent(%table: handle, %k: int) -> any {
  %one = wurst.constant 1 : int
  %v = wurst.hashtable_load int %table[%one, %k]
  wurst.return %v
}
