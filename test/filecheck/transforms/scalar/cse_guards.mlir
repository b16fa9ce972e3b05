// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-cse | diff %t -
// The pass must change nothing here.

// A conversion that meets a real is free, and so is a function's name.
wurst.func @cheap(%i: int) -> real, real, code, code {
  %a = wurst.to_real %i
  %b = wurst.to_real %i
  %f = wurst.func_ref @cheap
  %g = wurst.func_ref @cheap
  wurst.return %a, %b, %f, %g
}
