//! Finds symbols in shared libraries and in the process.

use std::error::Error;
use std::ffi::{OsStr, c_void};
use std::sync::LazyLock;

use libloading::Library;
use odessa::prelude::*;

use super::helpers;

/// A Rust program need not have the maths library linked. Where it goes by another name, the C library has its symbols.
const SYSTEM_LIBRARIES: [&str; 2] = ["libm.so.6", "libm.so.5"];

/// The process itself, and the maths library.
static SYSTEM: LazyLock<Vec<Library>> = LazyLock::new(|| {
    let mut all = Vec::new();
    #[cfg(unix)]
    all.push(libloading::os::unix::Library::this().into());
    // SAFETY: the system's maths library is sound to load at any time.
    all.extend(SYSTEM_LIBRARIES.iter().filter_map(|&name| unsafe { Library::new(name) }.ok()));
    all
});

#[derive(Debug, Default)]
pub(super) struct Libraries(Vec<Library>);

impl Libraries {
    /// # Safety
    ///
    /// The library's initialisers must be sound to run.
    pub unsafe fn load(&mut self, path: &OsStr) -> Result {
        // SAFETY: the caller's promise.
        let library = unsafe { Library::new(path) }.map_err(|error| {
            let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            odessa::error!("can't load the library '{}': {cause}", path.display().to_string())
        })?;
        self.0.push(library);
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let address_in = |library: &Library| {
            // SAFETY: the address is only taken here. Whoever runs the program answers for its use.
            unsafe { library.get::<*const c_void>(name) }.ok().map(|symbol| symbol.expose_provenance())
        };
        let loaded = self.0.iter().find_map(address_in);
        loaded.or_else(|| helpers::find(name)).or_else(|| SYSTEM.iter().find_map(address_in))
    }
}
