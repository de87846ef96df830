//! The file's head, its sections, and the tables of strings, dialects and the names of ops.

use super::Decoder;
use super::cursor::{Cursor, check_index};
use crate::bytecode::Versioned;
use crate::bytecode::format::{MAGIC, VERSION, section, since};
use crate::bytecode::layout::Field;
use crate::ir::{BlobResource, DialectDef, Result};
use crate::{bail, ensure, error};

#[derive(Default)]
pub(super) struct Tables<'a> {
    pub strings: Vec<&'a [u8]>,
    pub dialects: Vec<StoredDialect<'a>>,
    pub op_names: Vec<StoredName<'a>>,
    pub properties: Vec<Cursor<'a>>,
    pub resources: Vec<BlobResource>,
}

#[derive(Clone, Copy)]
pub(super) struct StoredDialect<'a> {
    pub name: &'a [u8],
    /// Unless the context lacks it.
    pub def: Option<&'static DialectDef>,
    /// That which wrote the file.
    pub version: u64,
    /// Whether it has a later version now.
    pub is_outdated: bool,
}

/// The name of an op.
pub(super) struct StoredName<'a> {
    pub dialect: StoredDialect<'a>,
    /// What follows the dialect's name and a dot. Empty if there is no dot.
    pub name: &'a [u8],
    /// Whether the writer knew the op. Before there were properties, a file didn't say.
    pub was_registered: bool,
    /// That of its properties, if the file has it.
    pub layout: Option<std::sync::Arc<[Field<'a>]>>,
}

/// The sections that are left once the tables are read.
pub(super) struct Sections<'a> {
    pub ops: Cursor<'a>,
    pub resources: Cursor<'a>,
    pub resource_sizes: Option<Cursor<'a>>,
}

impl<'a> Decoder<'a> {
    pub(super) fn read_tables(&mut self) -> Result<Sections<'a>> {
        self.read_head()?;
        let sections = self.find_sections()?;
        let optional = |id: u8| sections[usize::from(id)];
        let required = |id: u8| {
            let contents = section::CONTENTS[usize::from(id)];
            optional(id)
                .ok_or_else(|| error!("the section of {contents} is missing; the file may be cut short"))
        };
        self.within(required(section::STRINGS)?, Self::read_strings)?;
        self.within(required(section::DIALECTS)?, Self::read_dialects)?;
        self.read_layouts()?;
        let entries = required(section::ENTRIES)?;
        self.within(required(section::ENTRY_SIZES)?, |input| input.read_entry_sizes(entries))?;
        if self.version >= since::PROPERTIES {
            self.tables.properties = self.within(required(section::PROPERTIES)?, Self::find_properties)?;
        }
        Ok(Sections {
            ops: required(section::OPS)?,
            resources: optional(section::RESOURCES).unwrap_or_default(),
            resource_sizes: optional(section::RESOURCE_SIZES),
        })
    }

    fn read_head(&mut self) -> Result {
        ensure!(self.file.starts_with(MAGIC), "this is not MLIR bytecode, which starts with 'ML\\xEFR'");
        self.cursor.bytes(MAGIC.len() as u64)?;
        self.version = self.unsigned()?;
        let version = self.version;
        ensure!(
            version <= VERSION,
            "this is version {version} of MLIR's bytecode, and only 0 to {VERSION} can be read; \
             `mlir-opt --emit-bytecode --emit-bytecode-version={VERSION}` writes that"
        );
        // The name of what wrote the file.
        while self.cursor.byte()? != 0 {}
        Ok(())
    }

    fn find_sections(&mut self) -> Result<[Option<Cursor<'a>>; section::CONTENTS.len()]> {
        let mut sections = [None; section::CONTENTS.len()];
        while !self.cursor.rest().is_empty() {
            let (id, contents) = self.cursor.section()?;
            let id = check_index(id.into(), sections.len(), "kind of section")?;
            let earlier = sections[id].replace(contents);
            ensure!(earlier.is_none(), "there are two sections of {}", section::CONTENTS[id]);
        }
        Ok(sections)
    }

    /// The sizes come first, the last string's first. Each counts the null byte after its string.
    fn read_strings(&mut self) -> Result {
        for size in self.list(Self::unsigned)?.into_iter().rev() {
            let Some((_, string)) = self.cursor.bytes(size)?.split_last() else {
                bail!("a string lacks the null byte at its end");
            };
            self.tables.strings.push(string);
        }
        Ok(())
    }

    fn read_dialects(&mut self) -> Result {
        self.tables.dialects = self.list(Self::read_dialect)?;
        if self.version >= since::COUNT_OF_OP_NAMES {
            self.cursor.count()?;
        }
        while !self.cursor.rest().is_empty() {
            let dialect = self.dialect()?;
            for _ in 0..self.cursor.count()? {
                let (name, was_registered) = self.flagged_since(since::PROPERTIES, true)?;
                let name = self.string_at(name)?;
                self.tables.op_names.push(StoredName { dialect, name, was_registered, layout: None });
            }
        }
        Ok(())
    }

    fn read_dialect(&mut self) -> Result<StoredDialect<'a>> {
        let (name, has_version) = self.flagged_since(since::DIALECT_VERSIONS, false)?;
        let name = self.string_at(name)?;
        self.expand(name.len())?;
        let def = str::from_utf8(name).ok().and_then(|name| self.cx.dialect(name));
        let current = def.and_then(|def| def.interface::<dyn Versioned>()).map(|dialect| dialect.version());
        let mut version = 0;
        if has_version {
            let shown = name.escape_ascii();
            let Some(current) = current else {
                let problem =
                    error!("the file names a version of the dialect '{shown}', which has none here");
                return Err(problem.note(
                    "link that dialect, as one that is `Versioned`; `odessa-import` declares a dialect from its .td files",
                ));
            };
            let part = self.cursor.section_of(section::DIALECT_VERSION)?;
            version = self.within(part, Self::unsigned)?;
            ensure!(
                version <= current,
                "the file is of version {version} of the dialect '{shown}', and this program has only version {current}"
            );
        }
        Ok(StoredDialect {
            name,
            def,
            version,
            is_outdated: current.is_some_and(|current| version < current),
        })
    }

    /// Reads the index of a dialect.
    pub(super) fn dialect_index(&mut self) -> Result<usize> {
        check_index(self.unsigned()?, self.tables.dialects.len(), "dialect")
    }

    pub(super) fn dialect(&mut self) -> Result<StoredDialect<'a>> {
        let index = self.dialect_index()?;
        Ok(self.tables.dialects[index])
    }

    /// Reads a number that has had a flag since the version `first`. In older files the flag is `before`.
    #[inline]
    pub(super) fn flagged_since(&mut self, first: u64, before: bool) -> Result<(u64, bool)> {
        if self.version >= first { self.cursor.flagged() } else { Ok((self.unsigned()?, before)) }
    }

    fn find_properties(&mut self) -> Result<Vec<Cursor<'a>>> {
        if self.cursor.rest().is_empty() {
            return Ok(Vec::new());
        }
        self.list(|input| {
            let size = input.unsigned()?;
            input.cursor.part(size)
        })
    }
}
