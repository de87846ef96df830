// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func @branches(%c: i1, %a: i32, %x: f32) -> i32 {
  cf.assert %c, "it \"must\" hold" {t.note}
  cf.br ^head(%a, %x : i32, f32)
^head(%b: i32, %y: f32):
  cf.cond_br %c, ^body, ^exit(%b : i32)
^body:
  %0 = arith.addi %a, %b : i32
  cf.cond_br %c weights([90, 10]), ^head(%0, %y : i32, f32), ^latch {t.note}
^latch:
  cf.br ^body {t.note}
^exit(%r: i32):
  return %r : i32
}

// -----

func.func @switches(%flag: i32, %small: i8, %x: f32) {
  cf.switch %flag : i32, [
    default: ^one(%x : f32),
    42: ^two(%x, %flag : f32, i32),
    -1: ^none
  ] {t.note}
^one(%y: f32):
  cf.switch %small : i8, [default: ^none]
^two(%z: f32, %n: i32):
  cf.switch %small : i8, [default: ^none, 200: ^one(%z : f32)]
^none:
  return
}
