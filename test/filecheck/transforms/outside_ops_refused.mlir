// RUN: wurst-opt %s -p wurst-scalarize-tuples --verify-diagnostics
// No pass edits the region of an outside op, so none may change what that names.

wurst.global @place : tuple<x: int, y: int>
wurst.func @main() attributes {export} {
  // expected-error @+1 {{wurst-scalarize-tuples changes @place, which test.op names: lower test.op before it}}
  "test.op"() ({
    %p = wurst.get @place : tuple<x: int, y: int>
    wurst.yield
  }) : () -> ()
  wurst.return
}
