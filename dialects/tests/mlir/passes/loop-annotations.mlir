// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope --convert-scf-to-cf | FileCheck %s

// CHECK-LABEL: @annotated
func.func @annotated(%n: index, %c: i1) {
  // CHECK: arith.addi
  // CHECK-NEXT: cf.br ^bb1(%2 : index) {any.name = #llvm.loop_annotation<mustProgress = true>}
  scf.for %i = %n to %n step %n {
  } {any.name = #llvm.loop_annotation<mustProgress = true>, llvm.plain = 1, other = #x.y}
  // CHECK: cf.cond_br %arg1, ^bb4, ^bb5 {llvm.loop_annotation = #llvm.loop_annotation<isVectorized = true>}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  } attributes {llvm.loop_annotation = #llvm.loop_annotation<isVectorized = true>}
  // CHECK: "x.work"
  // CHECK-NEXT: cf.br ^bb6 {llvm.loop_annotation = #llvm.loop_annotation<disableNonforced = true>}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    "x.work"() : () -> ()
    scf.yield
  } attributes {llvm.loop_annotation = #llvm.loop_annotation<disableNonforced = true>}
  return
}
