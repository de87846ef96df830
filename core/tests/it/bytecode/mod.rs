//! Bytecode with the builtin dialect and with a user's.

mod crafted;
mod dialects;
mod round_trip;
mod tool;

use odessa::bytecode::WriteOptions;
use odessa::prelude::*;
use odessa::text::{ParseOptions, PrintOptions};

use crate::support::try_parse;

fn options() -> ParseOptions {
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    options
}

/// All that there is to say about `module`.
fn full_text(module: ModuleOp, ir: &Ir) -> String {
    let mut options = PrintOptions::default();
    options.generic = true;
    options.debug_info = true;
    module.to_text(ir, &options)
}

/// The bytecode of `text`, and its full text.
fn write(cx: &Context, text: &str) -> (Vec<u8>, String) {
    let mut ir = Ir::new(cx);
    let module = try_parse(&mut ir, text).unwrap().module;
    (module.to_bytecode(&ir, &WriteOptions::default()).unwrap(), full_text(module, &ir))
}

fn read(cx: &Context, bytes: &[u8]) -> Result<String> {
    let mut ir = Ir::new(cx);
    let module = ir.read_bytecode("test.mlirbc", bytes, &options())?.module;
    Ok(full_text(module, &ir))
}

#[track_caller]
fn assert_comes_back(text: &str) -> Vec<u8> {
    let (bytes, expected) = write(&Context::new(), text);
    assert_eq!(read(&Context::new(), &bytes).unwrap(), expected);
    bytes
}

fn holds(bytes: &[u8], part: &str) -> bool {
    bytes.windows(part.len()).any(|window| window == part.as_bytes())
}
