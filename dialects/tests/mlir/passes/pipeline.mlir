// RUN: opt %s --pass-pipeline='builtin.module(func.func(cse), builtin.module(symbol-dce))' | FileCheck %s
// RUN: opt %s --cse --symbol-dce --mlir-print-ir-after-all --mlir-timing 2>&1 | FileCheck %s --check-prefix=STEPS

// STEPS: IR Dump After cse
// STEPS: @unused
// STEPS: IR Dump After symbol-dce
// STEPS-NOT: @unused
// STEPS: % parsing and verifying
// STEPS-NEXT: % cse
// STEPS: 100.0% total

// CHECK: func.func private @unused
// CHECK-NEXT: return
func.func private @unused() {
  %0 = arith.constant 1 : i32
  return
}

// CHECK: module @inner
// CHECK-NEXT: func.func @not_a_child
// CHECK-NEXT: arith.constant
module @inner {
  func.func private @unused()
  func.func @not_a_child() {
    %0 = arith.constant 1 : i32
    return
  }
}
