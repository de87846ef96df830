// RUN: opt %s --allow-unregistered-dialect --cse | FileCheck %s

// CHECK-LABEL: @dominance
// CHECK-NEXT: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: cf.cond_br
// CHECK: arith.muli %[[SUM]], %[[SUM]]
// CHECK: arith.muli %[[SUM]], %[[SUM]]
func.func @dominance(%a: i32, %b: i32, %c: i1) -> i32 {
  %sum = arith.addi %a, %b : i32
  %unused = arith.subi %a, %b : i32
  cf.cond_br %c, ^left, ^right
^left:
  %swapped = arith.addi %b, %a : i32
  %0 = arith.muli %sum, %swapped : i32
  return %0 : i32
^right:
  %1 = arith.muli %sum, %sum : i32
  return %1 : i32
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %[[FIRST:.*]] = memref.load
// CHECK-NEXT: scf.if
// CHECK: %[[LAST:.*]] = memref.load
// CHECK-NEXT: return %[[FIRST]], %[[FIRST]], %[[LAST]], %[[LAST]]
func.func @loads(%m: memref<i32>, %x: i32, %c: i1) -> (i32, i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  scf.if %c { memref.store %x, %m[] : memref<i32> }
  %2 = memref.load %m[] : memref<i32>
  %3 = memref.load %m[] : memref<i32>
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @regions
// CHECK-NEXT: %[[R:.*]] = scf.if
// CHECK: %[[OTHER:.*]] = scf.if
// CHECK: return %[[R]], %[[R]], %[[OTHER]]
func.func @regions(%a: i32, %b: i32, %c: i1) -> (i32, i32, i32) {
  %0 = scf.if %c -> i32 { %x = arith.muli %a, %b : i32  scf.yield %x : i32 } else { scf.yield %b : i32 }
  %1 = scf.if %c -> i32 { %x = arith.muli %b, %a : i32  scf.yield %x : i32 } else { scf.yield %b : i32 }
  %2 = scf.if %c -> i32 { scf.yield %b : i32 } else { scf.yield %a : i32 }
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @unknown_ops_may_be_isolated
// CHECK-COUNT-2: arith.constant 1
func.func @unknown_ops_may_be_isolated() -> i32 {
  %0 = arith.constant 1 : i32
  "x.region"() ({
    %1 = arith.constant 1 : i32
    "x.use"(%1) : (i32) -> ()
  }) : () -> ()
  return %0 : i32
}
