// RUN: opt %s --split-input-file --verify-diagnostics --run

// What can't be compiled is an error at its op, and nothing runs.

// expected-error @below {{Cranelift has no way to define a variadic function}}
llvm.func @variadic(%x: i32, ...) {
  llvm.return
}

// -----

llvm.func @long_double(%p: !llvm.ptr) {
  // expected-error @below {{Cranelift has no values of the type 'f80'}}
  %0 = llvm.load %p : !llvm.ptr -> f80
  llvm.return
}

// -----

llvm.func @assembly() {
  // expected-error @below {{Cranelift has no inline assembly}}
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  llvm.return
}

// -----

llvm.func @unknown(%x: i32) {
  // expected-error @below {{Cranelift has no intrinsic 'llvm.x86.bmi.pext.32'}}
  %0 = llvm.call_intrinsic "llvm.x86.bmi.pext.32"(%x, %x) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @mistyped(%x: i32) {
  // expected-error @below {{its operands give no result of the type 'f32'}}
  %0 = "llvm.intr.abs"(%x) <{is_int_min_poison = false}> : (i32) -> f32
  llvm.return
}

// -----

llvm.func @huge(%p: !llvm.ptr) {
  // expected-error @below {{has over 4096 parts}}
  %0 = llvm.load %p : !llvm.ptr -> !llvm.array<100 x array<100 x i8>>
  llvm.return
}

// -----

llvm.func @not_lowered() {
  // expected-error @below {{run '--convert-to-llvm' first}}
  %0 = arith.constant 1 : i32
  llvm.return
}

// -----

// expected-note @below {{it is declared here}}
llvm.mlir.global external @nowhere() : i32
// expected-error @below {{needs the symbol 'nowhere', which was not found}}
llvm.mlir.global internal @pointer() : !llvm.ptr {
  %0 = llvm.mlir.addressof @nowhere : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}

// -----

// expected-error @below {{the program defines no function 'main'}}
module {}

// -----

// expected-error @below {{'main' must take nothing or C's arguments}}
module {
  llvm.func @main(%x: f32) {
    llvm.return
  }
}
