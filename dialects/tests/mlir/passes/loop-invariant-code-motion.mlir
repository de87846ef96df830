// RUN: opt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @nest
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: arith.divsi %arg0, %c3
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi %arg0, %arg0
// CHECK-NEXT: memref.load
func.func @nest(%n: index, %m: memref<index>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %three = arith.constant 3 : index
      %safe = arith.divsi %n, %three : index
      %outer = arith.addi %safe, %i : index
      %may_trap = arith.divsi %n, %n : index
      %loaded = memref.load %m[] : memref<index>
      memref.store %outer, %m[] : memref<index>
    }
  }
  return
}

// CHECK-LABEL: @a_nest_to_tile_stays_perfect
// CHECK: omp.canonical_loop
// CHECK-NEXT: omp.canonical_loop
// CHECK-NEXT: arith.muli
func.func @a_nest_to_tile_stays_perfect(%n: i32) {
  %outer = omp.new_cli
  %inner = omp.new_cli
  omp.canonical_loop(%outer) %i : i32 in range(%n) {
    omp.canonical_loop(%inner) %j : i32 in range(%n) {
      %row = arith.muli %i, %n : i32
      omp.terminator
    }
    omp.terminator
  }
  omp.tile <- (%outer, %inner) sizes(%n, %n : i32, i32)
  return
}
