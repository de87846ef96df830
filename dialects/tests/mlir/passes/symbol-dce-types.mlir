// RUN: opt %s --allow-unregistered-dialect --symbol-dce | FileCheck %s

// CHECK: module {
// CHECK-NEXT: @in_a_result
// CHECK-NEXT: @in_an_argument
// CHECK-NEXT: @in_a_signature
// CHECK-NEXT: @in_the_type_of_elements
// CHECK-NEXT: @in_a_memory_space
// CHECK-NEXT: @"in an unregistered type"
// CHECK-NEXT: module @library
// CHECK-NEXT: @in_an_unregistered_attribute
// CHECK-NEXT: }
// CHECK-NEXT: @main
func.func private @in_a_result()
func.func private @in_an_argument()
func.func private @in_a_signature()
func.func private @in_the_type_of_elements()
func.func private @in_a_memory_space()
func.func private @"in an unregistered type"()
module @library attributes {sym_visibility = "private"} {
  func.func nested @in_an_unregistered_attribute()
  func.func nested @unnamed()
}
func.func private @in_a_string()
func.func private @only_in_a_dead_type()
func.func private @dead(tensor<1xf32, @only_in_a_dead_type>)

func.func @main(%x: tuple<tensor<1xf32, @in_a_signature>>) {
  %t = tensor.empty() : tensor<4xf32, @in_a_result>
  "x.op"() ({
  ^entry(%y: tensor<1xf32, [@in_an_argument]>):
    "x.end"() {value = dense<1> : tensor<1xi8, @in_the_type_of_elements>} : () -> ()
  }) : () -> ()
  %m = "x.op"() : () -> memref<1xf32, {owner = @in_a_memory_space}>
  %p = "x.op"() {to = #x.path<"@in_a_string", @library::@in_an_unregistered_attribute>}
    : () -> !x.pointer<@"in an unregistered type">
  return
}
