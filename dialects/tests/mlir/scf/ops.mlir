// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @if(%c: i1, %a: i32, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
    "t.work"() : () -> ()
  } else {
    scf.yield
  } {t.note}
  %0:2 = scf.if %c -> (i32, f32) {
    scf.yield %a, %x : i32, f32
  } else {
    %1 = scf.if %c -> i32 {
      scf.yield {t.note} %a : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %1, %x : i32, f32
  }
  return
}

// -----

func.func @for(%i: index, %n: i32, %x: f32, %t: tensor<?xf32>) {
  scf.for %j = %i to %i step %i {
    scf.for %k = %j to %i step %i {
      "t.work"(%k) : (index) -> ()
    } {t.note}
  }
  scf.for unsigned %j = %n to %n step %n : i32 {
    scf.yield
  }
  %0:2 = scf.for %j = %i to %i step %i iter_args(%y = %x, %u = %t) -> (f32, tensor<?xf32>) {
    %1 = arith.addf %y, %x : f32
    scf.yield %1, %u : f32, tensor<?xf32>
  }
  %2 = scf.for %j = %n to %n step %n iter_args(%m = %n) -> i32 : i32 {
    scf.yield %j : i32
  }
  return
}

// -----

func.func @while(%c: i1, %a: i32, %x: f32) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  } attributes {t.note}
  %0:2 = scf.while (%b = %a) : (i32) -> (f32, i32) {
    %1 = arith.cmpi slt, %a, %b : i32
    scf.condition(%1) {t.note} %x, %b : f32, i32
  } do {
  ^bb0(%y: f32, %d: i32):
    scf.yield %d : i32
  }
  return
}

// -----

func.func @execute_region(%c: i1, %a: i32) {
  scf.execute_region no_inline {
    scf.yield
  } {t.note}
  %0 = scf.execute_region -> i32 {
    cf.cond_br %c, ^early, ^late(%a : i32)
  ^early:
    scf.yield %a : i32
  ^late(%b: i32):
    scf.yield %b : i32
  }
  %1:2 = scf.execute_region -> (i32, i1) {
    scf.yield %a, %c : i32, i1
  }
  return
}

// -----

func.func @index_switch(%i: index, %a: i32, %x: f32) {
  scf.index_switch %i
  default {
  }
  scf.index_switch %i {t.note}
  case -3 {
    scf.yield
  }
  default {
    scf.yield
  }
  %0:2 = scf.index_switch %i -> i32, f32
  case 2 {
    scf.yield %a, %x : i32, f32
  }
  case 5 {
    %1 = arith.constant 5 : i32
    scf.yield %1, %x : i32, f32
  }
  default {
    scf.yield %a, %x : i32, f32
  }
  return
}

// -----

func.func @parallel(%i: index, %a: i32, %x: f32) {
  %one = arith.constant 1 : index
  scf.parallel (%j, %k) = (%i, %i) to (%i, %i) step (%one, %i) {
    "t.work"(%j, %k) : (index, index) -> ()
    scf.reduce
  } {t.note}
  scf.parallel (%j) = (%i) to (%i) step (%i) {
  }
  %0:2 = scf.parallel (%j) = (%i) to (%i) step (%one) init (%x, %a) -> (f32, i32) {
    scf.reduce(%x, %a : f32, i32) {
    ^bb0(%l: f32, %r: f32):
      %1 = arith.addf %l, %r : f32
      scf.reduce.return %1 : f32
    }, {
    ^bb0(%l: i32, %r: i32):
      scf.reduce.return %l {t.note} : i32
    }
  }
  return
}

// -----

func.func @forall(%n: index, %t: tensor<8x?xf32>, %u: tensor<4xi8>, %row: tensor<?xf32>) {
  %zero = arith.constant 0 : index
  scf.forall (%i, %j) in (4, %n) {
    "t.work"(%i, %j) : (index, index) -> ()
  } {t.note}
  scf.forall (%i, %j) = (1, %n) to (%n, 10) step (2, %n) {
    scf.forall.in_parallel {
    }
  } {mapping = []}
  scf.forall (%i) = (%zero) to (8) step (1) {
  }
  %0:2 = scf.forall (%i) in (8) shared_outs(%o = %t, %p = %u) -> (tensor<8x?xf32>, tensor<4xi8>) {
    %1 = tensor.extract_slice %p[%i] [2] [1] : tensor<4xi8> to tensor<2xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %o[%i, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<8x?xf32>
      tensor.parallel_insert_slice %1 into %p[0] [2] [2] {t.note} : tensor<2xi8> into tensor<4xi8>
    } {t.note}
  }
  return
}
