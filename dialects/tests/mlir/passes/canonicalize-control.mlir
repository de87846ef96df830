// RUN: opt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// CHECK-LABEL: @decided_branches
// CHECK-NEXT: return %arg0
// CHECK-NEXT: }
func.func @decided_branches(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^switch(%seven : i32), ^dead_loop
^dead_loop:
  "x.effect"() : () -> ()
  cf.br ^dead_loop
^switch(%flag: i32):
  cf.switch %flag : i32, [default: ^end(%b : i32), 7: ^end(%a : i32)]
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @decided_regions
// CHECK-NEXT: "x.second"
// CHECK-NEXT: return %arg1
func.func @decided_regions(%a: i32, %b: i32) -> i32 {
  %false = arith.constant false
  %two = arith.constant 2 : index
  scf.if %false { "x.never"() : () -> () }
  scf.index_switch %two
  case 2 {
    scf.execute_region {
      "x.second"() : () -> ()
      scf.yield
    }
    scf.yield
  }
  default { "x.never"() : () -> () }
  %r = scf.if %false -> i32 { scf.yield %a : i32 } else { scf.yield %b : i32 }
  return %r : i32
}

// CHECK-LABEL: @trip_counts
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1
// CHECK-NEXT: %[[A:.*]] = "x.for"(%[[ONE]], %arg0)
// CHECK-NEXT: "x.forall"
// CHECK-NEXT: %[[B:.*]] = arith.muli %[[A]], %arg0
// CHECK-NEXT: return %[[B]]
func.func @trip_counts(%x: i32) -> i32 {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %false = arith.constant false
  scf.for %i = %two to %one step %one { "x.never"() : () -> () }
  %a = scf.for %i = %one to %two step %two iter_args(%p = %x) -> i32 {
    %0 = "x.for"(%i, %p) : (index, i32) -> i32
    scf.yield %0 : i32
  }
  scf.forall (%i, %j) in (8, 0) { "x.never"() : () -> () }
  scf.forall (%i) in (1) { "x.forall"() : () -> () }
  %b = scf.parallel (%i) = (%one) to (%two) step (%one) init (%a) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%l: i32, %r: i32):
      %0 = arith.muli %l, %r : i32
      scf.reduce.return %0 : i32
    }
  }
  %c = scf.while (%p = %b) : (i32) -> i32 { scf.condition(%false) %p : i32 } do {
  ^bb0(%p: i32):
    "x.never"() : () -> ()
    scf.yield %p : i32
  }
  return %c : i32
}

// CHECK-LABEL: @unchanged_carried_value
// CHECK: %[[R:.*]] = scf.for {{.*}} iter_args(%[[SUM:[a-z0-9]*]] = %arg1) -> (i32) {
// CHECK-NEXT: arith.addi %[[SUM]], %arg1
// CHECK: } {x.mark}
// CHECK-NEXT: return %arg1, %[[R]]
func.func @unchanged_carried_value(%n: index, %x: i32) -> (i32, i32) {
  %one = arith.constant 1 : index
  %r:2 = scf.for %i = %one to %n step %one iter_args(%same = %x, %sum = %x) -> (i32, i32) {
    %0 = arith.addi %sum, %same : i32
    scf.yield %same, %0 : i32, i32
  } {x.mark}
  return %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: @known_callee
// CHECK-NEXT: call @known_callee()
func.func @known_callee() {
  %f = func.constant @known_callee : () -> ()
  func.call_indirect %f() : () -> ()
  return
}
