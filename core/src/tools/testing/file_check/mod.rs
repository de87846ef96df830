//! Matches a text against the `CHECK` lines of a file, with the verdict of LLVM's FileCheck.
//!
//! `options` reads the command line, `directives` finds the checks in the file, `pattern` and `numeric` read what
//! each one asks for, and `matcher` places them in the input. The rules are FileCheck's even where they surprise, and
//! a test holds them against that program.

mod directives;
mod matcher;
mod numeric;
mod options;
mod pattern;
mod variables;

use super::fault::Fault;
use matcher::{Matcher, Mismatch};
use options::Options;
use variables::Variables;

/// How many lines of the input a failure shows.
const LINES_SHOWN: usize = 12;

/// Runs `FileCheck` with these arguments. A mismatch is a [`Fault::Invalid`], with its report.
pub(super) fn run(args: &[String], standard_input: &[u8]) -> Result<(), Fault> {
    let options = Options::parse(args)?;
    let check_file = canonicalize(&read(&options.check_file)?, &options);
    let check_file = String::from_utf8_lossy(&check_file);
    let mut variables = Variables::default();
    for definition in &options.definitions {
        variables
            .define_from_command_line(definition)
            .map_err(|fault| fault.at(format!("-D{definition}")))?;
    }
    let checks = directives::parse(&check_file, &options, &mut variables)?;

    let input = match &options.input_file {
        Some(path) => canonicalize(&read(path)?, &options),
        None => canonicalize(standard_input, &options),
    };
    if input.is_empty() && !options.allow_empty {
        return Err(Fault::invalid("FileCheck's input is empty; `--allow-empty` allows that"));
    }
    let mut matcher = Matcher { input: &input, options: &options, variables };
    matcher.match_all(&checks).map_err(|mismatch| Fault::Invalid(report(&mismatch, &options, &input)))
}

fn read(path: &str) -> Result<Vec<u8>, Fault> {
    std::fs::read(path).map_err(|cause| Fault::Invalid(format!("can't read '{path}': {cause}")))
}

/// Turns CRLF into LF, and each run of spaces and tabs into one space unless whitespace is strict.
fn canonicalize(text: &[u8], options: &Options) -> Vec<u8> {
    let mut canonical = Vec::with_capacity(text.len());
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'\r' if text.get(at + 1) == Some(&b'\n') => {}
            b' ' | b'\t' if !options.strict_whitespace => {
                if canonical.last() != Some(&b' ') {
                    canonical.push(b' ');
                }
            }
            _ => canonical.push(byte),
        }
    }
    canonical
}

fn report(mismatch: &Mismatch<'_>, options: &Options, input: &[u8]) -> String {
    let Mismatch { check, problem, position } = mismatch;
    let place = match check.line {
        Some(line) => format!("{}:{line}", options.check_file),
        None => "--implicit-check-not".into(),
    };
    let mut report = format!("{place}: {problem}\n  {}\nthe input there:", check.written);
    let lines_before = memchr::memchr_iter(b'\n', &input[..*position]).count();
    for (text, number) in String::from_utf8_lossy(input).lines().zip(1..).skip(lines_before).take(LINES_SHOWN)
    {
        report += &format!("\n{number:5} | {text}");
    }
    report
}
