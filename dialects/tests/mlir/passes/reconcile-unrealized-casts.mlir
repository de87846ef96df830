// RUN: opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @chains
// CHECK-NEXT: %[[NEEDED:.*]] = builtin.unrealized_conversion_cast %arg0 : i64 to i32
// CHECK-NEXT: return %arg0, %[[NEEDED]]
func.func @chains(%x: i64) -> (i64, i32) {
  %0 = builtin.unrealized_conversion_cast %x : i64 to i32
  %1:2 = builtin.unrealized_conversion_cast %0 : i32 to i16, i16
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i16, i16 to i64
  %unused = builtin.unrealized_conversion_cast %x : i64 to f64
  return %2, %0 : i64, i32
}
