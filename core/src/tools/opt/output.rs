//! The file after `-o`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A file that takes the place of its target on [`commit`](Self::commit), and is removed otherwise.
pub(super) struct OutputFile {
    pub file: File,
    /// The temporary file and the target. `None` for a device or a pipe, which is written directly.
    rename: Option<(PathBuf, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path) -> io::Result<OutputFile> {
        let existing = match OpenOptions::new().append(true).open(path) {
            Ok(file) => Some(file),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let Some(file) = existing else { return OutputFile::beside(path.to_owned()) };
        let metadata = file.metadata()?;
        // `/dev/stdout` may lead to a regular file that others are writing too.
        if !metadata.is_file() || path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev")) {
            return Ok(OutputFile { file, rename: None });
        }
        let output = OutputFile::beside(fs::canonicalize(path)?)?;
        output.file.set_permissions(metadata.permissions())?;
        Ok(output)
    }

    fn beside(target: PathBuf) -> io::Result<OutputFile> {
        let mut attempt = 0;
        loop {
            let temporary = target.with_file_name(format!(".odessa-{}-{attempt}.tmp", std::process::id()));
            match File::create_new(&temporary) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                opened => return Ok(OutputFile { file: opened?, rename: Some((temporary, target)) }),
            }
        }
    }

    pub fn commit(mut self) -> io::Result<()> {
        if let Some((temporary, target)) = &self.rename {
            fs::rename(temporary, target)?;
        }
        self.rename = None;
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if let Some((temporary, _)) = &self.rename {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(temporary);
        }
    }
}
