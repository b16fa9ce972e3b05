// RUN: wurst-opt %s --split-input-file -p wurst-forward-loads | filecheck %s

// Every trigger is ours, and none changes an owner.
// CHECK: wurst.call @Show(%before, %before)
builtin.module {
  wurst.native @Owner(handle) -> handle attributes {effect = "reads", depends_on = "owner"}
  wurst.native @Hurt(handle) attributes {callbacks = "events", changes = ""}
  wurst.native @Show(handle, handle) attributes {effect = "writes"}
  wurst.func @main(%u: handle) attributes {export} {
    %before = wurst.call @Owner(%u) : handle
    wurst.call @Hurt(%u)
    %after = wurst.call @Owner(%u) : handle
    wurst.call @Show(%before, %after)
    wurst.return
  }
}

// -----

// Other Lua in the map may have a trigger that does.
// CHECK: wurst.call @Show(%before, %after)
builtin.module attributes {wurst.reserved_names = "main"} {
  wurst.native @Owner(handle) -> handle attributes {effect = "reads", depends_on = "owner"}
  wurst.native @Hurt(handle) attributes {callbacks = "events", changes = ""}
  wurst.native @Show(handle, handle) attributes {effect = "writes"}
  wurst.func @main(%u: handle) attributes {export} {
    %before = wurst.call @Owner(%u) : handle
    wurst.call @Hurt(%u)
    %after = wurst.call @Owner(%u) : handle
    wurst.call @Show(%before, %after)
    wurst.return
  }
}

// -----

// So may blizzard.j.
// CHECK: wurst.call @Show(%before, %after)
builtin.module {
  wurst.native @Owner(handle) -> handle attributes {effect = "reads", depends_on = "owner"}
  wurst.native @Hurt(handle) attributes {callbacks = "events", changes = ""}
  wurst.native @Show(handle, handle) attributes {effect = "writes"}
  wurst.native @MeleeBJ() attributes {own_callbacks}
  wurst.func @main(%u: handle) attributes {export} {
    %before = wurst.call @Owner(%u) : handle
    wurst.call @Hurt(%u)
    %after = wurst.call @Owner(%u) : handle
    wurst.call @Show(%before, %after)
    wurst.return
  }
}
