// Of two values for one inherent attribute, the one that MLIR keeps is kept, with a warning.
// RUN: opt %s --verify-diagnostics | FileCheck %s

func.func @f(%x: f32) {
  // CHECK: math.exp %arg0 fastmath<fast>
  // expected-warning @below {{#arith.fastmath<nsz> is dropped}}
  %0 = math.exp %x fastmath<nsz> {fastmath = #arith.fastmath<fast>} : f32
  // CHECK: math.log %arg0 fastmath<nsz>
  // expected-warning @below {{#arith.fastmath<fast> is dropped}}
  %1 = "math.log"(%x) <{fastmath = #arith.fastmath<nsz>}> {fastmath = #arith.fastmath<fast>} : (f32) -> f32
  return
}
