//! Writing a file.
//!
//! It takes one walk over the ops. Whatever they name gets its index when it is first met, and is encoded soon after,
//! from a queue; so nothing recurses but regions. The sections are then put together from pieces, without being copied.

mod attributes;
mod bytes;
mod encoder;
mod entries;
mod locations;
mod ops;
mod properties;
mod resources;
mod tables;
mod types;

use std::io;

pub use encoder::Encoder;

use super::format::{MAGIC, VERSION, section};
use crate::ir::{Ir, Op, Result};
use crate::text::ExternalResources;
pub(crate) use bytes::Pieces;
use bytes::PushNumber;

const PRODUCER: &str = concat!("Odessa ", env!("CARGO_PKG_VERSION"), "\0");

/// How bytecode is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The resources that belong to no dialect.
    pub external_resources: ExternalResources,
}

impl Op {
    /// Its bytecode. See [`Op::write_bytecode`].
    pub fn to_bytecode(self, ir: &Ir, options: &WriteOptions) -> Result<Vec<u8>> {
        let file = self.encode(ir, options)?;
        let mut bytes = Vec::with_capacity(file.len());
        file.write_to(&mut bytes)?;
        Ok(bytes)
    }

    /// Writes a file of bytecode with this op as its top-level op. Equal IR gives equal bytes. It is not verified.
    ///
    /// # Errors
    /// If an op uses a value or a block that is out of its reach, such as one from outside this op; nothing is written
    /// then. Or if `sink` fails.
    pub fn write_bytecode(self, ir: &Ir, options: &WriteOptions, sink: &mut dyn io::Write) -> Result {
        Ok(self.encode(ir, options)?.write_to(sink)?)
    }

    pub(crate) fn encode<'a>(self, ir: &'a Ir, options: &'a WriteOptions) -> Result<Pieces<'a>> {
        encode_file(self, ir, options).map_err(|error| error.at(self.location(ir)).in_context(ir))
    }
}

fn encode_file<'a>(root: Op, ir: &'a Ir, options: &'a WriteOptions) -> Result<Pieces<'a>> {
    let mut out = Encoder::new(ir);
    let written = ops::write(root, ir, &mut out)?;
    let resources = out.resources(&options.external_resources)?;
    let layouts = written.names.layouts(&mut out);
    let dialects = written.names.dialect_section(&mut out);
    let Encoder { entries, strings, .. } = out;
    let (entry_sizes, entries) = entries.into_sections();

    let mut head = MAGIC.to_vec();
    head.push_number(VERSION);
    head.extend_from_slice(PRODUCER.as_bytes());
    let mut file = Pieces::from(head);
    file.push_section(section::DIALECTS, dialects.into());
    file.push_section(section::ENTRY_SIZES, entry_sizes);
    file.push_section(section::ENTRIES, entries);
    file.push_section(section::OPS, written.ops.into());
    if let Some(resources) = resources {
        file.push_section(section::RESOURCE_SIZES, resources.sizes.into());
        file.push_aligned_section(section::RESOURCES, resources.data, resources.alignment);
    }
    file.push_section(section::STRINGS, strings.into_section(&layouts));
    file.push_section(section::PROPERTIES, written.properties.into_section());
    Ok(file)
}
