// RUN: odessa-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s --check-prefixes=CHECK,APART
// RUN: odessa-opt %s --canonicalize=region-simplify=aggressive --allow-unregistered-dialect | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: odessa-opt %s --canonicalize=region-simplify=disabled --allow-unregistered-dialect | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: func.func @dead_cycle
// CHECK-NEXT: cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = "my.next"(%0)
// CHECK-NEXT: cf.switch %1 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb1(%1 : i32)
// KEPT-LABEL: func.func @dead_cycle
// KEPT: ^bb1(%0: i32, %1: i32):
func.func @dead_cycle(%x: i32, %c: i1) {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%dead: i32, %live: i32):
  %more = scf.if %c -> i32 {
    %square = arith.muli %dead, %dead : i32
    scf.yield %square : i32
  } else {
    scf.yield %dead : i32
  }
  %next = "my.next"(%live) : (i32) -> i32
  cf.switch %next : i32, [default: ^end(%more : i32), 1: ^loop(%more, %next : i32, i32)]
^end(%unused: i32):
  return
}

// CHECK-LABEL: func.func @unknown_branch
// CHECK: ^bb1(%0: i32):
func.func @unknown_branch(%x: i32) {
  "my.branch"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}

// Equal tails merge from the end, and what differs becomes an argument.
// CHECK-LABEL: func.func @tails
// APART-COUNT-2: "my.first"
// MERGED-NEXT: cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb1(%arg2 : i32)
// MERGED-NEXT: ^bb1(%0: i32):
// MERGED-NEXT: "my.first"()
// MERGED-NEXT: "my.second"(%0, %arg0)
// MERGED-NEXT: return
// MERGED-NEXT: }
func.func @tails(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^left, ^right
^left:
  "my.first"() : () -> ()
  cf.br ^left_tail
^right:
  "my.first"() : () -> ()
  cf.br ^right_tail
^left_tail:
  "my.second"(%a, %c) : (i32, i1) -> ()
  return
^right_tail:
  "my.second"(%b, %c) : (i32, i1) -> ()
  return
}

// CHECK-LABEL: func.func @redundant
// APART: "my.use"(%0)
// MERGED: "my.use"(%arg1)
func.func @redundant(%c: i1, %x: i32) {
  cf.br ^loop(%x : i32)
^loop(%same: i32):
  "my.use"(%same) : (i32) -> ()
  cf.cond_br %c, ^loop(%same : i32), ^end
^end:
  return
}

// CHECK-LABEL: module @graph {
// CHECK-NEXT: }
module @graph {
  %a = arith.muli %b, %b : i32
  %b = arith.muli %a, %a : i32
}

// Blocks that only branch on are passed by, unless they go in a circle.
// CHECK-LABEL: func.func @forwarding
// CHECK-NEXT: cf.switch %arg0 : i32, [
// APART-NEXT: default: ^bb1(%arg0, %arg1 : i32, i32),
// APART-NEXT: 1: ^bb1(%arg1, %arg0 : i32, i32),
// MERGED-NEXT: default: ^bb1(%arg1, %arg0 : i32, i32),
// MERGED-NEXT: 1: ^bb1(%arg0, %arg1 : i32, i32),
// CHECK-NEXT: 2: ^bb2
// APART: "my.use"(%0, %1)
// MERGED: "my.use"(%1, %0)
// CHECK: ^bb2:
// CHECK-NEXT: cf.br ^bb2
func.func @forwarding(%x: i32, %y: i32) {
  cf.switch %x : i32, [default: ^first(%x : i32), 1: ^swap(%x, %y : i32, i32), 2: ^circle]
^first(%z: i32):
  cf.br ^swap(%y, %z : i32, i32)
^swap(%a: i32, %b: i32):
  cf.br ^end(%b, %a : i32, i32)
^end(%c: i32, %d: i32):
  "my.use"(%c, %d) : (i32, i32) -> ()
  return
^circle:
  cf.br ^circle
}
