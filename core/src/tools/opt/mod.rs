//! The opt tool: reads MLIR text or bytecode, verifies it, runs passes and writes it.
//!
//! `args` turns the command line into options, by the table in `flags`, and `driver` carries them out.

mod args;
mod driver;
mod dumps;
mod expectations;
mod flags;
mod help;
mod output;
mod round_trip;
mod statistics;
mod timing;
mod translation;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use args::Options;
use driver::{Driver, Stop};

/// How a run of the tool ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// Status 0.
    Success = 0,
    /// Status 1: the input is invalid, a pass fails, or a file can't be read or written. From [`run_opt`], also any
    /// status other than 0 that a translation gives.
    Failure = 1,
    /// Status 2: the command line is wrong.
    Usage = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

/// What [`run_opt`] has in place of the standard streams.
pub struct Streams<'a> {
    /// Read if the arguments name no input file.
    pub input: &'a mut dyn Read,
    /// Gets the IR, if the arguments name no output file.
    pub output: &'a mut (dyn Write + Send),
    /// Gets the diagnostics.
    pub errors: &'a mut dyn Write,
}

crate::support::debug::opaque_debug!(Streams<'_>);

/// The `main` of an opt tool for every dialect that is linked into the program.
pub fn opt_main() -> ExitCode {
    let mut args = std::env::args_os();
    let path = args.next().unwrap_or_default();
    let program = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
    let streams = Streams { input: &mut io::stdin(), output: &mut io::stdout(), errors: &mut io::stderr() };
    ExitCode::from(run(&program, args, streams).status())
}

/// Runs the tool inside this process, on the arguments that follow the program's name.
///
/// ```
/// use odessa::tools::{Exit, Streams, run_opt};
///
/// let (mut output, mut errors) = (Vec::new(), Vec::new());
/// let streams = Streams { input: &mut "module {}".as_bytes(), output: &mut output, errors: &mut errors };
/// assert_eq!(run_opt(["--mlir-print-op-generic"], streams), Exit::Success);
/// assert!(output.starts_with(b"\"builtin.module\"()"));
/// ```
pub fn run_opt(args: impl IntoIterator<Item: Into<OsString>>, streams: Streams<'_>) -> Exit {
    match run("opt", args.into_iter().map(Into::into), streams) {
        Ending::Own(exit) => exit,
        Ending::OfTranslation(_) => Exit::Failure,
    }
}

/// Whose status the tool ends with.
enum Ending {
    Own(Exit),
    /// It is not 0.
    OfTranslation(u8),
}

impl Ending {
    fn status(self) -> u8 {
        match self {
            Ending::Own(exit) => exit as u8,
            Ending::OfTranslation(status) => status,
        }
    }
}

/// The complaint about the first of `args` that is neither an option nor a pass, if there is one.
#[cfg(feature = "testing")]
pub(super) fn unknown_option(args: &[String]) -> Option<String> {
    match Options::parse(args.iter().map(OsString::from)) {
        Err(args::UsageError::UnknownOption(problem)) => Some(problem),
        _ => None,
    }
}

fn run(program: &str, args: impl Iterator<Item = OsString>, streams: Streams<'_>) -> Ending {
    let Streams { input, output, errors } = streams;
    let options = match Options::parse(args) {
        Ok(options) => options,
        Err(problem) => return usage_error(program, &format!("error: {problem}"), errors),
    };
    let mut driver = Driver::new(&options, errors);
    match driver.run(program, input, output) {
        Ok(()) => {}
        Err(Stop::Usage(problem)) => return usage_error(program, &problem.to_string(), errors),
        Err(Stop::Problem(problem)) => driver.fail(&format!("{problem}\n")),
        Err(Stop::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => {}
        Err(Stop::Output(cause)) => {
            let target = match &options.output {
                Some(path) => format!("'{}'", path.display()),
                None => "the output".into(),
            };
            driver.fail(&format!("error: can't write {target}: {cause}\n"));
        }
    }
    if driver.has_failed() {
        return Ending::Own(Exit::Failure);
    }
    driver.translation_status.map_or(Ending::Own(Exit::Success), Ending::OfTranslation)
}

fn usage_error(program: &str, problem: &str, errors: &mut dyn Write) -> Ending {
    // If even the errors can't be written, the status is all that is left to tell.
    let _ = writeln!(errors, "{problem}\n`{program} --help` lists the options.");
    Ending::Own(Exit::Usage)
}
