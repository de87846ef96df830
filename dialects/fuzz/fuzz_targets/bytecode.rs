//! Reads any bytes as bytecode, with all dialects. What is accepted must print, and come back whole when it is written.

#![no_main]

use odessa::bytecode::WriteOptions;
use odessa::text::{ParseOptions, PrintOptions};
use odessa::{Context, Ir, Result};
use odessa_dialects as _;

/// The full text of the file, and its bytecode.
fn read(bytes: &[u8], expansion: usize) -> Result<(String, Vec<u8>)> {
    let mut ir = Ir::new(&Context::new());
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    options.limits.alias_expansion = expansion;
    let parsed = ir.read_bytecode("input", bytes, &options)?;
    let mut print = PrintOptions::default();
    print.assume_verified = true;
    parsed.module.to_text(&ir, &print);
    print.generic = true;
    print.debug_info = true;
    print.external_resources = parsed.external_resources.clone();
    let mut write = WriteOptions::default();
    write.external_resources = parsed.external_resources;
    Ok((parsed.module.to_text(&ir, &print), parsed.module.to_bytecode(&ir, &write).expect("what was read can be written")))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // A file may stand for 64 MiB by default, which is too slow to print on every run.
    let (text, written) = match read(input, 100_000) {
        Ok(outcome) => outcome,
        Err(error) => return assert!(error.to_string().contains(": error: "), "a refusal says where and why"),
    };
    let (again, _) = read(&written, 64 << 20).unwrap_or_else(|error| panic!("{error}\nin\n{text}"));
    // As in MLIR, each read may simplify an affine expression further.
    let without_affine = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.contains("affine_")).map(String::from).collect()
    };
    assert_eq!(without_affine(&again), without_affine(&text));
});
