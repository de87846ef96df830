// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --convert-scf-to-cf | FileCheck %s

// CHECK-LABEL: @counted
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : index, i32)
// CHECK-NEXT: ^bb1(%0: index, %1: i32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg0
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %3 = arith.addi %0, %arg0
// CHECK-NEXT: cf.br ^bb1(%3, %1 : index, i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return %1
func.func @counted(%n: index, %x: i32) -> i32 {
  %r = scf.for unsigned %i = %n to %n step %n iter_args(%p = %x) -> i32 { scf.yield %p : i32 }
  return %r : i32
}

// CHECK-LABEL: @wide_switch
// CHECK-NEXT: arith.index_cast %arg0 : index to i64
// CHECK: 4294967297: ^bb1
func.func @wide_switch(%n: index) {
  scf.index_switch %n case 4294967297 { scf.yield } default { scf.yield }
  return
}

// CHECK-LABEL: @parallel_loops
// CHECK-NOT: scf.
// CHECK-COUNT-2: arith.cmpi slt
// CHECK-NOT: scf.
// CHECK: "x.body"
// CHECK-NOT: scf.
// CHECK: return
func.func @parallel_loops(%n: index, %c: i1) {
  scf.forall (%i, %j) in (%n, 4) {
    scf.if %c { "x.body"(%i, %j) : (index, index) -> () }
  }
  return
}

// -----

func.func @shared_outputs(%t: tensor<4xf32>) {
  // expected-error @+1 {{while it has shared outputs}}
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> { scf.forall.in_parallel {} }
  return
}

// -----

func.func @single_block_parent(%c: i1, %x: f32) {
  // expected-note @+1 {{lower this op first}}
  %t = tensor.generate {
  ^bb0(%i: index):
    // expected-error @+1 {{since 'tensor.generate' must keep a single block}}
    scf.if %c {}
    tensor.yield %x : f32
  } : tensor<4xf32>
  return
}
