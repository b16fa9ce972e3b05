// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-remove-dead-symbols | diff %t -
// The pass must change nothing here.

wurst.global @for_other_lua : int attributes {export}
wurst.global @games : int attributes {extern}

// The class with two parents is never made, but it joins their ids.
wurst.class @Left(1)
wurst.class @Right(2)
wurst.class @Both(3) extends @Left, @Right

wurst.func @main() attributes {export} {
  %one = wurst.constant 1 : int
  wurst.set @games, %one
  %left = wurst.new @Left
  %right = wurst.new @Right
  wurst.free @Left %left
  wurst.free @Right %right
  wurst.return
}
