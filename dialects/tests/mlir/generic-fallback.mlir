// What an op's own syntax can't say is printed in a way that reads back the same.
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @operand_types
func.func @operand_types(%a: tensor<4xi64>, %b: tensor<?xi64>, %e: tensor<4xi64, "e">) {
  // CHECK: "arith.remui"(%arg0, %arg1) : (tensor<4xi64>, tensor<?xi64>) -> tensor<4xi64>
  %0 = "arith.remui"(%a, %b) : (tensor<4xi64>, tensor<?xi64>) -> tensor<4xi64>
  // CHECK: "arith.andi"(%arg0, %arg2) : (tensor<4xi64>, tensor<4xi64, "e">) -> tensor<4xi64>
  %1 = "arith.andi"(%a, %e) : (tensor<4xi64>, tensor<4xi64, "e">) -> tensor<4xi64>
  return
}

// CHECK: "memref.global"() <{initial_value = dense<1> : tensor<2xi8, "e">
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<2xi8, "e">}> : () -> ()

// CHECK-LABEL: @terminators
func.func @terminators(%c: i1, %i: index) {
  // CHECK: scf.yield {t.note}
  scf.if %c {
    scf.yield {t.note}
  }
  // CHECK: "scf.reduce"() {t.note} : () -> ()
  scf.parallel (%j) = (%i) to (%i) step (%i) {
    "scf.reduce"() {t.note} : () -> ()
  }
  return
}

// CHECK-LABEL: @wide_cases
func.func @wide_cases(%wide: i128) {
  // CHECK: 36893488147419103232: ^bb1
  cf.switch %wide : i128, [default: ^end, 36893488147419103232: ^end]
^end:
  return
}
