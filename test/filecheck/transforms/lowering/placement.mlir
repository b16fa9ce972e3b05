// RUN: wurst-opt %s -t lua | filecheck %s

wurst.native @use(int)
wurst.global @count : int

// CHECK-LABEL: function sinks(
// CHECK-NEXT:    if c then
// CHECK-NEXT:      use((count + x))
wurst.func @sinks(%c: bool, %x: int) attributes {heat = 8} {
  %count = wurst.get @count : int
  %sum = wurst.add %count, %x : int
  wurst.if %c {
    wurst.call @use(%sum)
  }
  wurst.return
}

// CHECK-LABEL: function not_past_a_store(
// CHECK-NEXT:    local [[OLD:\w+]] = count
// CHECK:           use([[OLD]])
wurst.func @not_past_a_store(%c: bool, %x: int) attributes {heat = 8} {
  %old = wurst.get @count : int
  wurst.if %c {
    wurst.set @count, %x
    wurst.call @use(%old)
  }
  wurst.return
}

// CHECK-LABEL: function not_into_a_loop(
// CHECK-NEXT:    local [[OLD:\w+]] = count
// CHECK:           use([[OLD]])
wurst.func @not_into_a_loop(%x: int) attributes {heat = 8} {
  %old = wurst.get @count : int
  wurst.for %l %i = %x to %x {
    wurst.call @use(%old)
    wurst.continue %l
  }
  wurst.return
}

// Nil differs from 7 as 0 does.
// CHECK-LABEL: function defaults(
// CHECK-NEXT:    return (row[x] == 7), ((row[x] or 0) == 0)
wurst.func @defaults(%row: any, %x: int) -> bool, bool {
  %zero = wurst.constant 0 : int
  %seven = wurst.constant 7 : int
  %a = wurst.row_load %row[%x]
  %first = wurst.ensure %a : int
  %is_seven = wurst.eq %first, %seven
  %b = wurst.row_load %row[%x]
  %second = wurst.ensure %b : int
  %is_zero = wurst.eq %second, %zero
  wurst.return %is_seven, %is_zero
}
