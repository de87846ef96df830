// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%c: i1) {
  // expected-error @below {{needs an else region}}
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{forwards () from 'scf.yield' to its results}}
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  } else {
    // expected-note @below {{the values leave here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{has 1 case values, but 0 regions}}
  "scf.index_switch"(%i) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %i
  case 1 { scf.yield }
  case 1 { scf.yield }
  default { scf.yield }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{but a region yields ()}}
  %0 = scf.index_switch %i -> i32
  default {
    // expected-note @below {{here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{to end with 'scf.yield'}}
  scf.index_switch %i
  default {
    // expected-note @below {{it ends here}}
    ub.unreachable
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{must have no arguments}}
  scf.index_switch %i
  default {
^entry(%a: i32):
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error @below {{but its other fields give ('index')}}
  %0 = "scf.parallel"(%i, %i, %i, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
^body(%j: index):
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }) : (index, index, index, index) -> f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must have no arguments}}
  scf.execute_region {
^entry(%a: i32):
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{carries 0 values, but has 1 results}}
  %0 = "scf.for"(%i, %i, %i) ({
^body(%j: index):
    scf.yield
  }) : (index, index, index) -> i32
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs a body that takes ('index')}}
  "scf.for"(%i, %i, %i) ({
^body(%j: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{but has 0 yielded values}}
  %0 = scf.for %j = %i to %i step %i iter_args(%k = %i) -> index {
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error @below {{the yielded value there is 'f32'}}
  %0 = scf.for %j = %i to %i step %i iter_args(%k = %i) -> index {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-note @below {{it is used here}}
  "t.use"(%j) : (index) -> ()
  // expected-error @below {{is already in use outside its region}}
  scf.for %j = %i to %i step %i {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{first region to end with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @below {{it ends here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{second region to end with 'scf.yield'}}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    // expected-note @below {{it ends here}}
    scf.condition(%c)
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected a function type}}
  scf.while : i32 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs at least one dimension}}
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{has 1 steps, but 0 lower and 1 upper}}
  "scf.parallel"(%i, %i) <{operandSegmentSizes = array<i32: 0, 1, 1, 0>}> ({
^body(%j: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @f(%i: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{needs positive steps}}
  scf.parallel (%j) = (%i) to (%i) step (%zero) {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs a body that takes ('index')}}
  "scf.parallel"(%i, %i, %i) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{body to end with 'scf.reduce'}}
  scf.parallel (%j) = (%i) to (%i) step (%i) {
    // expected-note @below {{it ends here}}
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{1 initial values and 0 reductions}}
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    // expected-error @below {{but its loop has the results}}
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    // expected-error @below {{needs a body that takes ('index', 'index')}}
    scf.reduce(%j : index) {
    ^combine(%a: index):
      scf.reduce.return %a : index
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    // expected-error @below {{to end with 'scf.reduce.return'}}
    scf.reduce(%j : index) {
    ^combine(%a: index, %b: index):
      // expected-note @below {{it ends here}}
      ub.unreachable
    }
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    scf.reduce(%j : index) {
    ^combine(%a: index, %b: index):
      // expected-error @below {{the type that is being reduced}}
      scf.reduce.return %x : f32
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{has 0 shared outputs, but 1 results}}
  %0 = "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64>, staticStep = array<i64>, staticUpperBound = array<i64>}> ({
    scf.forall.in_parallel {}
  }) : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a body that takes ('index')}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{has 1 dimensions, but 2 upper bounds}}
  scf.forall (%i) in (4, 8) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{has 1 dynamic bounds, but 0 operands}}
  scf.forall (%i) in (4, -9223372036854775808) {
  }
  return
}

// -----

func.func @f() {
  scf.forall (%i) in (4) {
    // expected-error @below {{may hold only parallel combining ops}}
    scf.forall.in_parallel {
      // expected-note @below {{it is here}}
      func.return
    }
  }
  return
}

// -----

// expected-note @below {{its destination is defined here}}
func.func @f(%t: tensor<4xf32>) {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {
      // expected-error @below {{may only write into a shared output}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
