//! The file after `-o`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Whether `path` names the standard output, which need not be the process's when the tool runs inside one.
pub(super) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("/dev/stdout")
}

/// Writes into the file itself, which keeps its links, owner and permissions, and needs no temporary file.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Such a name may lead to a regular file that others are writing too, and that must not be emptied.
    if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") || path == Path::new("/dev/stderr") {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes);
    }
    fs::write(path, bytes)
}
