//! Passes and back ends keep meaning: a program prints the same before and after each pass, and whichever way it is run.
//!
//! This is a program of its own since it links the example dialect, which tests of all shipped ops must not see.

// It enters the code that it compiles.
#![allow(unsafe_code)]

mod c_programs;
mod calls_and_slots;
mod edges;
mod interpreter;
mod jit;
mod memrefs;
mod own_dialect;
mod own_regions;
mod poly;
mod programs;
mod records;
mod tiling;
mod ways;

use odessa::tools::{Exit, Streams, run_opt};
use ways::Way;

/// Prints a number as a line of 16 letters, one for each hex digit. It needs no library but C's.
const PRINT: &str = "
func.func private @putchar(i32) -> i32
func.func private @print(%x: i64) {
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %end = arith.constant 64 : i64
  %mask = arith.constant 15 : i32
  %a = arith.constant 97 : i32
  scf.for %shift = %zero to %end step %four : i64 {
    %shifted = arith.shrui %x, %shift : i64
    %low = arith.trunci %shifted : i64 to i32
    %digit = arith.andi %low, %mask : i32
    %letter = arith.addi %digit, %a : i32
    %0 = func.call @putchar(%letter) : (i32) -> i32
  }
  %newline = arith.constant 10 : i32
  %1 = func.call @putchar(%newline) : (i32) -> i32
  return
}
";

/// How many seeds a test tries. `ODESSA_SEEDS=1000` tries more.
fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("ODESSA_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// `program` after Odessa's `passes`.
fn transform(program: &str, passes: &[&str]) -> String {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let exit =
        run_opt(passes, Streams { input: &mut program.as_bytes(), output: &mut output, errors: &mut errors });
    assert_eq!(exit, Exit::Success, "{passes:?}: {}", String::from_utf8_lossy(&errors));
    String::from_utf8(output).unwrap()
}

/// Keeps the program in a file, to look at after a failure.
#[track_caller]
fn assert_prints(way: Way, program: &str, passes: &[&str], expected: &[i64], name: &str) {
    let path = format!("{}/{name}.mlir", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, program).unwrap();
    let found = way.run(&transform(program, passes));
    let at = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
    assert_eq!(
        found.get(at),
        expected.get(at),
        "number {at} differs: {path} after {passes:?}, run by {way:?}"
    );
}

#[test]
fn a_switch_looks_at_all_64_bits() {
    let program = format!(
        "{PRINT} func.func @main() {{
          %flag = arith.constant 4294967297 : index
          %taken = scf.index_switch %flag -> i64
          case 1 {{ %0 = arith.constant 1 : i64  scf.yield %0 : i64 }}
          case 4294967297 {{ %0 = arith.constant 2 : i64  scf.yield %0 : i64 }}
          default {{ %0 = arith.constant 3 : i64  scf.yield %0 : i64 }}
          func.call @print(%taken) : (i64) -> ()
          return
        }}"
    );
    assert_prints(Way::Jit, &program, &["--convert-scf-to-cf"], &[2], "switch");
}
