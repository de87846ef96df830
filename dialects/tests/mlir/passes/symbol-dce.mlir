// RUN: opt %s --allow-unregistered-dialect --symbol-dce | FileCheck %s

// CHECK-NOT: @dead
func.func private @dead_a() {
  func.call @dead_b() : () -> ()
  return
}
func.func private @dead_b() {
  func.call @dead_a() : () -> ()
  return
}
// CHECK: func.func private @called
func.func private @called()
// CHECK-NEXT: func.func private @in_an_attribute
func.func private @in_an_attribute()

// CHECK-NEXT: module @library
// CHECK-NEXT: func.func nested @reached
// CHECK-NEXT: }
module @library attributes {sym_visibility = "private"} {
  func.func nested @reached()
  func.func nested @unreached()
}

// CHECK-NEXT: func.func @main
func.func @main() {
  func.call @called() : () -> ()
  "x.op"() {uses = [{deep = @in_an_attribute}, @library::@reached, @missing]} : () -> ()
  return
}
