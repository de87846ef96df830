// RUN: opt %s --allow-unregistered-dialect --sccp | FileCheck %s

// CHECK: "x.later"(%c5_i32)
%sum = arith.addi %two, %three : i32
"x.later"(%sum) : (i32) -> ()
%two = arith.constant 2 : i32
%three = arith.constant 3 : i32

// A cycle through a region has no value, and must not leave the other branch as the only one.
// CHECK: %[[CHOSEN:.*]] = scf.if
// CHECK: "x.cycle"(%[[CHOSEN]])
%around = scf.execute_region -> i32 {
  scf.yield %back : i32
}
%back = arith.addi %around, %two : i32
%unknown = "x.condition"() : () -> i1
%chosen = scf.if %unknown -> i32 {
  scf.yield %back : i32
} else {
  scf.yield %two : i32
}
"x.cycle"(%chosen) : (i32) -> ()
