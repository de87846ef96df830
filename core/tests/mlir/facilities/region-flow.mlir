// RUN: opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// Compatible types, both kinds of branch at once, an endless loop and a dead end are all legal.
%p, %x = "x.values"() : () -> (i1, i8)
%r = flow.repeat %p (%x) {
^bb0(%wide: i64):
  flow.next %x : i8
} : (i8) -> i32
flow.repeat %p () {
  flow.jump_or_next ^spin
^spin:
  flow.jump ^spin
^dead:
  flow.trap
} : () -> ()

// -----
%p, %x = "x.values"() : () -> (i1, f32)
// expected-error @+1 {{forwards ('f32') from its operands to region #0, where ('i32') is expected}}
%r = flow.repeat %p (%x) {
^bb0(%y: i32):
  flow.next %x : f32
} : (f32) -> f32

// -----
%p, %x = "x.values"() : () -> (i1, f32)
// expected-error @+1 {{forwards () from 'flow.next' to region #0, where ('f32') is expected}}
%r = flow.repeat %p (%x) {
^bb0(%y: f32):
  // expected-note @+1 {{the values leave here}}
  flow.next
} : (f32) -> f32

// -----
%p = "x.values"() : () -> i1
// expected-error @+1 {{ends in 'flow.vague', which does not say where control goes}}
flow.repeat %p () {
  // expected-note @+1 {{it must be a RegionTerminator or a Branch}}
  flow.vague
} : () -> ()
