// Ops that are refused.
// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{use of undeclared value '%x'}}
"t.op"(%x) : (i1) -> ()
// -----
// expected-error @+1 {{has 1 results, but 2 are named}}
%x, %y = "t.op"() : () -> i1
// -----
// expected-error @+1 {{at least one result}}
%x:0 = "t.op"() : () -> ()
// -----
%x = "t.op"() : () -> i1
// expected-error @+1 {{'%x' has no result #1}}
"t.op"(%x#1) : (i1) -> ()
// -----
// expected-error @+1 {{has 0 operands, but 1 types}}
"t.op"() : (i1) -> ()
// -----
// expected-error @+1 {{as a function type, found 'i1'}}
"t.op"() : i1
// -----
// expected-error @+1 {{undefined block '^nowhere'}}
"t.op"() ({ "t.op"()[^nowhere] : () -> () }) : () -> ()
// -----
// expected-error @+1 {{an op's name can't be empty}}
""() : () -> ()
// -----
// expected-error @+1 {{unknown dialect 't'}}
t.op
// -----
// expected-error @+1 {{did you mean 'builtin.module'?}}
modul {}
// -----
// expected-error @+1 {{needs a dialect prefix}}
module attributes {plain} {}
// -----
// expected-note @+1 {{first defined here}}
%x = "t.op"() : () -> i1
// expected-error @+1 {{redefinition of value '%x'}}
%x = "t.op"() : () -> i1
// -----
// expected-note @+1 {{defined here}}
%x = "t.op"() : () -> i1
// expected-error @+1 {{'%x' is used as 'i2', but has type 'i1'}}
"t.op"(%x) : (i2) -> ()
// -----
// expected-warning @+1 {{no inherent attribute 'sym_nam', so it is dropped; did you mean 'sym_name'?}}
"builtin.module"() <{sym_nam = "a"}> ({ ^bb0: }) : () -> ()
