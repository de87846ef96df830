// RUN: odessa-opt %s --split-input-file --inline --allow-unregistered-dialect | FileCheck %s
// RUN: odessa-opt %s --split-input-file --inline=threshold=0 --allow-unregistered-dialect | FileCheck %s --check-prefix=ONCE
// RUN: odessa-opt %s --split-input-file --inline --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=LOC

// Small callees are copied and then go. Whatever the threshold, one with a single use moves.
// CHECK-NOT: @twice
// CHECK-LABEL: func.func @chain
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0
// CHECK-NEXT: %1 = arith.addi %0, %0
// CHECK-NEXT: return %1
// ONCE: func.func private @twice
// ONCE-NOT: @four_times
// ONCE: func.func @chain
// ONCE-NEXT: call @twice
// ONCE-NEXT: call @twice
// LOC: arith.addi %arg0, %arg0 : i32 loc(callsite("add" at callsite("first" at "outer")))
func.func private @twice(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32 loc("add")
  return %r : i32
}
func.func private @four_times(%x: i32) -> i32 {
  %a = call @twice(%x) : (i32) -> i32 loc("first")
  %b = call @twice(%a) : (i32) -> i32
  return %b : i32
}
func.func @chain(%x: i32) -> i32 {
  %r = call @four_times(%x) : (i32) -> i32 loc("outer")
  return %r : i32
}

// -----

// Several blocks fit in a function, but not in a region of one block.
// CHECK: func.func private @pick
// CHECK-LABEL: func.func @blocks
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK: cf.br ^bb3(%arg1 : i32)
// CHECK: cf.br ^bb3(%arg2 : i32)
// CHECK: ^bb3(%0: i32):
// CHECK-NEXT: scf.if
// CHECK-NEXT: call @pick(%arg0, %0, %0)
// CHECK-NEXT: cf.assert %arg0
func.func private @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : i32
^second:
  return %b : i32
}
func.func private @check(%c: i1) {
  cf.assert %c, "false"
  return
}
func.func @blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  %r = call @pick(%c, %a, %b) : (i1, i32, i32) -> i32
  scf.if %c {
    %s = func.call @pick(%c, %r, %r) : (i1, i32, i32) -> i32
    func.call @check(%c) : (i1) -> ()
  }
  return %r : i32
}

// -----

// CHECK: func.func @public
// CHECK: func.func private @taken
// CHECK-LABEL: func.func @refusals
// CHECK-NEXT: call @marked()
// CHECK-NEXT: call @public() {no_inline}
// CHECK-NEXT: call @declared()
// CHECK-NEXT: call @unknown()
// CHECK-NEXT: call @recursive()
// CHECK-NEXT: return {my.link = [@taken]}
func.func private @marked() attributes {no_inline} { return }
func.func @public() { return }
func.func private @taken() { return }
func.func private @declared()
func.func private @unknown() {
  "my.op"() : () -> ()
  return
}
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func @refusals() {
  call @marked() : () -> ()
  call @public() {no_inline} : () -> ()
  call @public() : () -> ()
  call @taken() : () -> ()
  call @declared() : () -> ()
  call @unknown() : () -> ()
  call @recursive() : () -> ()
  return {my.link = [@taken]}
}

// -----

// A fixed buffer leaves the loop. No other may enter one, nor be shared by threads.
// CHECK-LABEL: func.func @stack
// CHECK-NEXT: %alloca = memref.alloca() : memref<64xi8>
// CHECK-NEXT: scf.for
// CHECK-NEXT: call @use(%alloca)
// CHECK-NEXT: call @dynamic
// CHECK: scf.forall
// CHECK-NEXT: call @fixed
// CHECK: memref.alloca(%arg0)
func.func private @use(memref<64xi8>)
func.func private @fixed() {
  %buffer = memref.alloca() : memref<64xi8>
  call @use(%buffer) : (memref<64xi8>) -> ()
  return
}
func.func private @dynamic(%n: index) {
  %buffer = memref.alloca(%n) : memref<?xi8>
  return
}
func.func @stack(%n: index) {
  scf.for %i = %n to %n step %n {
    func.call @fixed() : () -> ()
    func.call @dynamic(%i) : (index) -> ()
  }
  scf.forall (%i) in (%n) {
    func.call @fixed() : () -> ()
  }
  call @dynamic(%n) : (index) -> ()
  return
}
