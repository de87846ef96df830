//! Finds `llvm-tblgen` and the folder of MLIR's own .td files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

pub const GET_TBLGEN: &str = "install LLVM (Debian's package is llvm-22), or name it with `--tblgen`";
pub const GET_INCLUDES: &str = "MLIR's .td files were not found; install them (Debian's package is libmlir-22-dev), or name their folder with `-I`";

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// The newest one on the `PATH`. The one without a version in its name is often older, and can't read today's ODS.
pub fn tblgen() -> Result<PathBuf> {
    let programs = search_path().into_iter().flat_map(|folder| entries(&folder));
    let versions: Vec<_> = programs.filter_map(|program| Some((version(&program)?, program))).collect();
    // Of equals, this takes the last.
    let newest = versions.into_iter().rev().max_by_key(|(version, _)| *version);
    newest
        .map(|(_, program)| program)
        .with_context(|| format!("llvm-tblgen is not on the PATH; {GET_TBLGEN}"))
}

/// The major version of `program`, if it is an `llvm-tblgen`.
fn version(program: &Path) -> Option<u32> {
    let name = program.file_name()?.to_str()?;
    let suffix = name.strip_suffix(env::consts::EXE_SUFFIX)?.strip_prefix("llvm-tblgen")?;
    if !suffix.is_empty() {
        return suffix.trim_start_matches('-').split('.').next()?.parse().ok();
    }
    let said = Command::new(program).arg("--version").output().ok()?.stdout;
    let said = String::from_utf8_lossy(&said);
    let major = said.split_once("version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
    Some(major.unwrap_or(0))
}

/// The include folder of the installation that `program` is from, or else of the system.
pub fn mlir_includes(program: &Path) -> Option<PathBuf> {
    let on_path = || search_path().into_iter().map(|folder| folder.join(program)).find(|it| it.is_file());
    let program = if program.components().count() > 1 { Some(program.to_owned()) } else { on_path() };
    let own = program.and_then(|it| Some(it.canonicalize().ok()?.parent()?.parent()?.to_owned()));

    let number = |root: &Path| root.file_name()?.to_str()?.strip_prefix("llvm-")?.parse::<u32>().ok();
    let mut versioned: Vec<_> =
        entries(Path::new("/usr/lib")).filter(|root| number(root).is_some()).collect();
    versioned.sort_by_key(|root| std::cmp::Reverse(number(root)));

    let roots = own.into_iter().chain(versioned).chain(["/usr/local".into(), "/usr".into()]);
    roots.map(|root| root.join("include")).find(|folder| folder.join("mlir/IR/OpBase.td").is_file())
}
