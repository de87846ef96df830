// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @create(%n: index, %x: f32, %z: complex<f32>) {
  %0 = tensor.empty() : tensor<f32>
  %1 = tensor.empty(%n, %n) {t.note} : tensor<?x0x?xi8, "e">
  %2 = tensor.splat %x : tensor<2x3xf32>
  %3 = tensor.splat %n[%n] : tensor<?x4xindex>
  %4 = tensor.from_elements %x : tensor<f32>
  %5 = tensor.from_elements %z, %z {t.note} : tensor<1x2xcomplex<f32>>
  %6 = tensor.from_elements : tensor<0xi32>
  %7 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x3xf32>
  %8 = tensor.generate {
    tensor.yield %n {t.note} : index
  } {t.note} : tensor<index>
  return
}

// -----

func.func @pad(%n: index, %x: f32, %t: tensor<2x3xf32>, %d: tensor<?xf32>) {
  %0 = tensor.pad %t low[1, 0] high[2, 3] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x3xf32> to tensor<5x6xf32>
  %1 = tensor.pad %t nofold low[%n, 1] high[0, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {t.note} : tensor<2x3xf32> to tensor<?x8xf32>
  %2 = tensor.pad %d low[-1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return
}

// -----

func.func @concat(%a: tensor<2x4xf32>, %b: tensor<3x4xf32>, %d: tensor<?x?xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x4xf32>, tensor<3x4xf32>) -> tensor<5x4xf32>
  %1 = tensor.concat dim(1) %a, %d, %a {t.note} : (tensor<2x4xf32>, tensor<?x?xf32>, tensor<2x4xf32>) -> tensor<2x?xf32>
  %2 = tensor.concat dim(0) %b : (tensor<3x4xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @elements(%i: index, %x: f32, %s: tensor<f32>, %t: tensor<4x?xf32>, %u: tensor<*xf32>) {
  %0 = tensor.extract %s[] : tensor<f32>
  %1 = tensor.extract %t[%i, %i] {t.note} : tensor<4x?xf32>
  %2 = tensor.insert %x into %s[] : tensor<f32>
  %3 = tensor.insert %x into %t[%i, %i] : tensor<4x?xf32>
  %4 = tensor.dim %t, %i : tensor<4x?xf32>
  %5 = tensor.dim {t.note} %u, %i : tensor<*xf32>
  %6 = tensor.rank %s : tensor<f32>
  %7 = tensor.rank %u : tensor<*xf32>
  return
}

// -----

func.func @gather(%t: tensor<4x5x6xf32>, %at: tensor<7x2xindex>, %one: tensor<1xi32>, %s: tensor<7x1x5x1xf32>, %r: tensor<4x6xf32>) {
  %0 = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<4x5x6xf32>, tensor<7x2xindex>) -> tensor<7x1x5x1xf32>
  %1 = tensor.gather %t[%one] gather_dims([1]) unique {t.note} : (tensor<4x5x6xf32>, tensor<1xi32>) -> tensor<4x6xf32>
  %2 = tensor.scatter %s into %t[%at] scatter_dims([0, 2]) unique : (tensor<7x1x5x1xf32>, tensor<4x5x6xf32>, tensor<7x2xindex>) -> tensor<4x5x6xf32>
  %3 = tensor.scatter %r into %t[%one] scatter_dims([1]) unique : (tensor<4x6xf32>, tensor<4x5x6xf32>, tensor<1xi32>) -> tensor<4x5x6xf32>
  return
}

// -----

func.func @casts(%t: tensor<4x?xf32>, %u: tensor<*xf32>, %f: tensor<2x3xf32>, %s: tensor<1xi32>, %d: tensor<?xindex>) {
  %0 = tensor.cast %t : tensor<4x?xf32> to tensor<?x8xf32, "e">
  %1 = tensor.cast %u {t.note} : tensor<*xf32> to tensor<f32>
  %2 = tensor.bitcast %t : tensor<4x?xf32> to tensor<4x2xui32>
  %3 = tensor.bitcast %u : tensor<*xf32> to tensor<*xi32>
  %4 = tensor.reshape %f(%s) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<6xf32>
  %5 = tensor.reshape %u(%s) : (tensor<*xf32>, tensor<1xi32>) -> tensor<?xf32>
  %6 = tensor.reshape %t(%d) {t.note} : (tensor<4x?xf32>, tensor<?xindex>) -> tensor<*xf32>
  return
}

// -----

func.func @reassociate(%n: index, %t: tensor<2x3x4xf32>, %d: tensor<?x6xf32>, %o: tensor<1x1xf32>, %s: tensor<f32>) {
  %0 = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %1 = tensor.collapse_shape %d [[0, 1]] {t.note} : tensor<?x6xf32> into tensor<?xf32>
  %2 = tensor.collapse_shape %o [] : tensor<1x1xf32> into tensor<f32>
  %3 = tensor.expand_shape %t [[0], [1], [2, 3]] output_shape [2, 3, 2, 2] : tensor<2x3x4xf32> into tensor<2x3x2x2xf32>
  %4 = tensor.expand_shape %d [[0, 1, 2], [3]] output_shape [%n, 2, %n, 6] : tensor<?x6xf32> into tensor<?x2x?x6xf32>
  %5 = tensor.expand_shape %s [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  return
}

// -----

func.func @slices(%n: index, %t: tensor<8x16x4xf32>, %d: tensor<?x?xf32, "e">, %p: tensor<4x4xf32>, %q: tensor<?xf32>, %s: tensor<f32>) {
  %0 = tensor.extract_slice %t[0, 2, 0] [4, 4, 4] [2, 3, 1] : tensor<8x16x4xf32> to tensor<4x4x4xf32>
  %1 = tensor.extract_slice %t[%n, 0, 3] [1, %n, 1] [1, %n, 1] {t.note} : tensor<8x16x4xf32> to tensor<?x1xf32>
  %2 = tensor.extract_slice %d[0, %n] [0, 5] [1, -1] : tensor<?x?xf32, "e"> to tensor<0x5xf32, "e">
  %3 = tensor.extract_slice %s[] [] [] : tensor<f32> to tensor<f32>
  %4 = tensor.insert_slice %p into %t[7, 12, 0] [1, 4, 4] [1, 1, 1] : tensor<4x4xf32> into tensor<8x16x4xf32>
  %5 = tensor.insert_slice %q into %p[%n, 0] [%n, 1] [%n, 1] {t.note} : tensor<?xf32> into tensor<4x4xf32>
  %6 = tensor.insert_slice %s into %q[3] [1] [1] : tensor<f32> into tensor<?xf32>
  return
}
