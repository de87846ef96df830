//! Reading a file.
//!
//! The tables are indexed first, and an entry is decoded when an op first needs it. Nothing in a file is trusted: each
//! count is checked against the bytes that are left, each index against its table, and what entries stand for against the
//! limits of the text. Reading stops at the first error, and leaves the cursor there to say where that is.

mod ahead;
mod attributes;
mod cursor;
mod decoder;
mod entries;
mod ops;
mod properties;
mod resources;
mod tables;
mod types;
mod upgrade;

pub use decoder::Decoder;

use crate::builtin::ModuleOp;
use crate::ir::{Ir, Location, Name, Result};
use crate::message;
use crate::text::{ParseOptions, Parsed};

impl Ir {
    /// Reads and verifies bytecode that is borrowed. `name` is the file's, for errors.
    ///
    /// [`Ir::parse_source`] reads bytecode too, where a source starts with the magic number.
    ///
    /// # Errors
    /// If the file is malformed, needs a dialect that the context lacks, or holds invalid IR. No new op is left then.
    pub fn read_bytecode(&mut self, name: &str, bytes: &[u8], options: &ParseOptions) -> Result<Parsed> {
        let cx = self.context().clone();
        let checkpoint = self.checkpoint();
        let file = Location::file(&cx, Name::new(&cx, name), 0, 0);
        let mut input = Decoder::new(&cx, bytes, options);
        let read = read_file(&mut input, file, self).map_err(|error| {
            let offset = input.cursor.offset();
            match error.location() {
                Some(_) => error.note_at(file, message!("the file was read up to byte {offset}")),
                None => error.prefixed(format!("at byte {offset}: ")).at(file),
            }
        });
        let upgraded = read.and_then(|parsed| {
            upgrade::upgrade(&input.tables.dialects, parsed.module, self, options)
                .map_err(|error| error.at(file))?;
            Ok(parsed)
        });
        drop(input);
        self.finish_reading(upgraded, checkpoint, options)
    }
}

fn read_file(input: &mut Decoder<'_>, file: Location, ir: &mut Ir) -> Result<Parsed> {
    let sections = input.read_tables()?;
    let external_resources = input.read_resources(&sections)?;
    let implicit = ModuleOp::new(ir);
    implicit.set_location(ir, file);
    let body = implicit.body_block(ir);
    let texts = input.start_texts_ahead();
    let mut outcome = Ok(());
    let mut read_ops = || outcome = input.within(sections.ops, |input| ops::read_top_level(input, body, ir));
    match texts {
        Some(texts) => texts.parse_during(read_ops),
        None => read_ops(),
    }
    outcome?;
    let module = implicit.or_only_module_within(ir)?;
    Ok(Parsed { module, warnings: Vec::new(), external_resources, is_module_implicit: *module == *implicit })
}
