//! The polynomial example, against arithmetic in Rust.

#[path = "../../examples/poly/dialect.rs"]
mod dialect;
#[path = "../../examples/poly/lower.rs"]
mod lower;
#[path = "../../examples/poly/simplify.rs"]
mod simplify;

use std::array::from_fn;
use std::num::Wrapping;

use fastrand::Rng;

use super::{PRINT, Way, assert_prints, transform};

const TYPE: &str = "!poly.poly<4>";
type Polynomial = [Wrapping<i32>; 5];

fn product(a: Polynomial, b: Polynomial) -> Polynomial {
    from_fn(|power| (0..=power).map(|at| a[at] * b[power - at]).sum())
}

/// A program of random ops that prints the value of each at a point, and what it prints.
fn program(seed: u64) -> (String, Vec<i64>) {
    let mut rng = Rng::with_seed(seed);
    let x = Wrapping(rng.i32(2..9));
    let y = Wrapping(rng.i32(..));
    let mut known: Vec<Polynomial> = vec![[y, x, Wrapping(0), Wrapping(0), Wrapping(0)]];
    let mut text = format!(
        "{PRINT} func.func private @square(%p: {TYPE}) -> {TYPE} {{
          %0 = poly.mul %p, %p : {TYPE}
          return %0 : {TYPE}
        }}
        func.func @run(%x: i32, %y: i32) {{
          %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c3 = arith.constant 3 : index
          %fixed = arith.constant {x} : i32
          %p0 = poly.make(%y, %x) : {TYPE}\n"
    );
    let mut printed = Vec::new();
    for next in 1..60 {
        let i = rng.usize(next.max(3) - 3..next);
        let j = rng.usize(..next);
        let a = known[i];
        let b = known[j];
        let (op, value) = match rng.u8(..9) {
            0 | 1 => {
                let values: Vec<i32> =
                    (0..rng.usize(..=5)).map(|_| [0, 1, -1, 5, i32::MAX][rng.usize(..5)]).collect();
                let list: Vec<String> = values.iter().map(i32::to_string).collect();
                let value = from_fn(|power| Wrapping(values.get(power).copied().unwrap_or(0)));
                (format!("poly.constant <{}> : {TYPE}", list.join(", ")), value)
            }
            2 | 3 => (format!("poly.add %p{j}, %p{i} : {TYPE}"), from_fn(|power| a[power] + b[power])),
            4 => (format!("poly.mul %p{i}, %p{j} : {TYPE}"), product(a, b)),
            5 => (format!("poly.neg %p{i} : {TYPE}"), a.map(|each| -each)),
            6 => {
                let value =
                    from_fn(|power| a.get(power + 1).map_or(Wrapping(0), |c| c * Wrapping(power as i32 + 1)));
                (format!("poly.derivative %p{i} : {TYPE}"), value)
            }
            7 => (format!("func.call @square(%p{j}) : ({TYPE}) -> {TYPE}"), product(b, b)),
            _ => {
                let header = format!("scf.for %i = %c0 to %c3 step %c1 iter_args(%q = %p{i}) -> {TYPE}");
                let body = format!("%0 = poly.mul %q, %p{j} : {TYPE}\nscf.yield %0 : {TYPE}");
                (format!("{header} {{ {body} }}"), (0..3).fold(a, |so_far, _| product(so_far, b)))
            }
        };
        let point = if rng.bool() { "%x" } else { "%fixed" };
        text += &format!(
            "%p{next} = {op}
            %e{next} = poly.eval %p{next} at {point} : {TYPE}
            %w{next} = arith.extsi %e{next} : i32 to i64
            func.call @print(%w{next}) : (i64) -> ()\n"
        );
        printed.push(value.iter().rfold(Wrapping(0), |sum, each| sum * x + each).0.into());
        known.push(value);
    }
    text += &format!(
        "return }}
        func.func @main() {{
          %x = arith.constant {x} : i32  %y = arith.constant {y} : i32
          func.call @run(%x, %y) : (i32, i32) -> ()
          return
        }}"
    );
    (text, printed)
}

#[test]
fn the_example_file_folds_factors_and_lowers() {
    let example = include_str!("../../examples/poly.mlir");
    let simplified = transform(example, &["--canonicalize"]);
    assert!(
        simplified.contains("arith.constant 8 : i32") && simplified.contains("<2, 5, 1>"),
        "{simplified}"
    );
    assert_eq!(simplified.matches("poly.mul").count(), 1, "{simplified}");
    let lowered = transform(example, &["--lower-poly"]);
    assert!(!lowered.contains("!poly") && !lowered.contains("unrealized"), "{lowered}");
    assert!(lowered.contains("@combine(%arg0: vector<4xi32>, %arg1: i32)"), "{lowered}");
}

#[test]
fn polynomials_come_to_what_rust_computes() {
    for seed in 0..2 {
        let (program, expected) = program(seed);
        let name = format!("poly-{seed}");
        assert_prints(Way::Jit, &program, &["--lower-poly"], &expected, &name);
        assert_prints(
            Way::Jit,
            &program,
            &["--sccp", "--canonicalize", "--lower-poly=unroll-degree=4", "--cse"],
            &expected,
            &name,
        );
    }
}
