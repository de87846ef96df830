//! `odessa-import`: turns the ODS definitions of MLIR dialects into Rust source for Odessa.
//!
//! [`tablegen`] has `llvm-tblgen` evaluate the files, and reads its records. [`translate`] makes a definition of each,
//! with [`cpp`] for the snippets in them. [`rust`] names, links and lays out what [`output`] then writes.
//! [`update`] keeps the edits that were made to an earlier import.
//!
//! What is written compiles without a warning, accepts all IR that MLIR does, and tells no pass anything that the
//! records don't. Where only C++ knows more, it has a `TODO`.

mod arguments;
mod cpp;
mod output;
mod rust;
mod summary;
mod tablegen;
mod translate;
mod update;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use arguments::Arguments;

fn main() -> ExitCode {
    match run() {
        Ok(report) => {
            // The import is done whether or not anyone reads this.
            _ = std::io::stdout().write_all(report.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Does what the command line asks for, and gives what is to be said about it.
fn run() -> Result<String> {
    let Some(arguments) = Arguments::parse()? else { return Ok(arguments::HELP.to_owned()) };
    output::check(&arguments.output, arguments.force || arguments.update)?;
    let dumps = tablegen::evaluate(&arguments)?;
    let mut import = translate::translate(&dumps)?;
    let mut files = import.source.files();
    if !output::format(&mut files, &arguments.output) {
        import.notes.push("rustfmt did not run, so some lines may be long".into());
    }
    let record = update::record(&files)?;
    if arguments.update {
        import.notes.extend(update::keep_edits(&mut files, &arguments.output)?);
    }
    files.push(record);
    output::write(&files, &arguments.output)?;
    Ok(summary::summary(&files, &import.notes))
}
