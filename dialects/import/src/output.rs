//! Formats the files, and writes either all of them or none.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::rust::File;

/// Fails if `folder` may not be written into.
pub fn check(folder: &Path, force: bool) -> Result<()> {
    let mut entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.with_context(|| format!("can't write into {}", folder.display()))?,
    };
    ensure!(
        force || entries.next().is_none(),
        "{} has files in it, which may have been edited; `--update` keeps the edits, and `--force` overwrites them",
        folder.display()
    );
    Ok(())
}

/// `folder` if it exists, or else the innermost one that it will be in.
fn nearest_existing(folder: &Path) -> &Path {
    folder.ancestors().find(|outer| outer.is_dir()).unwrap_or(Path::new("."))
}

/// Runs rustfmt with the settings that apply in `folder`, and tells whether it took every file.
pub fn format(files: &mut [File], folder: &Path) -> bool {
    for file in files {
        let Some(text) = rustfmt(&file.text, nearest_existing(folder)) else { return false };
        file.text = text;
    }
    true
}

fn rustfmt(text: &str, folder: &Path) -> Option<String> {
    let mut command = Command::new("rustfmt");
    command.arg("--edition=2024").current_dir(folder);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    // It reads all its input before it writes.
    let sent = child.stdin.take()?.write_all(text.as_bytes());
    let done = child.wait_with_output().ok()?;
    String::from_utf8(done.stdout).ok().filter(|_| sent.is_ok() && done.status.success())
}

/// Writes the files aside, and then moves them into `folder`. Other files in it stay.
pub fn write(files: &[File], folder: &Path) -> Result<()> {
    let failure = || format!("can't write into {}", folder.display());
    let staging = tempfile::tempdir_in(nearest_existing(folder)).with_context(failure)?;
    for file in files {
        let target = folder.join(&file.name);
        ensure!(!target.is_dir(), "can't write {}, which is a folder", target.display());
        fs::write(staging.path().join(&file.name), &file.text).with_context(failure)?;
    }
    fs::create_dir_all(folder).with_context(failure)?;
    for file in files {
        fs::rename(staging.path().join(&file.name), folder.join(&file.name)).with_context(failure)?;
    }
    Ok(())
}
