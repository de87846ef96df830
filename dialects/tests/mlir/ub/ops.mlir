// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @poison() {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : vector<4xf32>
  %2 = ub.poison {t.note} : !t.opaque
  ub.unreachable
}

// -----

func.func @unreachable(%c: i1) {
  scf.execute_region {
    ub.unreachable {t.note}
  }
  return
}
