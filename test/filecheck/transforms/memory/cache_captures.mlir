// RUN: wurst-opt %s -p wurst-cache-captures | filecheck %s
// RUN: wurst-opt %s -p wurst-cache-captures -t run | filecheck %s --check-prefix=RUNS
// RUN: wurst-opt %s -t run | filecheck %s --check-prefix=RUNS

wurst.native @println(int)
wurst.class @Cell(1)
wurst.field @Cell_value of @Cell : int
wurst.class @Action(2)
wurst.class @Reader(3) extends @Action methods {run = @Reader_run} attributes {closure}
wurst.field @Reader_cell of @Reader : object
wurst.field @Reader_sibling of @Reader : object
wurst.field @Reader_once of @Reader : int
wurst.field @Reader_assigned of @Reader : int
wurst.class @Writer(4) extends @Action methods {run = @Writer_run} attributes {closure}
wurst.field @Writer_cell of @Writer : object

// The cell is found once, but its value is loaded after each of the sibling's writes.
// A capture that is read once outside a loop stays there, and so does one that is assigned.
// CHECK-LABEL: @Reader_run(
// CHECK-NEXT:    %cell = wurst.get @Reader_cell[%this]
// CHECK-NEXT:    %sibling = wurst.get @Reader_sibling[%this]
// CHECK:         wurst.for
// CHECK-NEXT:      wurst.invoke @Action run(%sibling)
// CHECK-NEXT:      wurst.get @Cell_value[%cell]
// CHECK-NEXT:      wurst.get @Reader_assigned[%this]
// CHECK:         wurst.get @Reader_once[%this]
wurst.func @Reader_run(%this: object) {
  %one = wurst.constant 1 : int
  %three = wurst.constant 3 : int
  wurst.for %loop %i = %one to %three {
    %sibling = wurst.get @Reader_sibling[%this] : object
    wurst.invoke @Action run(%sibling)
    %cell = wurst.get @Reader_cell[%this] : object
    %value = wurst.get @Cell_value[%cell] : int
    %before = wurst.get @Reader_assigned[%this] : int
    %sum = wurst.add %before, %value : int
    wurst.set @Reader_assigned[%this], %sum
    wurst.call @println(%sum)
    wurst.continue %loop
  }
  %once = wurst.get @Reader_once[%this] : int
  wurst.call @println(%once)
  wurst.return
}

// CHECK-LABEL: @Writer_run(
// CHECK-NEXT:    %[[CELL:.*]] = wurst.get @Writer_cell[%this]
// CHECK-NOT:     @Writer_cell
// CHECK:         wurst.set @Cell_value[%[[CELL]]]
wurst.func @Writer_run(%this: object) {
  %ten = wurst.constant 10 : int
  %cell = wurst.get @Writer_cell[%this] : object
  %value = wurst.get @Cell_value[%cell] : int
  %more = wurst.add %value, %ten : int
  %again = wurst.get @Writer_cell[%this] : object
  wurst.set @Cell_value[%again], %more
  wurst.return
}

// RUNS:      10
// RUNS-NEXT: 30
// RUNS-NEXT: 60
// RUNS-NEXT: 7
wurst.func @main() attributes {export} {
  %seven = wurst.constant 7 : int
  %cell = wurst.new @Cell
  %writer = wurst.new @Writer
  wurst.set @Writer_cell[%writer], %cell
  %reader = wurst.new @Reader
  wurst.set @Reader_cell[%reader], %cell
  wurst.set @Reader_sibling[%reader], %writer
  wurst.set @Reader_once[%reader], %seven
  wurst.invoke @Action run(%reader)
  wurst.return
}
