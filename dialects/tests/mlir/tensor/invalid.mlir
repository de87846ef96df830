// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @below {{needs 1 dynamic sizes}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index) {
  // expected-error @below {{needs 0 dynamic sizes}}
  %0 = tensor.splat %x[%i] : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs a value for each element}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 1 dynamic sizes}}
  %0 = tensor.generate {
^body(%j: index):
    tensor.yield %j : index
  } : tensor<?xindex>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs a region that takes 1 indices}}
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs a region that yields 'i32'}}
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<i32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @below {{needs 1 low and high widths}}
  %0 = tensor.pad %t low[] high[1] {
^body(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @below {{must keep the rank 1}}
  %0 = tensor.pad %t low[0] high[1] {
^body(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5x1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @below {{pads dimension 0 to 5}}
  %0 = tensor.pad %t low[0] high[1] {
^body(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %x: f32) {
  // expected-error @below {{has 1 dynamic low widths}}
  %0 = tensor.pad %t low[-9223372036854775808] high[1] {
^body(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs inputs of rank 2}}
  %0 = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{joins along dimension 1}}
  %0 = tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<1x2xf32>, %u: tensor<1x3xf32>) {
  // expected-error @below {{inputs that differ in dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{gives the size 8 in dimension 0}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs 1 indices}}
  %0 = tensor.extract %t[] : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32, %t: tensor<f32>, %i: index) {
  // expected-error @below {{needs 0 indices}}
  %0 = tensor.insert %x into %t[%i] : tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4x4xf32>, %at: tensor<2xindex>) {
  // expected-error @below {{in increasing order}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<4x4xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %at: tensor<2xindex>) {
  // expected-error @below {{needs indices whose last dimension is 1}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{needs slices of type}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<f32>, %t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{requires 'unique'}}
  %0 = tensor.scatter %s into %t[%at] scatter_dims([0]) : (tensor<f32>, tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{needs slices of type}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) unique : (tensor<4xf32>, tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{the element type must stay the same}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{the element's width must stay the same}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  // expected-error @below {{can't turn 4 elements into 5}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %s: tensor<?xi32>) {
  // expected-error @below {{its shape must have that length}}
  %0 = tensor.reshape %t(%s) : (tensor<4xf32>, tensor<?xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<*xf32>) {
  // expected-error @below {{needs ranked types}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<*xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{to have at least the rank}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{needs a group for each dimension}}
  %0 = tensor.collapse_shape %t [[0], [1]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{once each, in order}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{into the size 4}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{can't change the element type}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs 2 sizes in its output shape}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [4] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs 1 offsets, sizes and strides}}
  %0 = tensor.extract_slice %t[] [] [] : tensor<4xf32> to tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{has 1 sizes, but 2 strides}}
  %0 = tensor.extract_slice %t[0] [2] [1, 1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{can't have negative offsets}}
  %0 = tensor.extract_slice %t[-1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{even if sizes of 1 are dropped}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%s: tensor<2xf32>, %t: tensor<4xf32>) {
  // expected-error @below {{reaches index 4 in dimension 0}}
  %0 = tensor.insert_slice %s into %t[1] [2] [3] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{must lie directly in the terminator}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}
