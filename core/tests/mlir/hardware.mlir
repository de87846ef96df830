// RUN: opt %s --split-input-file --verify-diagnostics | opt --split-input-file --mlir-print-op-generic | opt --split-input-file | FileCheck %s

// CHECK-LABEL: chip.module @latch(%bus: !chip.struct<valid: i1, data: i8>, %next_state "next state": i8) -> (q: i8) {
// CHECK-NEXT: %0 = get %bus["data"] : <valid: i1, data: i8>
// CHECK-NEXT: output %0 : i8
chip.module @latch(%bus: !chip.struct<valid: i1, data: i8>, %n "next state": i8) -> (q: i8) {
  %data = get %bus["data"] : <valid: i1, data: i8>
  output %data : i8
}

// A graph region may have a cycle.
// CHECK-LABEL: chip.module @top(%bus: !chip.struct<valid: i1, data: i8>) -> () {
// CHECK-NEXT: %0 = instance @latch(%bus, %1)
// CHECK-NEXT: %1 = instance @latch(%bus, %0)
// CHECK-NEXT: }
chip.module @top(%bus: !chip.struct<valid: i1, data: i8>) -> () {
  %a = instance @latch(%bus, %b) : (!chip.struct<valid: i1, data: i8>, i8) -> i8
  %b = instance @latch(%bus, %a) : (!chip.struct<valid: i1, data: i8>, i8) -> i8
}

// CHECK-LABEL: chip.module @nothing() -> () {
chip.module @nothing() -> () {}

// -----
chip.module @m(%s: !chip.struct<a: i1>) -> () {
  // expected-error @+1 {{finds no member 'b' in '!chip.struct<a: i1>'}}
  %0 = get %s["b"] : <a: i1>
}

// -----
// expected-error @+1 {{'a' is there twice}}
chip.module @m(%s: !chip.struct<a: i1, a: i2>) -> () {}

// -----
// expected-error @+1 {{drives (), but the outputs are ('i1')}}
chip.module @m() -> (q: i1) {}

// -----
chip.module @m(%x: i1) -> () {
  // expected-error @+1 {{does not fit the ports of '@m'}}
  instance @m() : () -> ()
}
