//! Runs `.mlir` files with `RUN` and `CHECK` lines, as LLVM's lit and FileCheck do, inside this process.

mod file_check;
mod pattern;
mod run_line;

use std::path::{Path, PathBuf};

use crate::ir::{Diagnostic, Result};
use crate::{ensure, error};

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
/// With a report of every file that fails, or if there is no file.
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
    let failures: Vec<_> =
        files.iter().filter_map(|file| Some(check_mlir_file(file).err()?.to_string())).collect();
    assert!(
        failures.is_empty(),
        "\n{}\n\n{} of {} files failed",
        failures.join("\n\n"),
        failures.len(),
        files.len()
    );
}

/// Runs the `RUN:` lines of a file, with the dialects that are linked into this program.
///
/// Each is a pipeline of `FileCheck` and of the opt tool, which any name that ends in `opt` stands for.
pub fn check_mlir_file(path: impl AsRef<Path>) -> Result {
    let path = path.as_ref();
    let name = path.display();
    let text = std::fs::read_to_string(path).map_err(|cause| error!("can't read '{name}': {cause}"))?;
    let lines = run_line::find(&text);
    ensure!(!lines.is_empty(), "{name}: expected a line such as `// RUN: opt %s | FileCheck %s`");
    lines.iter().try_for_each(|(number, line)| {
        run_line::run(line, path)
            .map_err(|problem| Diagnostic::error(format!("{name}:{number}: RUN: {line}\n{problem}")))
    })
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
