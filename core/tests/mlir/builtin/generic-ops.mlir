// Values and blocks are renumbered; uses may come before definitions.
// RUN: opt %s --allow-unregistered-dialect | FileCheck %s

"t.use"(%pair#1, %last) : (i2, i3) -> ()
%pair:2, %last = "t.define"() <{kept = 1}> {z, a = "x"} : () -> (i1, i2, i3)
"t.regions"() ({
^entry(%x: i32):
  "t.branch"(%x)[^exit, ^loop] : (i32) -> ()
^loop(%y: i32):
  "t.branch"(%y)[^loop, ^exit] : (i32) -> ()
^unreachable:
  %f = "t.function"() : () -> (() -> ())
^exit:
  "t.return"() : () -> ()
}, {}, {
^empty:
}) : () -> ()
module @inner attributes {t.flag} {
  %none = unrealized_conversion_cast to i8
  %two:2 = builtin.unrealized_conversion_cast %none : i8 to i4, i4 {note}
}

// CHECK: module {
// CHECK-NEXT:   "t.use"(%0#1, %0#2) : (i2, i3) -> ()
// CHECK-NEXT:   %0:3 = "t.define"() <{kept = 1 : i64}> {a = "x", z} : () -> (i1, i2, i3)
// CHECK-NEXT:   "t.regions"() ({
// CHECK-NEXT:   ^bb0(%arg0: i32):
// CHECK-NEXT:     "t.branch"(%arg0)[^bb3, ^bb1] : (i32) -> ()
// CHECK-NEXT:   ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb1
// CHECK-NEXT:     "t.branch"(%1)[^bb1, ^bb3] : (i32) -> ()
// CHECK-NEXT:   ^bb2:  // no predecessors
// CHECK-NEXT:     %2 = "t.function"() : () -> (() -> ())
// CHECK-NEXT:   ^bb3:  // 2 preds: ^bb0, ^bb1
// CHECK-NEXT:     "t.return"() : () -> ()
// CHECK-NEXT:   }, {
// CHECK-NEXT:   }, {
// CHECK-NEXT:   ^bb0:
// CHECK-NEXT:   }) : () -> ()
// CHECK-NEXT:   module @inner attributes {t.flag} {
// CHECK-NEXT:     %1 = unrealized_conversion_cast to i8
// CHECK-NEXT:     %2:2 = unrealized_conversion_cast %1 : i8 to i4, i4 {note}
// CHECK-NEXT:   }
// CHECK-NEXT: }
