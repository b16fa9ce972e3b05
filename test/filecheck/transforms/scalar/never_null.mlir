// RUN: wurst-opt %s -p wurst-propagate-constants,wurst-fold-conditions -t lua | filecheck %s
// RUN: wurst-opt %s -p wurst-fold-conditions -t lua | filecheck %s --check-prefix=LOCAL
wurst.native @Make() -> handle attributes {effect = "writes", never_null}
wurst.native @Find() -> handle attributes {effect = "reads"}
wurst.native @Use(bool) attributes {effect = "writes"}
wurst.global @KIND : handle attributes {extern, constant, never_null}
wurst.global @made : handle
wurst.global @late : handle

// CHECK-LABEL: function main()
// CHECK:         Use((late == nil))
// CHECK:         Use(false)
// CHECK-NEXT:    Use(true)
// CHECK-NEXT:    Use((Find() == nil))
// CHECK-NEXT:    Use((KIND == made))
// LOCAL:         Use((made == nil))
// LOCAL:         Use(true)
// LOCAL-NEXT:    Use((Find() == nil))
// LOCAL-NEXT:    Use((
wurst.func @main() attributes {export} {
  %null = wurst.constant null : handle
  %early = wurst.get @late : handle
  %unset = wurst.eq %early, %null
  wurst.call @Use(%unset)
  %first = wurst.call @Make() : handle
  wurst.set @made, %first
  wurst.set @late, %first
  %held = wurst.get @made : handle
  %none = wurst.eq %held, %null
  wurst.call @Use(%none)
  %kind = wurst.get @KIND : handle
  %some = wurst.ne %kind, %null
  wurst.call @Use(%some)
  %found = wurst.call @Find() : handle
  %missing = wurst.eq %found, %null
  wurst.call @Use(%missing)
  %left = wurst.get @KIND : handle
  %right = wurst.get @made : handle
  %same = wurst.eq %left, %right
  wurst.call @Use(%same)
  wurst.return
}
