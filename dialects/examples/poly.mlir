// cargo run --example poly -- dialects/examples/poly.mlir --canonicalize
// cargo run --example poly -- dialects/examples/poly.mlir --lower-poly --convert-to-llvm --run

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

func.func @main() {
  %slope = call @slope() : () -> i32
  poly.print "the slope of (1 + x)^2 at 3 is", %slope
  %p = poly.constant <1, 1> : !poly.poly<3>
  %ten = arith.constant 10 : i32
  %value = call @combine(%p, %ten) : (!poly.poly<3>, i32) -> i32
  poly.print "(1 + x)(2 + 5x + x^2) at 10 is", %value
  return
}
