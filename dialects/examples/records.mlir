// cargo run --example records -- dialects/examples/records.mlir --inline --flatten-records --canonicalize

!pair = !rec.record<[i64, i64]>
!unit = !rec.record<[]>
!state = !rec.record<[!unit, !pair]>

func.func private @step(%pair: !pair) -> !pair {
  %a = rec.get %pair[0] : !pair -> i64
  %b = rec.get %pair[1] : !pair -> i64
  %sum = arith.addi %a, %b : i64
  %next = rec.make(%b, %sum) : (i64, i64) -> !pair
  return %next : !pair
}

func.func @advance(%state: !state {my.note}, %steps: i64) -> !pair attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %start = rec.get %state[1] : !state -> !pair
  %end = scf.for %i = %zero to %steps step %one iter_args(%pair = %start) -> !pair : i64 {
    %next = func.call @step(%pair) : (!pair) -> !pair
    scf.yield %next : !pair
  }
  return %end : !pair
}

func.func @fibonacci(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %nothing = rec.make() : () -> !unit
  %start = rec.make(%zero, %one) : (i64, i64) -> !pair
  cf.switch %n : i64, [default: ^compute(%nothing, %start : !unit, !pair), 0: ^done(%start : !pair)]
^compute(%unit: !unit, %first: !pair):
  %state = rec.make(%unit, %first) : (!unit, !pair) -> !state
  %end = call @advance(%state, %n) : (!state, i64) -> !pair
  cf.br ^done(%end : !pair)
^done(%pair: !pair):
  %result = rec.get %pair[0] : !pair -> i64
  return %result : i64
}
