// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%n: i32) {
  // expected-error @below {{needs a body that takes one 'i32'}}
  "omp.canonical_loop"(%n) ({
^body(%i: i64):
    omp.terminator
  }) : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{must apply to at least one loop}}
  omp.tile <- ()
  return
}

// -----

func.func @f(%n: i32) {
  %l = omp.new_cli
  omp.canonical_loop(%l) %i : i32 in range(%n) { omp.terminator }
  // expected-error @below {{needs a tile size for each}}
  omp.tile <- (%l)
  return
}

// -----

func.func @f(%n: i32) {
  %l = omp.new_cli
  %g = omp.new_cli
  omp.canonical_loop(%l) %i : i32 in range(%n) { omp.terminator }
  // expected-error @below {{makes 2 loops, but has handles for 1}}
  omp.tile (%g) <- (%l) sizes(%n : i32)
  return
}

// -----

func.func @f(%n: i32) {
  %l = omp.new_cli
  %k = omp.new_cli
  %g = omp.new_cli
  %t = omp.new_cli
  omp.canonical_loop(%l) %i : i32 in range(%n) { omp.terminator }
  omp.canonical_loop(%k) %i : i32 in range(%n) { omp.terminator }
  omp.tile (%g, %t) <- (%l) sizes(%n : i32)
  // expected-error @below {{all written out or all made}}
  omp.tile <- (%k, %g) sizes(%n, %n : i32, i32)
  return
}

// -----

func.func @f(%n: i32) {
  %l = omp.new_cli
  %k = omp.new_cli
  omp.canonical_loop(%l) %i : i32 in range(%n) { omp.terminator }
  // expected-note @below {{this loop is not all that the one before it holds}}
  omp.canonical_loop(%k) %i : i32 in range(%n) { omp.terminator }
  // expected-error @below {{needs a perfect nest}}
  omp.tile <- (%l, %k) sizes(%n, %n : i32, i32)
  return
}

// -----

func.func @f(%n: i32) {
  %l = omp.new_cli
  %k = omp.new_cli
  omp.canonical_loop(%l) %i : i32 in range(%n) {
    // expected-note @below {{this trip count depends on an outer loop}}
    omp.canonical_loop(%k) %j : i32 in range(%i) { omp.terminator }
    omp.terminator
  }
  // expected-error @below {{needs a rectangular nest}}
  omp.tile <- (%l, %k) sizes(%n, %n : i32, i32)
  return
}
