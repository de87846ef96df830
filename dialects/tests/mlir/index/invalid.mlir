// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @below {{exactly one of the types must be index}}
  %0 = index.casts %a : i32 to i64
  return
}
