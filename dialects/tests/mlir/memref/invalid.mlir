// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @below {{needs 1 dynamic sizes}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 1 symbols}}
  %0 = memref.alloca() : memref<4xf32, strided<[1], offset: ?>>
  return
}

// -----

// expected-error @below {{within an automatic allocation scope}}
%0 = memref.alloca() : memref<f32>

// -----

func.func @f() {
  // expected-error @below {{attribute 'alignment' must be}}
  %0 = memref.alloc() {alignment = 3} : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{needs memrefs without a layout}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{can't change the memory space}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 1 dynamic sizes}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 1 indices}}
  %0 = memref.load %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%x: f32, %m: memref<f32>, %i: index) {
  // expected-error @below {{needs 0 indices}}
  memref.store %x, %m[%i] : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 1 indices}}
  memref.prefetch %m[], read, locality<3>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: i32) {
  // expected-error @below {{expected 'write' or 'read'}}
  memref.prefetch %m[], peek, locality<3>, data : memref<f32>
  return
}

// -----

func.func @f(%x: f32, %m: memref<4xf32>) {
  // expected-error @below {{needs 1 indices}}
  %0 = memref.atomic_rmw addf %x, %m[] : (f32, memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%x: i32, %m: memref<i32>) {
  // expected-error @below {{needs a float}}
  %0 = memref.atomic_rmw addf %x, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f(%x: f32, %m: memref<f32>) {
  // expected-error @below {{needs an integer}}
  %0 = memref.atomic_rmw ori %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @below {{needs a body that takes one 'f32'}}
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
^body(%old: f32):
    // expected-error @below {{may have side effects}}
    memref.store %old, %m[] : memref<f32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%m: memref<f32>, %n: i32) {
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
^body(%old: f32):
    // expected-error @below {{the type of the element}}
    memref.atomic_yield %n : i32
  }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{has no operand for its target}}
  "memref.dma_start"(%m) : (memref<f32>) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs a ranked memref as its source}}
  "memref.dma_start"(%i, %i, %i, %i) : (index, index, index, index) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{operands of type index for its source}}
  memref.dma_start %m[], %m[], %i, %m[] : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{takes 0 or 2 operands for a stride}}
  memref.dma_start %m[], %m[], %i, %m[], %i : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<1xi32>, %i: index) {
  // expected-error @below {{needs 1 indices}}
  memref.dma_wait %m[], %i : memref<1xi32>
  return
}

// -----

// expected-error @below {{needs a memref of static shape}}
memref.global @g : memref<?xf32> = dense<1.0>

// -----

// expected-error @below {{needs an initial value with the shape}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()

// -----

func.func @f() {
  // expected-error @below {{which is no 'memref.global'}}
  %0 = memref.get_global @f : memref<f32>
  return
}

// -----

// expected-note @below {{it is defined here}}
memref.global @g : memref<f32>
// expected-error @below {{uses '@g' as 'memref<i32>'}}
%0 = memref.get_global @g : memref<i32>

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{but its other fields give}}
  %0:2 = memref.extract_strided_metadata %m : memref<f32> -> memref<i32>, index
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @below {{one must be ranked}}
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{no size or stride may differ}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{only the memory space may change}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs 2 sizes}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{gives the offset 1}}
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [3], strides: [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{can't change the memory space}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [], strides: [] : memref<f32> to memref<f32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>, %s: memref<1xi32>) {
  // expected-error @below {{needs memrefs without a layout}}
  %0 = memref.reshape %m(%s) : (memref<4xf32, strided<[2]>>, memref<1xi32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %s: memref<2xi32>) {
  // expected-error @below {{its shape must have that length}}
  %0 = memref.reshape %m(%s) : (memref<4xf32>, memref<2xi32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32, strided<[4, 1]>>) {
  // expected-error @below {{not contiguous}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[4, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{whose sizes are not all 1}}
  %0 = memref.collapse_shape %m [] : memref<2xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @below {{gives 'memref<4xf32>', but its result}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32> into memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{lists the output size 4}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [4, 1] : memref<4xf32> into memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{can't change the memory space}}
  %0 = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{reaches index 4}}
  %0 = memref.subview %m[4] [0] [1] : memref<4xf32> to memref<0xf32, strided<[1], offset: 4>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{has the layout strided<[1], offset: 1>}}
  %0 = memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<16xi8>, %i: index) {
  // expected-error @below {{needs memrefs without a layout}}
  %0 = memref.view %m[%i][] : memref<16xi8> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<16xi8>, %i: index) {
  // expected-error @below {{can't change the memory space}}
  %0 = memref.view %m[%i][] : memref<16xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<16xi8>, %i: index) {
  // expected-error @below {{needs 1 dynamic sizes}}
  %0 = memref.view %m[%i][] : memref<16xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @below {{needs a permutation of 2 dimensions}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @below {{with the layout strided<[1, 4]>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x?xf32, strided<[?, 1]>>) {
  // expected-error @below {{with the layout strided<[?, 1]>}}
  %0 = memref.transpose %m (i, j) -> (i, j) : memref<2x?xf32, strided<[?, 1]>> to memref<2x?xf32>
  return
}

// -----

// expected-error @+1 {{needs elements or `uninitialized` as its initial value}}
memref.global @g : memref<2xf32> = unit

// -----

func.func @symbol_in_the_permutation(%m: memref<2x3xf32>) {
  // expected-error @+1 {{needs a permutation of 2 dimensions}}
  %t = memref.transpose %m (i, j)[s] -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  return
}

// -----

func.func @spare_symbol_in_the_result(%m: memref<2x3xf32>) {
  // expected-error @+1 {{but its result is}}
  %t = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, affine_map<(i, j)[s] -> (i + j * 3)>>
  return
}
