//! Finds the program that a command names, and runs it.

use super::{Fault, utilities};
use crate::tools::opt::unknown_option;
use crate::tools::testing::file_check;
use crate::tools::{Exit, Streams, run_opt};

#[derive(Default)]
pub(super) struct Outcome {
    pub is_success: bool,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// `errors_are_read` tells whether the test takes the command's errors into a pipe or a file.
pub(super) fn run(words: &[String], input: &[u8], errors_are_read: bool) -> Result<Outcome, Fault> {
    let negations = words.iter().take_while(|&word| word == "not").count();
    let Some((program, args)) = words[negations..].split_first() else {
        return Err(Fault::invalid("expected a command after `not`"));
    };
    let mut outcome = if program.ends_with("opt") {
        opt(args, input, errors_are_read)?
    } else if program.eq_ignore_ascii_case("FileCheck") {
        finished(program, file_check::run(args, input).map(|()| Vec::new()))?
    } else {
        finished(program, utilities::run(program, args, input))?
    };
    if negations % 2 == 1 {
        outcome.is_success = !outcome.is_success;
        if !outcome.is_success && !errors_are_read {
            outcome.errors = format!("'{program}' succeeded, and `not` expects it to fail").into();
        }
    }
    Ok(outcome)
}

fn opt(args: &[String], mut input: &[u8], errors_are_read: bool) -> Result<Outcome, Fault> {
    // `mlir-opt` may well know the option, so `not` must not pass on it, unless the test is about that very message.
    if !errors_are_read && let Some(problem) = unknown_option(args) {
        return Err(Fault::Unimplemented(format!("error: {problem}")));
    }
    let mut outcome = Outcome::default();
    let streams = Streams { input: &mut input, output: &mut outcome.output, errors: &mut outcome.errors };
    outcome.is_success = run_opt(args, streams) == Exit::Success;
    Ok(outcome)
}

/// The outcome of a program that gives its output or else a fault.
fn finished(program: &str, result: Result<Vec<u8>, Fault>) -> Result<Outcome, Fault> {
    match result {
        Ok(output) => Ok(Outcome { is_success: true, output, errors: Vec::new() }),
        Err(Fault::Invalid(problem)) => {
            Ok(Outcome { errors: format!("{program}: {problem}\n").into(), ..Outcome::default() })
        }
        Err(unimplemented) => Err(unimplemented),
    }
}
