// RUN: odessa-opt %s --sccp | FileCheck %s

// CHECK-LABEL: func.func private @same_everywhere
// CHECK: return %c6_i32
func.func private @same_everywhere(%x: i32, %again: i1) -> i32 {
  cf.cond_br %again, ^recurse, ^end
^recurse:
  %r = call @same_everywhere(%x, %again) : (i32, i1) -> i32
  return %r : i32
^end:
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}

// CHECK-LABEL: func.func private @differs
// CHECK-NEXT: return %arg0
func.func private @differs(%x: i32) -> i32 { return %x : i32 }

// CHECK-LABEL: func.func @public
// CHECK-NEXT: return %arg0
func.func @public(%x: i32) -> i32 { return %x : i32 }

// CHECK-LABEL: func.func private @address_taken
// CHECK-NEXT: return %arg0
func.func private @address_taken(%x: i32) -> i32 { return %x : i32 }

// CHECK-LABEL: func.func @main
// CHECK: return %c6_i32, %1, %2, %3, %4, %f
func.func @main(%c: i1) -> (i32, i32, i32, i32, i32, (i32) -> i32) {
  %three = arith.constant 3 : i32
  %0 = call @same_everywhere(%three, %c) : (i32, i1) -> i32
  %1 = call @differs(%three) : (i32) -> i32
  %2 = call @differs(%0) : (i32) -> i32
  %3 = call @public(%three) : (i32) -> i32
  %4 = call @address_taken(%three) : (i32) -> i32
  %f = constant @address_taken : (i32) -> i32
  return %0, %1, %2, %3, %4, %f : i32, i32, i32, i32, i32, (i32) -> i32
}
