// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @loops(%n: i32, %k: index) {
  omp.canonical_loop %i : index in range(%k) {
    omp.terminator
  } {t.note}
  %loop = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    "t.work"(%i) : (i32) -> ()
    omp.terminator
  }
  omp.unroll_heuristic(%loop)
  return
}

// -----

func.func @tiles(%n: i32, %size: i64) {
  %outer = omp.new_cli
  %inner = omp.new_cli
  %grid1 = omp.new_cli
  %grid2 = omp.new_cli
  %tile1 = omp.new_cli
  %tile2 = omp.new_cli
  omp.canonical_loop(%outer) %i : i32 in range(%n) {
    omp.canonical_loop(%inner) %j : i32 in range(%n) {
      omp.terminator
    }
    omp.terminator
  }
  omp.tile (%grid1, %grid2, %tile1, %tile2) <- (%outer, %inner) sizes(%n, %size : i32, i64)
  omp.tile <- (%tile2) sizes(%n : i32) {t.note}
  return
}
