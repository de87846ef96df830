//! Where the tool's output goes.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

pub(super) enum Output<'a> {
    Standard(&'a mut (dyn Write + Send)),
    /// The text is held until all has gone well. So a failure leaves the file alone, and it may be the input.
    File {
        path: &'a Path,
        held: Vec<u8>,
    },
}

impl<'a> Output<'a> {
    /// `path` is what follows `-o`.
    pub fn new(path: Option<&'a Path>, standard: &'a mut (dyn Write + Send)) -> Output<'a> {
        match path {
            // Our standard output need not be the process's.
            Some(path) if path != Path::new("/dev/stdout") => Output::File { path, held: Vec::new() },
            _ => Output::Standard(standard),
        }
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Output::Standard(standard) => standard,
            Output::File { held, .. } => held,
        }
    }

    /// Takes the memory of a text that is done with. Fresh pages would cost a tenth more time.
    pub fn reuse(&mut self, mut buffer: Vec<u8>) {
        if let Output::File { held, .. } = self
            && held.is_empty()
        {
            buffer.clear();
            *held = buffer;
        }
    }

    pub fn finish(self, has_failed: bool) -> io::Result<()> {
        match self {
            Output::Standard(standard) => standard.flush(),
            Output::File { .. } if has_failed => Ok(()),
            Output::File { path, held } => write(path, &held),
        }
    }
}

/// Writes into the file itself, which keeps its links, owner and permissions, and needs no temporary file.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Such a name may lead to a regular file that others are writing too, and that must not be emptied.
    if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") || path == Path::new("/dev/stderr") {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes);
    }
    // To empty the file first would drop its pages from the cache, which costs up to a tenth of the time of a large run.
    let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    file.write_all(bytes)?;
    if file.metadata()?.is_file() { file.set_len(bytes.len() as u64) } else { Ok(()) }
}
