// RUN: opt %s --split-input-file --allow-unregistered-dialect

module @outer attributes {t.version = 2} {
  module {
  }
  module @inner attributes {sym_visibility = "private"} {
    %0 = "t.use"(%1) : (i32) -> i32
    %1 = "t.define"() : () -> i32
  }
}

// -----

func.func @casts(%a: i64, %b: f32) {
  %0 = builtin.unrealized_conversion_cast to i1
  %1 = builtin.unrealized_conversion_cast %a : i64 to index {t.note}
  %2:2 = builtin.unrealized_conversion_cast %a, %b : i64, f32 to !t.pair, tuple<>
  return
}
