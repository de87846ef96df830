//! A user's dialect beside the shipped ones, as a WebAssembly module: text in, text out.

use std::cell::RefCell;

use odessa::passes::Pipeline;
use odessa::prelude::*;
use odessa_dialects as _;

#[dialect(name = "user")]
pub struct User;

/// Nothing names these, so only their registration keeps them in the module.
mod ops {
    use odessa::prelude::*;

    #[type_def(dialect = super::User, name = "token")]
    pub struct TokenType;

    #[op(dialect = super::User, name = "seal", traits = [Pure], format = "$input attr-dict")]
    pub struct SealOp {
        input: Operand<I32>,
        token: OpResult<TokenType>,
    }
}

thread_local!(static TEXT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Makes room for `length` bytes of text, or with 0 keeps what is there, and tells where they are.
#[unsafe(no_mangle)]
pub extern "C" fn text(length: usize) -> *const u8 {
    TEXT.with_borrow_mut(|text| {
        if length > 0 {
            *text = vec![0; length];
        }
        text.as_ptr()
    })
}

/// Replaces the text by its optimised form or by an error, and gives the new length.
#[unsafe(no_mangle)]
pub extern "C" fn optimise() -> usize {
    let input = String::from_utf8(TEXT.take()).unwrap_or_default();
    let output = run(&input).unwrap_or_else(|error| error.to_string());
    let length = output.len();
    TEXT.set(output.into_bytes());
    length
}

pub fn run(input: &str) -> Result<String> {
    let mut ir = Ir::new(&Context::try_new()?);
    let module = ir.parse(input)?;
    let passes = "builtin.module(sccp,canonicalize,cse,convert-scf-to-cf,symbol-dce)";
    Pipeline::parse(&ir, passes)?.run(*module, &mut ir)?;
    let dialects = ir.dialects().iter().map(|def| format!("{} {}\n", def.name, def.ops().len()));
    Ok(dialects.collect::<String>() + &module.display(&ir).to_string())
}
