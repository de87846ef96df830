//! Makes Rust definitions of ODS's records.
//!
//! First every dialect, type, attribute and op gets its name, in the [`catalog`], since they refer to each other across
//! files. Then each is defined. What they share (a constraint, a marker, an enum) is defined when it is first met, as a
//! helper that is only written if something that is written uses it.

mod catalog;
mod constraints;
mod data;
mod defaults;
mod dialect;
mod enums;
mod format;
mod markers;
mod op;
mod parameters;
mod shipped;
mod type_code;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use catalog::Catalog;

use crate::rust::{ModuleId, Path, Section, Source};
use crate::tablegen::Dump;

#[derive(Debug)]
pub struct Import {
    pub source: Source,
    /// What the user should know, besides the `TODO`s.
    pub notes: Vec<String>,
}

pub fn translate(dumps: &[Dump]) -> Result<Import> {
    let mut source = Source::default();
    let mut notes = Vec::new();
    let catalog = Catalog::new(dumps, &mut source, &mut notes)?;
    ensure!(
        !catalog.dialects.is_empty(),
        "these files define no dialect to import{}",
        notes.iter().map(|it| format!("\nnote: {it}")).collect::<String>()
    );
    let mut importer = Importer { source, notes, catalog, helpers: HashMap::new(), dialect: 0 };
    for data in importer.catalog.data.clone() {
        importer.dialect = data.dialect;
        importer.define_data(&data);
    }
    for op in importer.catalog.ops.clone() {
        importer.dialect = op.dialect;
        importer.define_op(&op)?;
    }
    importer.define_unused_enums();
    for dialect in 0..importer.catalog.dialects.len() {
        importer.dialect = dialect;
        importer.define_dialect();
    }
    Ok(Import { source: importer.source, notes: importer.notes })
}

/// Whether something is of types or of attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Sort {
    Type,
    Attribute,
}

struct Importer<'a> {
    source: Source,
    notes: Vec<String>,
    catalog: Catalog<'a>,
    /// By what they stand for, so that each is defined once.
    helpers: HashMap<String, Path>,
    /// The dialect whose definition is being made. Names in C++ are looked up from its namespace.
    dialect: usize,
}

impl<'a> Importer<'a> {
    fn current(&self) -> &catalog::Dialect<'a> {
        &self.catalog.dialects[self.dialect]
    }

    /// The helper that stands for `key`. If there is none yet, `define` gives its text for the name that it gets.
    fn helper(
        &mut self,
        key: String,
        (module, wanted): (ModuleId, &str),
        section: Section,
        define: impl FnOnce(&str) -> String,
    ) -> Path {
        if let Some(path) = self.helpers.get(&key) {
            return path.clone();
        }
        let path = self.source.claim(module, wanted, &[]);
        self.source.define_helper(module, section, &path, define(&path.name));
        self.helpers.insert(key, path.clone());
        path
    }
}
