// Integers and floats.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Integers wrap into a signless type, and print signed.
// CHECK: {a = [0, -1, 255, -1 : i8, 255 : ui8, -128 : si8, true, -1 : si1, 0 : i0, 7 : index]}
"t.op"() {a = [0, -1, 0xFF, 255 : i8, 255 : ui8, -128 : si8, 1 : i1, -1 : si1, 0 : i0, 7 : index]} : () -> ()
// CHECK: {a = [340282366920938463463374607431768211455 : ui128, -170141183460469231731687303715884105728 : i128]}
"t.op"() {a = [340282366920938463463374607431768211455 : ui128, -170141183460469231731687303715884105728 : i128]} : () -> ()
// CHECK: {a = 6277101735386680763835789423207666416102355444464034512896 : i200}
"t.op"() {a = 0x1000000000000000000000000000000000000000000000000 : i200} : () -> ()

// Six digits where they are enough, then more, then the bits.
// CHECK: {a = [1.000000e+00, -0.000000e+00, 1.000000e-01, 1.250000e+300, 0.33333333333333331, 0x419D6F3454000000 : f64, 4.940660e-324]}
"t.op"() {a = [1.0, -0.0, 0.1, 1.25e300, 0.333333333333333314829616256247, 123456789.0, 4.9e-324]} : () -> ()
// CHECK: {a = [9.997550e-02 : f16, 1.000980e-01 : bf16, 9.997550e-02 : tf32, 3.14159274 : f32, 1.00000015E-10 : f32, 0x4B800000 : f32]}
"t.op"() {a = [0.1 : f16, 0.1 : bf16, 0.1 : tf32, 3.14159274 : f32, 1.00000012e-10 : f32, 16777216.0 : f32]} : () -> ()
// CHECK: {a = [5.000000e-01 : f80, 0.100000000000000005551 : f80, 0.100000000000000005551115123125782702 : f128]}
"t.op"() {a = [0.5 : f80, 0.1 : f80, 0.1 : f128]} : () -> ()

// Infinities, and NaNs with their payloads.
// CHECK: {a = [0x7FF0000000000000 : f64, 0xFF800001 : f32, 0x7D01 : f16, 0x7F800000 : f32]}
"t.op"() {a = [0x7FF0000000000000 : f64, 0xFF800001 : f32, 0x7D01 : f16, 1.0e40 : f32]} : () -> ()

// Formats without infinities overflow to NaN, or else to their largest value.
// CHECK: {a = [0x7F : f8E4M3FN, 0x80 : f8E4M3FNUZ, 0.000000e+00 : f8E5M2FNUZ, 6.000000e+00 : f4E2M1FN, 4.000000e+00 : f8E8M0FNU]}
"t.op"() {a = [1000.0 : f8E4M3FN, 1000.0 : f8E4M3FNUZ, -0.0 : f8E5M2FNUZ, 1000.0 : f4E2M1FN, 3.0 : f8E8M0FNU]} : () -> ()
