// RUN: opt %s --allow-unregistered-dialect --sccp | FileCheck %s

// The value is 1 only because the branch that changes it is never taken.
// CHECK-LABEL: @optimistic_loop
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: return %[[ONE]]
func.func @optimistic_loop(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^head(%one : i32)
^head(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^latch(%x : i32), ^change
^change:
  %other = "x.unknown"() : () -> i32
  cf.br ^latch(%other : i32)
^latch(%y: i32):
  cf.cond_br %again, ^head(%y : i32), ^end
^end:
  return %y : i32
}

// CHECK-LABEL: @regions
// CHECK: %[[ONE:.*]] = arith.constant 1 : index
// CHECK: %[[R:.*]]:3 = scf.for
// CHECK: return %[[ONE]], %[[R]]#1, %[[R]]#2
func.func @regions(%n: index) -> (index, index, index) {
  %one = arith.constant 1 : index
  %r:3 = scf.for %i = %one to %n step %one iter_args(%a = %one, %b = %one, %c = %one) -> (index, index, index) {
    %square = arith.muli %a, %a : index
    %more = arith.addi %b, %a : index
    scf.yield %square, %more, %i : index, index, index
  }
  return %r#0, %r#1, %r#2 : index, index, index
}

// CHECK-LABEL: @stands_back
// CHECK: %[[R:.*]] = scf.execute_region
// CHECK: %[[SUM:.*]] = scf.parallel
// CHECK: return %[[R]], %[[SUM]]
func.func @stands_back(%c: i1, %n: index) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^known, ^unknown
  ^known:
    scf.yield %one : i32
  ^unknown:
    "x.leave"() : () -> ()
  }
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%one) -> i32 {
    scf.reduce(%one : i32) {
    ^bb0(%a: i32, %b: i32):
      %0 = arith.addi %a, %b : i32
      scf.reduce.return %0 : i32
    }
  }
  return %r, %sum : i32, i32
}

// CHECK-LABEL: @many_cases
// CHECK: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK: return %[[THREE]]
func.func @many_cases(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  cf.switch %three : i32, [
    default: ^end(%x : i32), 1: ^end(%x : i32), 2: ^end(%x : i32), 3: ^end(%three : i32), 4: ^end(%x : i32)
  ]
^end(%r: i32):
  return %r : i32
}
