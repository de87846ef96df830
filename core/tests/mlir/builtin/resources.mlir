// Resources are printed in order of use, and external ones are passed through.
// RUN: opt %s --allow-unregistered-dialect | FileCheck %s

"t.op"() {a = dense_resource<second> : tensor<1xi8>, b = dense_resource<"the first"> : tensor<1xi16>} : () -> ()
"t.op"() {a = dense_resource<elided> : tensor<9xf32>} : () -> ()

{-#
  dialect_resources: { builtin: { "the first": "0x020000000102", second: "0x01000000FF", unused: "0x0100000000" } },
  external_resources: { tool: { flag: true, text: "a\n", blob: "0x0400000001020304" }, other: { flag: false } }
#-}

// CHECK: module {
// CHECK-NEXT:   "t.op"() {a = dense_resource<second> : tensor<1xi8>, b = dense_resource<"the first"> : tensor<1xi16>} : () -> ()
// CHECK-NEXT:   "t.op"() {a = dense_resource<elided> : tensor<9xf32>} : () -> ()
// CHECK-NEXT: }
// CHECK-EMPTY:
// CHECK-NEXT: {-#
// CHECK-NEXT:   dialect_resources: {
// CHECK-NEXT:     builtin: {
// CHECK-NEXT:       second: "0x01000000FF",
// CHECK-NEXT:       "the first": "0x020000000102"
// CHECK-NEXT:     }
// CHECK-NEXT:   },
// CHECK-NEXT:   external_resources: {
// CHECK-NEXT:     tool: {
// CHECK-NEXT:       flag: true,
// CHECK-NEXT:       text: "a\0A",
// CHECK-NEXT:       blob: "0x0400000001020304"
// CHECK-NEXT:     },
// CHECK-NEXT:     other: {
// CHECK-NEXT:       flag: false
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: #-}
