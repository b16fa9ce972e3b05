// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-stack-traces | diff %t -
// A module without functions gets no support for traces.

wurst.global @count : int
