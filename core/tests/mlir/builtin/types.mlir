// Every builtin type.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Scalars.
// CHECK: {a = [i1, si8, ui64, i0, i7, i16777215, index, none, complex<f16>, complex<ui8>]}
"t.op"() {a = [i1, si8, ui64, i0, i0007, i16777215, index, none, complex<f16>, complex<ui8>]} : () -> ()
// CHECK: {a = [f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ]}
"t.op"() {a = [f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ]} : () -> ()
// CHECK: {a = [f8E5M2, f8E5M2FNUZ, f8E8M0FNU, bf16, f16, tf32, f32, f64, f80, f128]}
"t.op"() {a = [f8E5M2, f8E5M2FNUZ, f8E8M0FNU, bf16, f16, tf32, f32, f64, f80, f128]} : () -> ()

// Functions and tuples.
// CHECK: {a = [() -> (), (i32) -> i32, (i32, f32) -> (i1, i1), () -> (() -> i1), tuple<>, tuple<i1, tuple<none>>]}
"t.op"() {a = [() -> (), (i32) -> (i32), (i32, f32) -> (i1, i1), () -> (() -> i1), tuple<>, tuple<i1, tuple<none>>]} : () -> ()

// Shapes: `0x4` is no hexadecimal number here, and spaces don't matter.
// CHECK: {a = [tensor<f32>, tensor<0x4xf32>, tensor<0xf32>, tensor<2x?xi32>, tensor<*xcomplex<f32>>]}
"t.op"() {a = [tensor<f32>, tensor<0x4xf32>, tensor<0xf32>, tensor<2 x ? x i32>, tensor<*xcomplex<f32>>]} : () -> ()
// CHECK: {a = [tensor<4xvector<2xi1>, "encoding">, tensor<?x!t.item, 1 : i64>]}
"t.op"() {a = [tensor<4xvector<2xi1>, "encoding">, tensor<?x!t.item, 1>]} : () -> ()
// CHECK: {a = [vector<f32>, vector<2x[4]xindex>, vector<[1]x[2]xbf16>]}
"t.op"() {a = [vector<f32>, vector<2x[4]xindex>, vector<[1]x[2]xbf16>]} : () -> ()

// The identity layout and memory space 0 are the defaults.
// CHECK: {a = [memref<2xf32>, memref<2xf32, 3>, memref<2xf32, 3 : i8>, memref<*xf32, "shared">]}
"t.op"() {a = [memref<2xf32, affine_map<(i) -> (i)>, 0>, memref<2xf32, 3>, memref<2xf32, 3 : i8>, memref<*xf32, "shared">]} : () -> ()
// CHECK: {a = [memref<2x?xf32, strided<[?, 1], offset: ?>, {bank = 1 : i64}>, memref<f32, strided<[]>>]}
"t.op"() {a = [memref<2x?xf32, strided<[?, 1], offset: ?>, {bank = 1}>, memref<f32, strided<[], offset: 0>>]} : () -> ()
// CHECK: {a = [memref<4xmemref<*xi8>, affine_map<(d0)[s0] -> (d0 * 2 + s0)>>]}
"t.op"() {a = [memref<4xmemref<*xi8>, affine_map<(i)[n] -> (i * 2 + n)>>]} : () -> ()

// Types of unknown dialects keep their text.
// CHECK: {a = [!t.plain, !t.plain, !t.nested<[a, (b) -> {c}], "> \" ">, !t<"quoted">, !t<two words>]}
"t.op"() {a = [!t.plain, !t<plain>, !t.nested<[a, (b) -> {c}], "> \" ">, !t<"quoted">, !t<two words>]} : () -> ()
