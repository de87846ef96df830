// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @below {{must be a signless integer}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must hold an integer, a float or elements}}
  %0 = arith.constant "text" : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{all its elements must be the same}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must get wider}}
  %0 = arith.extsi %a : i32 to i32
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @below {{must get narrower}}
  %0 = arith.truncf %a : f16 to f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{width and the shape must stay the same}}
  %0 = arith.bitcast %a : f32 to i64
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{exactly one element type must be index}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%a: tensor<?xi32>) {
  // expected-error @below {{the shape must stay the same}}
  %0 = arith.sitofp %a : tensor<?xi32> to tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<*xi8>) {
  // expected-error @below {{can't cast}}
  %0 = arith.extsi %a : tensor<*xi8> to tensor<*xi32>
  return
}

// -----

func.func @f(%a: tensor<4xf16, "e">) {
  // expected-error @below {{can't cast}}
  %0 = arith.extf %a : tensor<4xf16, "e"> to tensor<4xf32>
  return
}

// -----

func.func @f(%c: tensor<?xi1>, %a: tensor<4xf32>) {
  // expected-error @below {{needs a condition that is i1}}
  %0 = arith.select %c, %a, %a : tensor<?xi1>, tensor<4xf32>
  return
}

// -----

func.func @f(%a: i32, %b: i64) {
  // expected-error @below {{requires the same type}}
  %0 = "arith.addi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%a: tensor<4xi8, "e">, %b: tensor<4xi8>) {
  // expected-error @below {{requires the same type}}
  %0 = "arith.addi"(%a, %b) : (tensor<4xi8, "e">, tensor<4xi8>) -> tensor<4xi8, "e">
  return
}

// -----

func.func @f(%a: vector<4xi8>) {
  // expected-error @below {{all results must be vectors or tensors}}
  %0:2 = arith.addui_extended %a, %a : vector<4xi8>, i1
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{attribute 'fastmath' must be}}
  %0 = arith.negf %a fastmath<fast> {fastmath = 1} : f32
  return
}
