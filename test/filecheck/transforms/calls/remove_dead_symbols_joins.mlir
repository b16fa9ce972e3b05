// RUN: wurst-opt %s -p wurst-remove-dead-symbols | filecheck %s

// A class with two parents goes with the rest of its family.
// CHECK-NOT: wurst.class
wurst.class @Left(1)
wurst.class @Right(2)
wurst.class @Both(3) extends @Left, @Right
wurst.func @main() attributes {export} {
  wurst.return
}
