// RUN: opt %s --split-input-file --allow-unregistered-dialect

func.func private @declared(i32, tensor<*xf32> {t.a = 1}) -> (f32 {t.r}, i1)
func.func nested @"needs quotes"() -> (() -> i32) attributes {no_inline, other = "x"}
func.func public @defined(%a: i32 {t.a}, %b: memref<?xf32>) -> (i32 {t.r = [1]}) {
  func.return {t.note} %a : i32
}

// -----

func.func private @callee(i32, f32) -> (i32, f32)
func.func @calls(%a: i32, %x: f32) -> (i32, f32) {
  %0:2 = call @callee(%a, %x) : (i32, f32) -> (i32, f32)
  %1, %2 = func.call @calls(%a, %x) {no_inline, arg_attrs = [{t.a}, {}], res_attrs = [{}, {}]} : (i32, f32) -> (i32, f32)
  return %0#0, %2 : i32, f32
}

// -----

func.func private @nothing()
func.func @indirect(%g: (i32) -> (f32, i1), %a: i32) {
  %f = constant @nothing : () -> ()
  call_indirect %f() : () -> ()
  %0:2 = func.call_indirect %g(%a) {t.note} : (i32) -> (f32, i1)
  "t.region"() ({
    %h = func.constant {t.note} @nothing : () -> ()
    "t.end"() : () -> ()
  }, {
  }) : () -> ()
  return
}

// -----

module @scoped {
  func.func @unnamed_arguments(i32) -> i32 {
  ^entry(%a: i32):
    %0 = call @unnamed_arguments(%a) : (i32) -> i32
    return %0 : i32
  ^unreachable:
    return %a : i32
  }
}
