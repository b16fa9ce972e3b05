// RUN: wurst-opt %s --split-input-file -p wurst-run-compiletime | filecheck %s
// RUN: wurst-opt %s --split-input-file -p 'wurst-run-compiletime{keep_library=false}' | filecheck %s --check-prefix=DROPPED
// The code that defines the game's natives and globals is kept beside the module.
// DROPPED-NOT: wurst.library

// CHECK: wurst.library = {{.*}}@body
wurst.native @Helper() attributes {definition = @body}
wurst.func @body() {
  wurst.return
}

// -----

// CHECK: wurst.library = {{.*}}@start
wurst.global @bj_count : int attributes {extern, initializer = @start}
wurst.func @start() {
  wurst.return
}
