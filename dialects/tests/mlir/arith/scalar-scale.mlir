// RUN: opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: arith.scaling_extf %arg0, %arg1 : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>
// CHECK: arith.scaling_truncf %0, %arg1 : vector<4xf32>, f8E8M0FNU to vector<4xf4E2M1FN>
func.func @one_scale_for_all(%a: vector<4xf4E2M1FN>, %scale: f8E8M0FNU) {
  %wide = arith.scaling_extf %a, %scale : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>
  %narrow = arith.scaling_truncf %wide, %scale : vector<4xf32>, f8E8M0FNU to vector<4xf4E2M1FN>
  return
}

// -----

func.func @too_few_scales(%a: vector<4xf4E2M1FN>, %scale: vector<2xf8E8M0FNU>) {
  // expected-error @+1 {{requires one shape}}
  %wide = arith.scaling_extf %a, %scale : vector<4xf4E2M1FN>, vector<2xf8E8M0FNU> to vector<4xf32>
  return
}
