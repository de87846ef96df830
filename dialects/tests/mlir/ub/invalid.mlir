// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f() {
  // expected-error @below {{must be a kind of poison}}
  %0 = "ub.poison"() <{value = 1}> : () -> i32
  return
}
