//! Passes keep meaning: programs print the same before and after them, when MLIR lowers and runs them.
//!
//! This is a program of its own since it links the example dialect, which tests of all shipped ops must not see.

mod calls_and_slots;
mod interpreter;
mod own_dialect;
mod poly;
mod programs;
mod records;
mod tiling;

use std::io::Write;
use std::process::{Command, Stdio};

use odessa::tools::{Exit, Streams, run_opt};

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

const TO_LLVM: &[&str] = &[
    "--convert-elementwise-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops copy-before-write",
    "--convert-linalg-to-loops",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

/// `program` after Odessa's `passes`.
fn transform(program: &str, passes: &[&str]) -> String {
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let exit =
        run_opt(passes, Streams { input: &mut program.as_bytes(), output: &mut output, errors: &mut errors });
    assert_eq!(exit, Exit::Success, "{passes:?}: {}", String::from_utf8_lossy(&errors));
    String::from_utf8(output).unwrap()
}

/// The numbers that `@main` prints.
fn run(program: &str) -> Vec<i64> {
    let lowering = if program.contains("tensor<") { TO_LLVM } else { &TO_LLVM[3..] };
    let lowered = pipe("mlir-opt-22", lowering, program);
    let printed = pipe("mlir-runner-22", &["-e", "main", "--entry-point-result=void"], &lowered);
    let number =
        |line: &str| line.bytes().rfold(0, |number: i64, letter| number << 4 | i64::from(letter - b'a'));
    printed.lines().map(number).collect()
}

/// Both tools read all their input before they write, so the pipes can't block each other.
fn pipe(tool: &str, args: &[&str], input: &str) -> String {
    let mut command = Command::new(tool);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().unwrap_or_else(|cause| panic!("can't run {tool}, from mlir-22-tools: {cause}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success(),
        "{tool}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Keeps the program in a file, to look at after a failure.
#[track_caller]
fn assert_prints(program: &str, passes: &[&str], expected: &[i64], name: &str) {
    let path = format!("{}/{name}.mlir", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, program).unwrap();
    println!("running {path} after {passes:?}");
    let found = run(&transform(program, passes));
    let at = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
    assert_eq!(found.get(at), expected.get(at), "number {at} differs");
}

#[test]
#[ignore = "needs mlir-opt-22 and mlir-runner-22"]
fn with_mlir_a_switch_looks_at_all_64_bits() {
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
    assert_prints(&program, &["--convert-scf-to-cf"], &[2], "switch");
}
