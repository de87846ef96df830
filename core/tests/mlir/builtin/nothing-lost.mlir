// Where MLIR prints text that reads back as something else, this prints text that reads back the same.
// RUN: opt %s --allow-unregistered-dialect | opt --allow-unregistered-dialect | FileCheck %s

// A decimal is read as an f64, so other wide values print as bits.
// CHECK: [0x3FFB999999999999A000000000000001 : f128, 0x3FFF8000000000000001 : f80]
"t.op"() {a = [0x3FFB999999999999A000000000000001 : f128, 0x3FFF8000000000000001 : f80]} : () -> ()

// CHECK: @""
"t.op"() {a = @""} : () -> ()

// CHECK{LITERAL}: sparse<[[1, 1], [1, 1]], [1, 2]>
"t.op"() {a = sparse<[[1, 1], [1, 1]], [1, 2]> : tensor<2x2xi8>} : () -> ()

// CHECK: #t<a<b>c<d>>
"t.op"() {a = #t<a<b>c<d>>} : () -> ()
