// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{needs a dialect prefix}}
module attributes {plain} {
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one result}}
  "builtin.unrealized_conversion_cast"() : () -> ()
  return
}

// -----

// expected-note @below {{it was first defined here}}
module @a {
}
// expected-error @below {{redefinition of symbol}}
module @a {
}

// -----

func.func @f() {
  %0 = arith.constant 1 : i32
  // expected-note @below {{'builtin.module' is isolated from above}}
  builtin.module {
    // expected-error @below {{is defined outside the region}}
    "t.use"(%0) : (i32) -> ()
  }
  return
}
