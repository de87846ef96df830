//! A small language, from its source text to running code, with errors that point at the source.
//!
//! `cargo run --example tiny -- dialects/examples/tiny/squares.tiny`

mod dialect;
mod lexer;
mod lower;
mod parser;

use std::process::ExitCode;

use odessa::passes::{Canonicalize, Pipeline};
use odessa::prelude::*;
use odessa::text::{PrintOptions, Source};
use odessa_dialects::llvm::jit::Jit;
use odessa_dialects::llvm::lower::ConvertToLlvm;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: tiny FILE");
        return ExitCode::FAILURE;
    };
    let cx = Context::new();
    let outcome = match Source::read(&cx, path) {
        Ok(source) => run(&cx, &source).map_err(|error| error.render(&cx, Some(&source))),
        Err(error) => Err(error.render(&cx, None)),
    };
    match outcome {
        Ok(text) => {
            print!("{text}");
            ExitCode::SUCCESS
        }
        Err(report) => {
            eprint!("{report}");
            ExitCode::FAILURE
        }
    }
}

/// The optimised IR of `source`, with the names that the program has, and then what its `main` gives.
fn run(cx: &Context, source: &Source) -> Result<String> {
    let mut ir = Ir::new(cx);
    let module = parser::parse(source, &mut ir)?;
    module.verify(&ir)?;
    Pipeline::new().pass(Canonicalize::default()).run(*module, &mut ir)?;
    let mut options = PrintOptions::default();
    options.keep_names = true;
    let text = module.to_text(&ir, &options);

    Pipeline::new().pass(ConvertToLlvm::default()).run(*module, &mut ir)?;
    let program = Jit::new().compile(*module, &ir)?;
    let main = program.function::<extern "C" fn() -> i64>("main")?;
    // SAFETY: the language can only compute. Endless recursion ends at the stack's guard page.
    #[allow(unsafe_code)]
    let result = unsafe { main.call() };
    Ok(format!("{}\nmain() = {result}\n", text.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compiled(text: &str) -> String {
        let cx = Context::new();
        let source = Source::new("test.tiny", text);
        run(&cx, &source).unwrap_or_else(|error| error.render(&cx, Some(&source)))
    }

    #[test]
    fn a_program_keeps_its_names_is_folded_and_runs() {
        let text = compiled(include_str!("squares.tiny"));
        for line in
            ["%squared = tiny.mul %x, %x", "%limit = tiny.number 20", "call @square(%limit)", "main() = 400"]
        {
            assert!(text.contains(line), "{line} is not in\n{text}");
        }
    }

    #[test]
    fn each_kind_of_error_points_at_the_source() {
        let cases = [
            ("def f(x) = x +", "1:15: error: expected an expression", "              ^"),
            ("def f(x) = x + why", "1:16: error: there is no variable 'why'", "               ^~~"),
            (
                "def f(x) = 1 + (x < 2)",
                "1:12: error: 'tiny.add' op operand 'rhs' must be i64",
                "           ^~~~~~~~~~~",
            ),
            ("def f(x) = g(x)", "1:12: error: 'func.call' op", "           ^~~~"),
        ];
        for (text, message, marks) in cases {
            let report = compiled(text);
            assert!(report.starts_with(&format!("test.tiny:{message}")), "{report}");
            assert_eq!(report.lines().nth(2), Some(marks), "{report}");
        }
    }
}
