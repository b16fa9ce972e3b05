// RUN: wurst-opt %s > %t
// RUN: wurst-opt %s -p wurst-devirtualize | diff %t -
// The pass must change nothing here.

wurst.class @Shape(1)
wurst.class @Box(2) extends @Shape methods {area = @Box_area}
wurst.class @Ball(3) extends @Shape methods {area = @Ball_area}
wurst.class @Other(4)
wurst.global @games : object attributes {extern}
wurst.global @first : object
wurst.global @second : object
wurst.native @find() -> object attributes {effect = "writes"}
wurst.native @show(bool) attributes {effect = "writes"}
wurst.native @use(int) attributes {effect = "writes"}
wurst.native @run(code)
wurst.func @Box_area(%this: object) {
  wurst.return
}
wurst.func @Ball_area(%this: object) {
  wurst.return
}

wurst.func @from_the_game() {
  %a = wurst.get @games : object
  wurst.invoke @Shape area(%a)
  %b = wurst.call @find() : object
  wurst.invoke @Shape area(%b)
  %is = wurst.instance_of @Box %b
  wurst.call @show(%is)
  wurst.return
}

wurst.func @from_a_number() {
  %a = wurst.constant 5 : object
  %is = wurst.instance_of @Box %a
  wurst.call @show(%is)
  wurst.return
}

// Its id may be that of a box.
wurst.func @of_another_family() {
  %a = wurst.new @Other
  %is = wurst.instance_of @Box %a
  wurst.call @show(%is)
  wurst.invoke @Shape area(%a)
  wurst.return
}

wurst.func @either_class() {
  %a = wurst.get @first : object
  %is = wurst.instance_of @Box %a
  wurst.call @show(%is)
  wurst.return
}

wurst.func @may_be_freed() {
  %a = wurst.get @second : object
  %live = wurst.is_live @Shape %a
  wurst.call @show(%live)
  wurst.free @Shape %a
  wurst.return
}

wurst.func @may_be_null() {
  %a = wurst.get @second : object
  %id = wurst.type_id @Shape %a
  wurst.call @use(%id)
  wurst.return
}

wurst.func @callback(%a: object) {
  wurst.invoke @Shape area(%a)
  wurst.return
}

wurst.func @exported(%a: object) attributes {export} {
  wurst.invoke @Shape area(%a)
  wurst.return
}

wurst.func @never_called(%a: object) {
  %is = wurst.instance_of @Box %a
  wurst.call @show(%is)
  wurst.return
}

wurst.func @main() attributes {export} {
  %box = wurst.new @Box
  %ball = wurst.new @Ball
  wurst.set @games, %box
  wurst.set @first, %box
  wurst.set @first, %ball
  wurst.set @second, %box
  wurst.call @callback(%box)
  wurst.call @exported(%box)
  %code = wurst.func_ref @callback
  wurst.call @run(%code)
  wurst.return
}
