//! The opt tool: reads MLIR text, verifies it, runs passes and prints it.

mod args;
mod expectations;
mod output;
mod timing;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use super::{dialect_docs, dialect_irdl, op_graph, prepare_for_irdl};
use crate::error;
use crate::ir::{Context, Diagnostic, DialectDef, Ir, Op, Result};
use crate::passes::Pipeline;
use crate::text::{Parsed, PrintOptions, Source};
use args::Options;
use output::OutputFile;
use timing::Timing;

type Output<'a> = dyn Write + Send + 'a;

const SPLIT_MARKER: &str = "// -----";

/// How a run of the tool ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// Status 0.
    Success = 0,
    /// Status 1: the input is invalid, a pass fails, or a file can't be read or written.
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

/// The `main` of an opt tool for every dialect that is linked into the program.
pub fn opt_main() -> ExitCode {
    let mut args = std::env::args_os();
    let path = args.next().unwrap_or_default();
    let program = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
    let streams = Streams { input: &mut io::stdin(), output: &mut io::stdout(), errors: &mut io::stderr() };
    run(&program, args, streams, true).into()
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
    run("opt", args.into_iter().map(Into::into), streams, false)
}

fn run(
    program: &str,
    args: impl Iterator<Item = OsString>,
    streams: Streams<'_>,
    ends_process: bool,
) -> Exit {
    let Streams { input, output, errors } = streams;
    let options = match Options::parse(args) {
        Ok(options) => options,
        Err(problem) => return usage_error(program, &format!("error: {problem}"), errors),
    };
    let (pipeline, timing) = (Pipeline::new(), Timing::start());
    let mut driver = Driver { options: &options, pipeline, timing, errors, failed: false, ends_process };
    match driver.run(program, input, output) {
        Ok(()) if options.timing => driver.report(&driver.timing.table()),
        Err(Stop::Usage(problem)) => return usage_error(program, &problem.to_string(), driver.errors),
        Ok(()) => {}
        Err(Stop::Problem(problem)) => driver.fail(&format!("{problem}\n")),
        Err(Stop::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => {}
        Err(Stop::Output(cause)) => {
            let target =
                options.output.as_ref().map_or("the output".into(), |path| format!("'{}'", path.display()));
            driver.fail(&format!("error: can't write {target}: {cause}\n"));
        }
    }
    if driver.failed { Exit::Failure } else { Exit::Success }
}

fn usage_error(program: &str, problem: &str, errors: &mut dyn Write) -> Exit {
    // If even the errors can't be written, the status is all that is left to tell.
    let _ = writeln!(errors, "{problem}\n`{program} --help` lists the options.");
    Exit::Usage
}

/// Why the tool can't go on to the next part of its input.
enum Stop {
    Usage(Diagnostic),
    Problem(Diagnostic),
    Output(io::Error),
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Stop {
        Stop::Output(cause)
    }
}

struct Driver<'a> {
    options: &'a Options,
    pipeline: Pipeline,
    timing: Timing,
    errors: &'a mut dyn Write,
    failed: bool,
    /// If so, the IR is left for the system to free, which is quicker.
    ends_process: bool,
}

impl Driver<'_> {
    fn run(&mut self, program: &str, input: &mut dyn Read, output: &mut Output<'_>) -> Result<(), Stop> {
        let cx = self.context()?;
        if let Some(text) = self.information(program, &cx).map_err(Stop::Usage)? {
            return self.with_output(output, |_, output| Ok(output.write_all(text.as_bytes())?));
        }
        for name in &self.options.prepare_for_irdl {
            find_dialect(&cx, name).map_err(Stop::Usage)?;
        }
        self.pipeline = self.options.pipeline(&cx).map_err(|problem| Stop::Usage(problem.in_context(&cx)))?;
        let source = self.read(&cx, input).map_err(|problem| Stop::Problem(problem.in_context(&cx)))?;
        self.with_output(output, |driver, output| driver.process_all(&cx, source, output))
    }

    /// Lets `write` write to the file after `-o`, or else to `standard`.
    fn with_output(
        &mut self,
        standard: &mut Output<'_>,
        write: impl FnOnce(&mut Self, &mut Output<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(path) = &self.options.output else {
            write(self, standard)?;
            return Ok(standard.flush()?);
        };
        let mut output = OutputFile::create(path)?;
        write(self, &mut output.file)?;
        if !self.failed {
            output.commit()?;
        }
        Ok(())
    }

    fn context(&self) -> Result<Context, Stop> {
        let cx = Context::try_new().map_err(Stop::Problem)?;
        cx.set_threading(!self.options.disable_threading);
        Ok(cx)
    }

    /// The answer to an option that needs no input.
    fn information(&self, program: &str, cx: &Context) -> Result<Option<String>> {
        Ok(if self.options.help {
            Some(args::help(program))
        } else if self.options.version {
            Some(format!("{program} (Odessa {})\n", env!("CARGO_PKG_VERSION")))
        } else if self.options.show_dialects {
            let names: Vec<_> = cx.dialects().iter().map(|dialect| dialect.name).collect();
            Some(format!("Available Dialects: {}\n", names.join(",")))
        } else if let Some(name) = &self.options.dialect_docs {
            Some(dialect_docs(cx, find_dialect(cx, name)?))
        } else if let Some(name) = &self.options.dialect_irdl {
            Some(dialect_irdl(cx, find_dialect(cx, name)?)?)
        } else {
            None
        })
    }

    fn read(&self, cx: &Context, input: &mut dyn Read) -> Result<Source> {
        if let Some(path) = &self.options.input {
            return Source::read(cx, path);
        }
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map_err(|cause| error!("can't read the input: {cause}"))?;
        Source::from_bytes(cx, "<stdin>", bytes)
    }

    fn process_all(&mut self, cx: &Context, source: Source, output: &mut Output<'_>) -> Result<(), Stop> {
        if !self.options.split_input_file {
            return Ok(self.process(cx, source, output)?);
        }
        for (index, part) in source.split(SPLIT_MARKER).into_iter().enumerate() {
            if index > 0 {
                writeln!(output, "{SPLIT_MARKER}")?;
            }
            // A context for each part, so that the names of their resources don't clash.
            self.process(&self.context()?, part, output)?;
        }
        Ok(())
    }

    fn process(&mut self, cx: &Context, source: Source, output: &mut Output<'_>) -> io::Result<()> {
        let mut ir = Ir::new(cx);
        let start = Instant::now();
        let parsed = ir.parse_source(&source, &self.options.parse);
        self.timing.add("parsing and verifying", start.elapsed());
        let parsed = parsed.and_then(|parsed| match self.run_passes(*parsed.module, &mut ir) {
            Ok(()) => Ok(parsed),
            Err(error) => Err(error.after(parsed.warnings)),
        });
        let diagnostics = match &parsed {
            Ok(parsed) => &parsed.warnings[..],
            Err(error) => std::slice::from_ref(error),
        };
        if !self.options.verify_diagnostics {
            if let Err(all) = Diagnostic::all(diagnostics.iter().cloned()) {
                self.report(&all.render(cx, Some(&source)));
            }
            self.failed |= parsed.is_err();
        } else if let Err(mismatch) = expectations::verify(cx, &source, diagnostics) {
            self.fail(&mismatch.render(cx, Some(&source)));
        }
        // Nothing more can be reported, so printing may have the text's memory.
        drop(source);
        if let Ok(Parsed { module, external_resources, .. }) = parsed {
            let options =
                PrintOptions { external_resources, assume_verified: true, ..self.options.print.clone() };
            let start = Instant::now();
            if self.options.view_op_graph {
                output.write_all(op_graph(*module, &ir).as_bytes())?;
            } else {
                module.write_text(&ir, &options, output)?;
                writeln!(output)?;
            }
            self.timing.add("printing", start.elapsed());
        }
        if self.ends_process && !self.options.split_input_file {
            std::mem::forget(ir);
        }
        Ok(())
    }

    fn run_passes(&mut self, module: Op, ir: &mut Ir) -> Result {
        self.pipeline.run_observed(module, ir, |report, ir| {
            self.timing.add(report.pass.name, report.running);
            self.timing.add("verifying after passes", report.verifying);
            if self.options.print_ir_after_all {
                let options = PrintOptions { assume_verified: true, ..self.options.print.clone() };
                // Printing the module once is linear, which printing each op with its aliases and names is not.
                let (pass, text) = (report.pass.name, module.to_text(ir, &options));
                let _ = writeln!(
                    self.errors,
                    "// -----// IR Dump After {pass} //----- //\n{}\n",
                    text.trim_end()
                );
            }
        })?;
        let dialects: Vec<_> =
            self.options.prepare_for_irdl.iter().filter_map(|name| ir.dialect(name)).collect();
        if dialects.is_empty() { Ok(()) } else { prepare_for_irdl(module, ir, &dialects) }
    }

    fn report(&mut self, text: &str) {
        // If even the errors can't be written, the status is all that is left to tell.
        let _ = self.errors.write_all(text.as_bytes());
    }

    fn fail(&mut self, text: &str) {
        self.failed = true;
        self.report(text);
    }
}

fn find_dialect(cx: &Context, name: &str) -> Result<&'static DialectDef> {
    cx.dialect(name).ok_or_else(|| {
        cx.explain_unknown_dialect(error!("there is no dialect '{name}'"), name).in_context(cx)
    })
}
