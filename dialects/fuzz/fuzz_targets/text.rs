//! Gives any bytes to the opt tool with all dialects. What it accepts must survive printing in both syntaxes,
//! and still be valid after canonicalization.

#![no_main]

use odessa::tools::{Exit, Streams, run_opt};
use odessa_dialects as _;

const GENERIC: &str = "--mlir-print-op-generic";

/// The output, or the errors.
fn opt(flags: &[&str], mut input: &[u8]) -> Result<String, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    // Aliases may stand for 64 MiB by default, which is too slow to print on every run.
    let always = ["--allow-unregistered-dialect", "--limit", "alias_expansion=100000"];
    let streams = Streams { input: &mut input, output: &mut output, errors: &mut errors };
    let text = |bytes| String::from_utf8(bytes).expect("the tool writes UTF-8");
    match run_opt(always.iter().chain(flags), streams) {
        Exit::Success => Ok(text(output)),
        Exit::Failure => Err(text(errors)),
        Exit::Usage => panic!("{}", text(errors)),
    }
}

#[track_caller]
fn accepted(flags: &[&str], input: &str) -> String {
    opt(flags, input.as_bytes()).unwrap_or_else(|errors| panic!("{errors}\nin\n{input}"))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let custom = match opt(&[], input) {
        Ok(custom) => custom,
        Err(errors) => return assert!(errors.contains("error: "), "a refusal says why"),
    };
    let generic = opt(&[GENERIC], input).expect("the syntax of the output does not change the verdict");
    assert_eq!(accepted(&[], &custom), custom);
    assert_eq!(accepted(&[], &generic), custom);
    assert_eq!(accepted(&[GENERIC], &generic), generic);
    accepted(&[], &opt(&["--mlir-print-debuginfo"], input).expect("nor do locations"));
    accepted(&[], &accepted(&["--canonicalize"], &generic));
});
