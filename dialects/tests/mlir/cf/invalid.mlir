// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%c: i1) {
  // expected-error @below {{only zeros as weights}}
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{needs a weight for each}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f() {
  // expected-error @below {{passes 0 values to successor #0}}
  cf.br ^next
^next(%a: i32):
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{passes 'f32' to argument #0}}
  cf.br ^next(%x : f32)
^next(%a: i32):
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{needs an integer as its flag}}
  cf.switch %a : f32, [default: ^next]
^next:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected ':'}}
  cf.switch %a : i32, [default: ^next()]
^next:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{but cases of type 'i8'}}
  "cf.switch"(%a)[^next, ^next] <{case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{has 2 case values, but 1 blocks}}
  "cf.switch"(%a)[^next, ^next] <{case_values = dense<1> : vector<2xi32>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{but 0 lists of operands}}
  "cf.switch"(%a)[^next, ^next] <{case_values = dense<1> : vector<1xi32>, case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
