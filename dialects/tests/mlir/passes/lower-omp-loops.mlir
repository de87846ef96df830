// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --lower-omp-loops --canonicalize \
// RUN:   | FileCheck %s

// CHECK-LABEL: @partial_tiles
// CHECK: %[[TILES:.*]] = arith.ceildivui %arg0, %c8
// CHECK-NEXT: scf.for unsigned %[[TILE:.*]] = %c0_i32 to %[[TILES]]
// CHECK-NEXT: %[[START:.*]] = arith.muli %[[TILE]], %c8
// CHECK-NEXT: %[[LEFT:.*]] = arith.subi %arg0, %[[START]]
// CHECK-NEXT: %[[LENGTH:.*]] = arith.minui %[[LEFT]], %c8
// CHECK-NEXT: scf.for unsigned %[[OFFSET:.*]] = %c0_i32 to %[[LENGTH]]
// CHECK-NEXT: %[[I:.*]] = arith.addi %[[START]], %[[OFFSET]]
// CHECK-NEXT: "x.body"(%[[I]])
func.func @partial_tiles(%n: i32) {
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    "x.body"(%i) : (i32) -> ()
    omp.terminator
  }
  %size = arith.constant 8 : i64
  omp.tile <- (%loop) sizes(%size : i64)
  return
}

// CHECK-LABEL: @short_loop
// CHECK-NOT: scf.for
// CHECK: "x.body"(%c0_i32)
// CHECK-NEXT: "x.body"(%c1_i32)
// CHECK-NEXT: return
func.func @short_loop() {
  %n = arith.constant 2 : i32
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    "x.body"(%i) : (i32) -> ()
    omp.terminator
  }
  omp.unroll_heuristic(%loop)
  return
}

// CHECK-LABEL: @long_loop
// CHECK: scf.for unsigned {{.*}} to %[[END:.*]] step %c4
// CHECK-COUNT-4: "x.body"
// CHECK-NEXT: }
// CHECK-NEXT: scf.for unsigned %{{.*}} = %[[END]] to %arg0 step %c1
func.func @long_loop(%n: index) {
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : index in range(%n) {
    "x.body"(%i) : (index) -> ()
    omp.terminator
  }
  omp.unroll_heuristic(%loop)
  return
}

// The body that was copied must not stay behind as a user.
// CHECK-LABEL: @no_trips
// CHECK-NEXT: return
func.func @no_trips(%c: i1, %x: i32) {
  %n = arith.constant 0 : i32
  scf.if %c {
    %y = arith.muli %x, %x : i32
    %loop = omp.new_cli
    omp.canonical_loop(%loop) %i : i32 in range(%n) {
      "x.body"(%y) : (i32) -> ()
      omp.terminator
    }
    omp.unroll_heuristic(%loop)
  }
  return
}

// -----

func.func @late_size(%n: i32) {
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) { omp.terminator }
  // expected-note @+1 {{move it before the nest}}
  %size = "x.size"() : () -> i32
  // expected-error @+1 {{needs its tile sizes before the loops start}}
  omp.tile <- (%loop) sizes(%size : i32)
  return
}

// -----

func.func @a_tile_and_its_grid(%n: i32) {
  %loop = omp.new_cli
  %grid = omp.new_cli
  %tile = omp.new_cli
  // expected-note @+1 {{depends on an outer loop}}
  omp.canonical_loop(%loop) %i : i32 in range(%n) { omp.terminator }
  omp.tile (%grid, %tile) <- (%loop) sizes(%n : i32)
  // expected-error @+1 {{needs a rectangular nest}}
  omp.tile <- (%grid, %tile) sizes(%n, %n : i32, i32)
  return
}
