// RUN: wurst-opt %s --print-debuginfo > %t
// RUN: wurst-opt %s -p wurst-name-locations --print-debuginfo | diff %t -
// The pass must change nothing here.

wurst.func @named() {
  wurst.return loc("Ball.wurst":2:3)
} loc("Ball.named"("Ball.wurst":1:1))
