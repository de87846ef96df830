// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

par.loop {
^bb0(%outer: i32):
  par.loop {
  // expected-note @-2 {{its destination is defined here}}
  ^bb0(%own: i32):
    par.merge {
      par.add %outer, %own
      // expected-error @+1 {{may only write into a shared output of the enclosing loop}}
      par.add %own, %outer
    }
  }
  par.merge {}
}

// -----
par.loop {
  // expected-error @+1 {{may hold only parallel combining ops, which 'x.other' is not}}
  par.merge {
    // expected-note @+1 {{it is here}}
    "x.other"() : () -> ()
  }
}

// -----
// The terminator asks a combining op for its destinations only after that has passed.
par.loop {
  par.merge {
    // expected-error @+1 {{needs a value}}
    "par.add"() : () -> ()
  }
}
