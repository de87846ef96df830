//! Runs a `RUN:` line as lit's own shell does, but inside this process.
//!
//! The commands of a pipeline run one after another, each on the whole output of the one before. A pipeline fails if
//! any of its commands does. Relative paths start from the process's working directory.

mod programs;
mod substitutions;
mod syntax;
mod utilities;

use std::fs::{File, OpenOptions};
use std::io::{self, Write};

use super::fault::Fault;
use programs::Outcome;
pub(super) use substitutions::Substitutions;
use syntax::{Command, Connector, Redirection, Stream};

/// How a line ended.
pub(super) struct Status {
    pub is_success: bool,
    /// The errors that no command has redirected.
    pub errors: String,
}

pub(super) fn run(line: &str, substitutions: &Substitutions) -> Result<Status, Fault> {
    let mut status = Status { is_success: true, errors: String::new() };
    for (connector, pipeline) in syntax::parse(line, substitutions)? {
        let is_due = match connector {
            Connector::Always => true,
            Connector::And => status.is_success,
            Connector::Or => !status.is_success,
        };
        if is_due {
            status = run_pipeline(&pipeline)?;
        }
    }
    Ok(status)
}

fn run_pipeline(commands: &[Command]) -> Result<Status, Fault> {
    let mut status = Status { is_success: true, errors: String::new() };
    let mut piped = Vec::new();
    for command in commands {
        let mut streams = Streams::open(command, piped)?;
        let errors_are_read = !matches!(streams.errors, Sink::Report);
        let Outcome { is_success, output, errors } =
            programs::run(&command.words, &streams.input, errors_are_read)?;
        piped = Vec::new();
        let mut reported = Vec::new();
        // A real program buffers its output, so its errors come first where the two are joined.
        for (sink, bytes) in [(&mut streams.errors, errors), (&mut streams.output, output)] {
            match sink {
                Sink::Pipe => piped.extend(bytes),
                Sink::Report => reported.extend(bytes),
                Sink::Null => {}
                Sink::File(file) => {
                    file.write_all(&bytes)
                        .map_err(|cause| Fault::Invalid(format!("can't write a file: {cause}")))?;
                }
            }
        }
        // What follows a failure mostly fails for want of input, which is not worth telling.
        if status.is_success && !is_success {
            status.is_success = false;
            status.errors = match String::from_utf8_lossy(&reported).trim_end() {
                "" => format!("'{}' failed", command.words.join(" ")),
                errors => errors.into(),
            };
        }
    }
    Ok(status)
}

const NULL_DEVICE: &str = "/dev/null";

/// Where a command's output or errors go.
enum Sink {
    Pipe,
    /// Into the report of a failure.
    Report,
    Null,
    File(File),
}

impl Sink {
    fn open(path: &str, append: bool) -> io::Result<Sink> {
        if path == NULL_DEVICE {
            return Ok(Sink::Null);
        }
        OpenOptions::new()
            .create(true)
            .write(true)
            .append(append)
            .truncate(!append)
            .open(path)
            .map(Sink::File)
    }

    fn duplicate(&self) -> io::Result<Sink> {
        Ok(match self {
            Sink::Pipe => Sink::Pipe,
            Sink::Report => Sink::Report,
            Sink::Null => Sink::Null,
            Sink::File(file) => Sink::File(file.try_clone()?),
        })
    }
}

struct Streams {
    input: Vec<u8>,
    output: Sink,
    errors: Sink,
}

impl Streams {
    /// Applies the redirections from left to right, before the command runs: so `> FILE` empties a file first.
    fn open(command: &Command, piped: Vec<u8>) -> Result<Streams, Fault> {
        let mut streams = Streams { input: piped, output: Sink::Pipe, errors: Sink::Report };
        for redirection in &command.redirections {
            streams.redirect(redirection).map_err(|cause| match redirection {
                Redirection::Read { path } | Redirection::Write { path, .. } => {
                    Fault::Invalid(format!("can't open '{path}': {cause}"))
                }
                Redirection::ErrorsToOutput => {
                    Fault::Invalid(format!("can't join the errors to the output: {cause}"))
                }
            })?;
        }
        Ok(streams)
    }

    fn redirect(&mut self, redirection: &Redirection) -> io::Result<()> {
        match redirection {
            Redirection::Read { path } if path == NULL_DEVICE => self.input.clear(),
            Redirection::Read { path } => self.input = std::fs::read(path)?,
            Redirection::Write { stream: Stream::Output, path, append } => {
                self.output = Sink::open(path, *append)?
            }
            Redirection::Write { stream: Stream::Errors, path, append } => {
                self.errors = Sink::open(path, *append)?
            }
            Redirection::ErrorsToOutput => self.errors = self.output.duplicate()?,
        }
        Ok(())
    }
}
