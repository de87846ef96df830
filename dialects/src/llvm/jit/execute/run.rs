//! The tool's `--run`.

use odessa::prelude::*;
use odessa::translation;
use odessa::translations::{Translated, Translation};

use super::Jit;

/// Compiles the llvm dialect and calls `main`, whose result is the exit status.
///
/// The program runs in the tool's own process, so whoever asks for this trusts the IR as they would an executable.
#[translation(name = "run", gives_way)]
#[derive(Debug)]
struct Run {
    /// Shared libraries whose symbols the program uses.
    shared_libs: Vec<String>,
}

impl Translation for Run {
    fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {
        let mut jit = Jit::new();
        for path in &self.shared_libs {
            // SAFETY: loading it is what the user asked for.
            jit = unsafe { jit.library(path)? };
        }
        let program = jit.compile_verified(root, ir)?;
        // SAFETY: running it is what the user asked for.
        let result = unsafe { program.run_main(&["main"]) };
        Ok(Translated::exit(result.map_err(|error| error.at(root.location(ir)))? as u8))
    }
}
