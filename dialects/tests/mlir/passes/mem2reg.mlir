// RUN: odessa-opt %s --mem2reg --allow-unregistered-dialect | FileCheck %s

// Only the block where a load needs the value gets an argument.
// CHECK-LABEL: func.func @loop
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = arith.addi %0, %0
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%1 : i32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.cond_br %arg0, ^bb3, ^bb4
// CHECK: ^bb4:
// CHECK-NEXT: return %1
func.func @loop(%c: i1, %x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.br ^loop
^loop:
  %old = memref.load %slot[] : memref<i32>
  %new = arith.addi %old, %old : i32
  memref.store %new, %slot[] : memref<i32>
  cf.cond_br %c, ^loop, ^after
^after:
  %r = memref.load %slot[] : memref<i32>
  cf.cond_br %c, ^more, ^end
^more:
  memref.store %x, %slot[] : memref<i32>
  cf.br ^end
^end:
  return %r : i32
}

// Each run of an `alloca` makes a new slot.
// CHECK-LABEL: func.func @unwritten
// CHECK: ^bb1:
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: "my.use"(%0)
func.func @unwritten(%x: i32) {
  cf.br ^loop
^loop:
  %slot = memref.alloca() : memref<i32>
  %old = memref.load %slot[] : memref<i32>
  "my.use"(%old) : (i32) -> ()
  memref.store %x, %slot[] : memref<i32>
  cf.br ^loop
}

// CHECK-LABEL: func.func @pointer_in_a_slot
// CHECK-NEXT: return %arg0
func.func @pointer_in_a_slot(%x: i32) -> i32 {
  %inner = memref.alloca() : memref<i32>
  %outer = memref.alloca() : memref<memref<i32>>
  memref.store %inner, %outer[] : memref<memref<i32>>
  %pointer = memref.load %outer[] : memref<memref<i32>>
  memref.store %x, %pointer[] : memref<i32>
  %r = memref.load %inner[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: func.func @pointer_through_a_join
// CHECK-NEXT: %alloca = memref.alloca() : memref<i32>
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%alloca : memref<i32>)
// CHECK: memref.store %arg2, %0[]
// CHECK-NEXT: memref.load %alloca[]
func.func @pointer_through_a_join(%c: i1, %other: memref<i32>, %x: i32) -> i32 {
  %inner = memref.alloca() : memref<i32>
  %outer = memref.alloca() : memref<memref<i32>>
  memref.store %inner, %outer[] : memref<memref<i32>>
  cf.cond_br %c, ^change, ^join
^change:
  memref.store %other, %outer[] : memref<memref<i32>>
  cf.br ^join
^join:
  %pointer = memref.load %outer[] : memref<memref<i32>>
  memref.store %x, %pointer[] : memref<i32>
  %r = memref.load %inner[] : memref<i32>
  return %r : i32
}

// A region may read a slot, but not write it.
// CHECK-LABEL: func.func @regions
// CHECK-NEXT: %alloca = memref.alloca()
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.store %arg1, %alloca[]
func.func @regions(%c: i1, %x: i32) {
  %read = memref.alloca() : memref<i32>
  %written = memref.alloca() : memref<i32>
  memref.store %x, %read[] : memref<i32>
  scf.if %c {
    %y = memref.load %read[] : memref<i32>
    memref.store %y, %written[] : memref<i32>
  }
  return
}

// CHECK-LABEL: func.func @obstacles
// CHECK-COUNT-3: memref.alloca
func.func @obstacles(%x: i32) -> i32 {
  %array = memref.alloca() : memref<2xi32>
  %escapes = memref.alloca() : memref<i32>
  %joined = memref.alloca() : memref<i32>
  "my.use"(%escapes) : (memref<i32>) -> ()
  "my.branch"()[^store, ^join] : () -> ()
^store:
  memref.store %x, %joined[] : memref<i32>
  cf.br ^join
^join:
  %r = memref.load %joined[] : memref<i32>
  return %r : i32
}
