//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use lexopt::prelude::*;

pub const HELP: &str = "\
Imports MLIR dialects from their ODS files, as Rust source for Odessa.

Usage: odessa-import FILE.td... [-I DIR]... -o FOLDER

  -o FOLDER         where to write mod.rs and a module for each dialect
  -I DIR            look for included files here too; each file's own folder and MLIR's are found
  -D NAME           define a macro of TableGen's preprocessor
  --tblgen PROGRAM  the llvm-tblgen to run; by default the newest on the PATH
  --update          import into a folder again, and keep the edits that were made there
  --force           write into a folder that has files in it, over any edits
  -h, --help        print this
";

#[derive(Debug, Default)]
pub struct Arguments {
    pub files: Vec<PathBuf>,
    pub includes: Vec<PathBuf>,
    pub macros: Vec<OsString>,
    pub output: PathBuf,
    pub tblgen: Option<PathBuf>,
    pub force: bool,
    pub update: bool,
}

impl Arguments {
    /// The arguments of this process, or `None` if they ask for help.
    pub fn parse() -> Result<Option<Arguments>> {
        let Some(arguments) = Self::read().map_err(|error| anyhow!("{error}; see `--help`"))? else {
            return Ok(None);
        };
        ensure!(!arguments.files.is_empty(), "name a .td file to import; see `--help`");
        ensure!(!arguments.output.as_os_str().is_empty(), "name the folder to write, with `-o FOLDER`");
        ensure!(
            !(arguments.force && arguments.update),
            "`--update` keeps edits and `--force` drops them; give one"
        );
        for file in &arguments.files {
            let found = file.metadata().with_context(|| format!("can't read {}", file.display()))?;
            ensure!(!found.is_dir(), "{} is a folder; name the .td files in it", file.display());
        }
        Ok(Some(arguments))
    }

    fn read() -> Result<Option<Arguments>, lexopt::Error> {
        let mut arguments = Arguments::default();
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Short('o') => arguments.output = parser.value()?.into(),
                Short('I') => arguments.includes.push(parser.value()?.into()),
                Short('D') => arguments.macros.push(parser.value()?),
                Long("tblgen") => arguments.tblgen = Some(parser.value()?.into()),
                Long("force") => arguments.force = true,
                Long("update") => arguments.update = true,
                Short('h') | Long("help") => return Ok(None),
                Value(file) => arguments.files.push(file.into()),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(Some(arguments))
    }
}
