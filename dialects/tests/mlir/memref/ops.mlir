// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @allocation(%n: index, %m: memref<4xf32, 1>, %u: memref<*xi8>) {
  %0 = memref.alloc() : memref<f32>
  %1 = memref.alloc(%n) {alignment = 64} : memref<?x0xvector<4xi8>, 3>
  %2 = memref.alloc(%n)[%n, %n] : memref<2x?xf32, strided<[?, 1], offset: ?>>
  %3 = memref.alloca()[%n] {t.note} : memref<8xf32, affine_map<(d0)[s0] -> (d0 floordiv 4, d0 mod 4 + s0)>>
  %4 = memref.alloca(%n) {alignment = 8} : memref<?xmemref<2xindex>, "stack">
  %5 = memref.realloc %m : memref<4xf32, 1> to memref<8xf32, 1>
  %6 = memref.realloc %m(%n) {alignment = 16} : memref<4xf32, 1> to memref<?xf32, 1>
  memref.dealloc %m : memref<4xf32, 1>
  memref.dealloc %u {t.note} : memref<*xi8>
  memref.alloca_scope {
    %7 = memref.alloca() : memref<2xi1>
  } {t.note}
  %8:2 = memref.alloca_scope -> (index, memref<*xi8>) {
    memref.alloca_scope.return %n, %u : index, memref<*xi8>
  }
  return
}

// -----

func.func @access(%i: index, %x: f32, %s: memref<f32>, %m: memref<4x?xf32>, %w: memref<?x8xf32, strided<[16, 2]>, 1>, %u: memref<*xf32>) {
  %0 = memref.load %s[] : memref<f32>
  %1 = memref.load %m[%i, %i] {nontemporal = true, alignment = 4} : memref<4x?xf32>
  %2 = memref.load %s[] {nontemporal = false} : memref<f32>
  memref.store %x, %s[] {nontemporal = true} : memref<f32>
  memref.store %x, %w[%i, %i] {alignment = 16, t.note} : memref<?x8xf32, strided<[16, 2]>, 1>
  memref.copy %m, %w : memref<4x?xf32> to memref<?x8xf32, strided<[16, 2]>, 1>
  memref.copy %u, %u {t.note} : memref<*xf32> to memref<*xf32>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<4x?xf32>
  memref.prefetch %s[], write, locality<0>, instr : memref<f32>
  return
}

// -----

func.func @atomics(%i: index, %x: f32, %n: i32, %m: memref<8xf32>, %k: memref<i32>) {
  %0 = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<8xf32>) -> f32
  %1 = memref.atomic_rmw maxu %n, %k[] {t.note} : (i32, memref<i32>) -> i32
  %2 = memref.atomic_rmw "assign" %x, %m[%i] : (f32, memref<8xf32>) -> f32
  %3 = memref.generic_atomic_rmw %m[%i] : memref<8xf32> {
  ^bb0(%old: f32):
    %4 = arith.mulf %old, %x : f32
    memref.atomic_yield %4 : f32
  } {t.note}
  return
}

// -----

func.func @dma(%i: index, %a: memref<4x8xf32>, %b: memref<32xf32, 1>, %tag: memref<1xi32>, %s: memref<i32>) {
  memref.dma_start %a[%i, %i], %b[%i], %i, %tag[%i] : memref<4x8xf32>, memref<32xf32, 1>, memref<1xi32>
  memref.dma_start %b[%i], %a[%i, %i], %i, %s[], %i, %i : memref<32xf32, 1>, memref<4x8xf32>, memref<i32>
  memref.dma_wait %tag[%i], %i : memref<1xi32>
  memref.dma_wait %s[], %i {t.note} : memref<i32>
  return
}

// -----

memref.global @external : memref<2xf32>
memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]> {alignment = 64}
memref.global "public" @scratch : memref<8xi8, 3> = uninitialized {t.note}
memref.global constant @scalar : memref<f16> = dense<1.5>
func.func @globals() {
  %0 = memref.get_global @table : memref<2x2xi32>
  %1 = memref.get_global @scratch : memref<8xi8, 3> {t.note}
  return
}

// -----

func.func @metadata(%i: index, %s: memref<f32>, %m: memref<4x?xf32, strided<[?, 1], offset: 2>, 1>, %u: memref<*xf32>) {
  %0 = memref.dim %m, %i : memref<4x?xf32, strided<[?, 1], offset: 2>, 1>
  %1 = memref.dim {t.note} %u, %i : memref<*xf32>
  %2 = memref.rank %u : memref<*xf32>
  %3 = memref.extract_aligned_pointer_as_index %u : memref<*xf32> -> index {t.note}
  %4:2 = memref.extract_strided_metadata %s : memref<f32> -> memref<f32>, index
  %5:6 = memref.extract_strided_metadata %m : memref<4x?xf32, strided<[?, 1], offset: 2>, 1> -> memref<f32, 1>, index, index, index, index, index
  %6 = memref.assume_alignment %s, 16 : memref<f32>
  %7:2 = memref.distinct_objects %s, %m : memref<f32>, memref<4x?xf32, strided<[?, 1], offset: 2>, 1>
  "t.use"(%5#3, %5#4, %7#1) : (index, index, memref<4x?xf32, strided<[?, 1], offset: 2>, 1>) -> ()
  return
}

// -----

func.func @casts(%n: index, %m: memref<4x8xf32>, %w: memref<?xf32, strided<[2], offset: ?>>, %u: memref<*xf32, 1>) {
  %0 = memref.cast %m : memref<4x8xf32> to memref<?x8xf32, strided<[8, ?], offset: ?>>
  %1 = memref.cast %w {t.note} : memref<?xf32, strided<[2], offset: ?>> to memref<3xf32, affine_map<(d0) -> (d0 * 2 + 5)>>
  %2 = memref.cast %u : memref<*xf32, 1> to memref<2xf32, 1>
  %3 = memref.cast %m : memref<4x8xf32> to memref<*xf32>
  %4 = memref.memory_space_cast %m : memref<4x8xf32> to memref<4x8xf32, "shared">
  %5 = memref.memory_space_cast %u : memref<*xf32, 1> to memref<*xf32>
  %6 = memref.reinterpret_cast %m to offset: [0], sizes: [2, 16], strides: [16, 1] : memref<4x8xf32> to memref<2x16xf32>
  %7 = memref.reinterpret_cast %u to offset: [%n], sizes: [%n, 3], strides: [4, %n] {t.note} : memref<*xf32, 1> to memref<?x3xf32, strided<[4, ?], offset: ?>, 1>
  %8 = memref.reinterpret_cast %w to offset: [2], sizes: [], strides: [] : memref<?xf32, strided<[2], offset: ?>> to memref<f32, strided<[], offset: 2>>
  return
}

// -----

func.func @reshape(%m: memref<2x3xf32>, %u: memref<*xf32>, %s: memref<1xi32>, %d: memref<?xindex>) {
  %0 = memref.reshape %m(%s) : (memref<2x3xf32>, memref<1xi32>) -> memref<6xf32>
  %1 = memref.reshape %u(%d) {t.note} : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  return
}

// -----

func.func @collapse(%m: memref<2x3x4xf32>, %w: memref<2x1x4xf32, strided<[4, 9, 1], offset: 3>>, %d: memref<?x?xf32, strided<[?, 2], offset: ?>, 1>, %o: memref<1x1xf32>) {
  %0 = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %1 = memref.collapse_shape %w [[0, 1, 2]] : memref<2x1x4xf32, strided<[4, 9, 1], offset: 3>> into memref<8xf32, strided<[1], offset: 3>>
  %2 = memref.collapse_shape %w [[0, 1], [2]] : memref<2x1x4xf32, strided<[4, 9, 1], offset: 3>> into memref<2x4xf32, strided<[4, 1], offset: 3>>
  %3 = memref.collapse_shape %d [[0, 1]] {t.note} : memref<?x?xf32, strided<[?, 2], offset: ?>, 1> into memref<?xf32, strided<[?], offset: ?>, 1>
  %4 = memref.collapse_shape %o [] : memref<1x1xf32> into memref<f32>
  return
}

// -----

func.func @expand(%n: index, %m: memref<6x4xf32>, %d: memref<?xf32, strided<[2], offset: ?>>, %s: memref<f32, strided<[], offset: 5>>) {
  %0 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 3, 4] : memref<6x4xf32> into memref<2x3x4xf32>
  %1 = memref.expand_shape %d [[0, 1, 2]] output_shape [2, %n, 4] {t.note} : memref<?xf32, strided<[2], offset: ?>> into memref<2x?x4xf32, strided<[?, 8, 2], offset: ?>>
  %2 = memref.expand_shape %s [] output_shape [1, 1] : memref<f32, strided<[], offset: 5>> into memref<1x1xf32, strided<[1, 1], offset: 5>>
  return
}

// -----

func.func @subview(%n: index, %m: memref<8x16x4xf32>, %d: memref<?x?xf32, strided<[?, 1], offset: ?>, 1>, %a: memref<4x4xf32, affine_map<(d0, d1) -> (d0 * 8 + d1 + 1)>>, %s: memref<f32>) {
  %0 = memref.subview %m[0, 0, 0] [8, 16, 4] [1, 1, 1] : memref<8x16x4xf32> to memref<8x16x4xf32>
  %1 = memref.subview %m[1, 2, 0] [2, 4, 2] [3, 1, 2] : memref<8x16x4xf32> to memref<2x4x2xf32, strided<[192, 4, 2], offset: 72>>
  %2 = memref.subview %m[%n, 0, 3] [1, %n, 1] [1, 1, 1] {t.note} : memref<8x16x4xf32> to memref<?x1xf32, strided<[4, 1], offset: ?>>
  %3 = memref.subview %m[0, 0, 0] [1, 1, 4] [1, 1, 1] : memref<8x16x4xf32> to memref<1x4xf32, strided<[64, 1]>>
  %4 = memref.subview %d[0, 0] [1, 1] [%n, 1] : memref<?x?xf32, strided<[?, 1], offset: ?>, 1> to memref<f32, strided<[], offset: ?>, 1>
  %5 = memref.subview %a[1, 3] [0, 4] [1, -1] : memref<4x4xf32, affine_map<(d0, d1) -> (d0 * 8 + d1 + 1)>> to memref<0x4xf32, strided<[8, -1], offset: 12>>
  %6 = memref.subview %s[] [] [] : memref<f32> to memref<f32, strided<[]>>
  return
}

// -----

func.func @views(%n: index, %b: memref<2048xi8>, %c: memref<?xi8, 2>, %m: memref<2x4xf32>, %d: memref<?x3x?xf32, strided<[?, ?, 1], offset: ?>>) {
  %0 = memref.view %b[%n][] : memref<2048xi8> to memref<4x4xf32>
  %1 = memref.view %c[%n][%n, %n] {t.note} : memref<?xi8, 2> to memref<?x4x?xvector<2xf16>, 2>
  %2 = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
  %3 = memref.transpose %m (i, j) -> (i, j) {t.note} : memref<2x4xf32> to memref<2x4xf32>
  %4 = memref.transpose %d (i, j, k) -> (k, i, j) : memref<?x3x?xf32, strided<[?, ?, 1], offset: ?>> to memref<?x?x3xf32, strided<[1, ?, ?], offset: ?>>
  return
}
