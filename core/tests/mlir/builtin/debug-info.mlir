// The aliases of ops' locations come after the ops; those of block arguments come before.
// RUN: opt %s --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s

#early = loc("f":1:1)
module {
  "t.op"() ({
  ^bb0(%x: i32 loc("x"(#early))):
    "t.op"() : () -> () loc(#late)
  }) : () -> () loc(#early)
} loc(unknown)
#late = loc(callsite(#early at "f":2:2))

// CHECK: #loc1 = loc("f":1:1)
// CHECK-NEXT: #loc3 = loc("x"(#loc1))
// CHECK-NEXT: module {
// CHECK-NEXT:   "t.op"() ({
// CHECK-NEXT:   ^bb0(%arg0: i32 loc("x"(#loc1))):
// CHECK-NEXT:     "t.op"() : () -> () loc(#loc4)
// CHECK-NEXT:   }) : () -> () loc(#loc1)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc(unknown)
// CHECK-NEXT: #loc2 = loc("f":2:2)
// CHECK-NEXT: #loc4 = loc(callsite(#loc1 at #loc2))
