//! Has `llvm-tblgen` evaluate the files.
//!
//! Each file is evaluated alone, as a build of MLIR does it, so several may hold the same records.

mod locate;
mod records;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
pub use records::{Dump, Record, Value};

use crate::arguments::Arguments;

/// The records of each file.
pub fn evaluate(arguments: &Arguments) -> Result<Vec<Dump>> {
    let program = match &arguments.tblgen {
        Some(program) => program.clone(),
        None => locate::tblgen()?,
    };
    let mlir = locate::mlir_includes(&program);
    let evaluate = |file: &Path| {
        let mut command = Command::new(&program);
        command.arg("--dump-json");
        let own = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // MLIR's folder is last, so that the user's copy of it wins.
        for folder in arguments.includes.iter().map(AsRef::as_ref).chain([own]).chain(mlir.as_deref()) {
            command.arg("-I").arg(folder);
        }
        for name in &arguments.macros {
            command.arg("-D").arg(name);
        }
        let done = command.arg(file).output();
        let done =
            done.with_context(|| format!("can't run {}; {}", program.display(), locate::GET_TBLGEN))?;
        if !done.status.success() {
            let said = String::from_utf8_lossy(&done.stderr);
            let lacks_mlir = mlir.is_none() && said.contains("include file 'mlir/");
            let help = if lacks_mlir { locate::GET_INCLUDES } else { "" };
            bail!(
                "{} failed on {}:\n{}",
                program.display(),
                file.display(),
                format!("{said}{help}").trim_end()
            );
        }
        Dump::parse(&done.stdout).with_context(|| format!("{} printed no records", program.display()))
    };
    arguments.files.iter().map(|file| evaluate(file)).collect()
}
