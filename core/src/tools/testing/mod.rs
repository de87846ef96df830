//! Runs `.mlir` files with `RUN` and `CHECK` lines, as LLVM's lit and FileCheck do, inside this process.
//!
//! A file gets their verdict, or else is refused with the name of what isn't implemented: it never passes where they
//! would fail it. `script` reads what a file asks for, `shell` runs each line, and `file_check` judges an output.

mod fault;
mod features;
mod file_check;
mod script;
mod shell;

use std::path::{Path, PathBuf};

use crate::ir::{Diagnostic, Result};
use fault::Fault;
use script::Script;
use shell::Substitutions;

/// Runs every `.mlir` file in a folder and those inside it, with [`check_mlir_file`].
///
/// ```no_run
/// #[test]
/// fn mlir_files() {
///     odessa::tools::test_mlir_folder("tests/mlir");
/// }
/// ```
///
/// # Panics
/// With a report of every file that fails, or if no file is run.
#[track_caller]
#[allow(clippy::test_attr_in_doctest, reason = "the example shows where the call goes")]
pub fn test_mlir_folder(folder: impl AsRef<Path>) {
    let folder = folder.as_ref();
    let mut files = Vec::new();
    if let Err(cause) = find_files(folder, &mut files) {
        panic!("can't list '{}': {cause}", folder.display());
    }
    assert!(!files.is_empty(), "there is no .mlir file in '{}'", folder.display());
    files.sort();
    let mut failures = Vec::new();
    let mut skipped = 0;
    for file in &files {
        match run_file(file) {
            Ok(Verdict::Passed) => {}
            Ok(Verdict::Skipped { reason }) => {
                eprintln!("{}: skipped for `{reason}`", file.display());
                skipped += 1;
            }
            Err(fault) => failures.push(fault.to_string()),
        }
    }
    assert!(
        failures.is_empty(),
        "\n{}\n\n{} of {} files failed",
        failures.join("\n\n"),
        failures.len(),
        files.len()
    );
    assert!(skipped < files.len(), "every file in '{}' is skipped", folder.display());
}

/// Runs the `RUN:` lines of a file, with the dialects that are linked into this program.
///
/// Any command whose name ends in `opt` stands for the opt tool. A file that `REQUIRES:` or `UNSUPPORTED:` skips is no
/// failure, nor is one that fails as its `XFAIL:` says.
pub fn check_mlir_file(path: impl AsRef<Path>) -> Result {
    match run_file(path.as_ref()) {
        Ok(_) => Ok(()),
        Err(fault) => Err(Diagnostic::error(fault.to_string())),
    }
}

enum Verdict {
    Passed,
    Skipped { reason: String },
}

fn run_file(path: &Path) -> Result<Verdict, Fault> {
    let name = path.display().to_string();
    let bytes =
        std::fs::read(path).map_err(|cause| Fault::Invalid(format!("can't read '{name}': {cause}")))?;
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        return Err(Fault::invalid("this file is in UTF-16 or UTF-32; save it as UTF-8").at(name));
    }
    let script = Script::parse(&String::from_utf8_lossy(&bytes), &name)?;
    if let Some(reason) = script.skipped_by {
        return Ok(Verdict::Skipped { reason });
    }
    match (first_failure(&script, path)?, script.expects_failure) {
        (None, false) | (Some(_), true) => Ok(Verdict::Passed),
        (None, true) => Err(Fault::invalid("this test passes, and `XFAIL:` expects it to fail").at(name)),
        (Some(report), false) => Err(Fault::Invalid(report)),
    }
}

/// Runs the lines of `script` until one fails, and reports that one.
fn first_failure(script: &Script, path: &Path) -> Result<Option<String>, Fault> {
    let scratch = tempfile::tempdir()
        .map_err(|cause| Fault::Invalid(format!("can't make a folder for `%t`: {cause}")))?;
    let substitutions = Substitutions::new(path, scratch.path());
    for command in &script.commands {
        let place = format!("{}:{}: RUN: {}", path.display(), command.line, command.text);
        let status = shell::run(&command.text, &substitutions).map_err(|fault| fault.at(&place))?;
        if !status.is_success {
            return Ok(Some(format!("{place}\n{}", status.errors)));
        }
    }
    Ok(None)
}

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            find_files(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            files.push(path);
        }
    }
    Ok(())
}
