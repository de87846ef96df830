// RUN: opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

func.func @f(%a: f32) -> i32 {
  // expected-error @below {{must return ('i32')}}
  return %a : f32
}

// -----

func.func @f() {
  // expected-error @below {{which is not defined}}
  call @missing() : () -> ()
  return
}

// -----

// expected-note @below {{it is defined here}}
module @m {
}
func.func @f() {
  // expected-error @below {{which is not a 'func.func'}}
  call @m() : () -> ()
  return
}

// -----

// expected-note @below {{it is defined here}}
func.func @f() {
  // expected-error @below {{uses '@f' as '() -> i1'}}
  %0 = call @f() : () -> i1
  return
}

// -----

// expected-note @below {{it is defined here}}
func.func @f() {
  // expected-error @below {{uses '@f' as '(i8) -> ()'}}
  %0 = constant @f : (i8) -> ()
  return
}

// -----

func.func @f(%g: (i32) -> ()) {
  // expected-error @below {{'callee_operands' must have the types}}
  "func.call_indirect"(%g) : ((i32) -> ()) -> ()
  return
}

// -----

// expected-error @below {{can't be public}}
func.func @f()

// -----

// expected-error @below {{visibility must be}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "secret"}> ({}) : () -> ()

// -----

func.func @f() {
  // expected-error @below {{must be a symbol table}}
  func.func private @inner()
  return
}

// -----

// expected-error @below {{needs a dialect prefix}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{one element for each result}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "private", res_attrs = [{}]}> ({}) : () -> ()

// -----

// expected-error @below {{the arguments of its entry block}}
func.func @f(i32) {
^entry(%a: f32):
  return
}
