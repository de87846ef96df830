// RUN: opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @wraps_at_any_width
// CHECK-DAG: %[[A:.*]] = arith.constant -64 : i7
// CHECK-DAG: %[[B:.*]] = arith.constant 340282366920938463463374607431768211456 : i200
// CHECK-DAG: %[[C:.*]] = arith.constant dense<-2> : vector<4xi8>
// CHECK: return %[[A]], %[[B]], %[[C]]
func.func @wraps_at_any_width() -> (i7, i200, vector<4xi8>) {
  %max = arith.constant 63 : i7
  %one = arith.constant 1 : i7
  %a = arith.addi %max, %one : i7
  %big = arith.constant 18446744073709551616 : i200
  %b = arith.muli %big, %big : i200
  %splat = arith.constant dense<127> : vector<4xi8>
  %c = arith.addi %splat, %splat : vector<4xi8>
  return %a, %b, %c : i7, i200, vector<4xi8>
}

// CHECK-LABEL: @leaves_what_is_undefined
// CHECK: arith.divsi
// CHECK-NEXT: arith.remui
// CHECK-NEXT: arith.shli
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.fptosi
func.func @leaves_what_is_undefined() -> (i8, i8, i8, i8, i8) {
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %huge = arith.constant 300.0 : f32
  %0 = arith.divsi %least, %minus : i8
  %1 = arith.remui %eight, %zero : i8
  %2 = arith.shli %eight, %eight : i8
  %3 = arith.addi %least, %minus overflow<nsw> : i8
  %4 = arith.fptosi %huge : f32 to i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @constants_go_right_and_up_and_merge
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2
// CHECK-NOT: arith.constant
// CHECK: arith.muli %arg0, %[[TWO]]
// CHECK-NOT: arith.constant
// CHECK: arith.addi %arg0, %[[TWO]]
func.func @constants_go_right_and_up_and_merge(%x: i32, %c: i1) -> i32 {
  %r = scf.if %c -> i32 {
    %two = arith.constant 2 : i32
    %0 = arith.muli %two, %x : i32
    scf.yield %0 : i32
  } else {
    %two = arith.constant 2 : i32
    %0 = arith.addi %two, %x : i32
    scf.yield %0 : i32
  }
  return %r : i32
}

// CHECK-LABEL: @shapes_through_casts
// CHECK-DAG: %[[FOUR:.*]] = arith.constant 4 : index
// CHECK-DAG: %[[DIM:.*]] = tensor.dim %arg0,
// CHECK-DAG: %[[CAST:.*]] = memref.cast %arg1 : memref<4x?xf32> to memref<?x8xf32>
// CHECK: return %[[FOUR]], %[[DIM]], %arg0, %[[CAST]]
func.func @shapes_through_casts(%t: tensor<4x?xf32>, %m: memref<4x?xf32>)
    -> (index, index, tensor<4x?xf32>, memref<?x8xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %loose = tensor.cast %t : tensor<4x?xf32> to tensor<?x?xf32>
  %rows = tensor.dim %loose, %zero : tensor<?x?xf32>
  %columns = tensor.dim %loose, %one : tensor<?x?xf32>
  %same = tensor.cast %t : tensor<4x?xf32> to tensor<4x?xf32>
  %any = memref.cast %m : memref<4x?xf32> to memref<?x?xf32>
  %other = memref.cast %any : memref<?x?xf32> to memref<?x8xf32>
  return %rows, %columns, %same, %other : index, index, tensor<4x?xf32>, memref<?x8xf32>
}

// A constant that wide could not be read back.
// CHECK-LABEL: @stops_at_the_widest_constant
// CHECK: %[[FITS:.*]] = arith.constant 3 : i65536
// CHECK: %[[WIDE:.*]] = arith.extsi %{{.*}} : i8 to i65537
// CHECK: return %[[FITS]], %[[WIDE]]
func.func @stops_at_the_widest_constant() -> (i65536, i65537) {
  %three = arith.constant 3 : i8
  %fits = arith.extsi %three : i8 to i65536
  %wide = arith.extsi %three : i8 to i65537
  return %fits, %wide : i65536, i65537
}

// In a graph, an op may fold to itself.
// CHECK-LABEL: module @graph
// CHECK: %[[X:.*]] = arith.addi %[[X]],
module @graph {
  %zero = arith.constant 0 : i32
  %x = arith.addi %x, %zero : i32
  %odd = arith.trunci %x : i32 to i1
  cf.assert %odd, "keeps the cycle alive"
}
