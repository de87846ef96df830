// Dense arrays, and dense and sparse elements.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Dense arrays.
// CHECK: {a = [array<i1: true, false>, array<i8: -1, -2>, array<ui24: 16777215>, array<f16: 1.000000e+00, 0x7C00>, array<i64>]}
"t.op"() {a = [array<i1: true, false>, array<i8: 255, -2>, array<ui24: 16777215>, array<f16: 1.0, 0x7C00>, array<i64>]} : () -> ()

// Equal elements become a splat.
// CHECK{LITERAL}: {a = [dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, dense<7> : vector<2xindex>, dense<> : tensor<0x3xf32>]}
"t.op"() {a = [dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, dense<[7, 7]> : vector<2xindex>, dense<> : tensor<0x3xf32>]} : () -> ()
// CHECK: {a = dense<1.500000e+00> : tensor<1000000000x1000000000xf32>}
"t.op"() {a = dense<1.5> : tensor<1000000000x1000000000xf32>} : () -> ()
// CHECK: {a = [dense<[(1,-2), (3,4)]> : tensor<2xcomplex<i8>>, dense<(1.000000e+00,2.000000e+00)> : tensor<3xcomplex<f32>>]}
"t.op"() {a = [dense<[(1, -2), (3, 4)]> : tensor<2xcomplex<i8>>, dense<(1.0, 2.0)> : tensor<3xcomplex<f32>>]} : () -> ()
// CHECK: {a = [dense<["a", "b"]> : tensor<2x!t.string>, dense<"a"> : tensor<2x!t.string>]}
"t.op"() {a = [dense<["a", "b"]> : tensor<2x!t.string>, dense<["a", "a"]> : tensor<2x!t.string>]} : () -> ()

// Hexadecimal is little-endian, and packs bits eight to a byte.
// CHECK: {a = [dense<[1, 2]> : tensor<2xi16>, dense<1.000000e+00> : tensor<4xf32>, dense<[true, false, true]> : tensor<3xi1>]}
"t.op"() {a = [dense<"0x01000200"> : tensor<2xi16>, dense<"0x0000803F"> : tensor<4xf32>, dense<"0x05"> : tensor<3xi1>]} : () -> ()

// More than 100 elements stay hexadecimal.
// CHECK: {a = dense<"0x0102030405060708090A0B0C1D"> : tensor<101xi1>}
"t.op"() {a = dense<"0x0102030405060708090A0B0C1D"> : tensor<101xi1>} : () -> ()

// Sparse elements.
// CHECK{LITERAL}: {a = [sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, sparse<[0, 2], 1.000000e+00> : tensor<3xf32>, sparse<> : tensor<2xi8>]}
"t.op"() {a = [sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, sparse<[0, 2], 1.0> : tensor<3xf32>, sparse<> : tensor<2xi8>]} : () -> ()
