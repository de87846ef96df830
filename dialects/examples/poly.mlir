// cargo run --example poly -- dialects/examples/poly.mlir --canonicalize
// cargo run --example poly -- dialects/examples/poly.mlir --canonicalize --lower-poly --canonicalize

// The slope of (1 + x)² at 3, which folds to 8.
func.func @slope() -> i32 {
  %p = poly.constant <1, 1> : !poly.poly<3>
  %square = poly.mul %p, %p : !poly.poly<3>
  %derivative = poly.derivative %square : !poly.poly<3>
  %three = arith.constant 3 : i32
  %slope = poly.eval %derivative at %three : !poly.poly<3>
  return %slope : i32
}

// p·(2 + x²) + p·5x at a point, which takes one product once it is factored.
func.func @combine(%p: !poly.poly<3>, %x: i32) -> i32 {
  %a = poly.constant <2, 0, 1> : !poly.poly<3>
  %b = poly.constant <0, 5> : !poly.poly<3>
  %pa = poly.mul %a, %p : !poly.poly<3>
  %pb = poly.mul %p, %b : !poly.poly<3>
  %sum = poly.add %pa, %pb : !poly.poly<3>
  %value = poly.eval %sum at %x : !poly.poly<3>
  return %value : i32
}
