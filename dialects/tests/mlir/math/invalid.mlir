// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%a: tensor<4xf32>, %b: tensor<5xi32>) {
  // expected-error @below {{requires the same shape}}
  %0 = math.fpowi %a, %b : tensor<4xf32>, tensor<5xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must be a float}}
  %0 = math.sqrt %a : i32
  return
}
