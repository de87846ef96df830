// RUN: opt %s --convert-scf-to-cf | FileCheck %s

// MLIR reads a case as an `i64`, so from that width on a case is printed with its sign.
// CHECK: {{^ *}}-1: ^
// CHECK: {{^ *}}4294967294: ^
// CHECK: {{^ *}}-3: ^
func.func @negative(%i: index, %narrow: i32, %wide: i128) {
  scf.index_switch %i
  case -1 { scf.yield }
  default { scf.yield }
  cf.switch %narrow : i32, [default: ^next, -2: ^end]
^next:
  cf.switch %wide : i128, [default: ^end, -3: ^end]
^end:
  return
}
