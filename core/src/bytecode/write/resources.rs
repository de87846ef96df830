//! The resources: first groups of external ones, then those that the IR uses.

use super::Encoder;
use super::bytes::{Pieces, PushNumber};
use super::tables::Dialects;
use crate::bytecode::format::resource_kind;
use crate::ensure;
use crate::ir::{Blob, Result};
use crate::text::{ExternalResources, ResourceValue};

/// An alignment becomes padding in the file, so a few bytes of text could ask for gigabytes.
const MAX_ALIGNMENT: u32 = 1 << 24;

/// The two sections.
pub(super) struct Resources<'a> {
    pub sizes: Vec<u8>,
    pub data: Pieces<'a>,
    /// The largest of any blob, which the start of `data` must have.
    pub alignment: usize,
}

impl<'a> Encoder<'a> {
    /// The sections, unless there is nothing to put in them.
    pub(super) fn resources(&mut self, external: &'a ExternalResources) -> Result<Option<Resources<'a>>> {
        let used = &self.entries.resources;
        if used.is_empty() && external.groups().len() == 0 {
            return Ok(None);
        }
        let mut all = Resources { sizes: Vec::new(), data: Pieces::default(), alignment: 1 };
        all.sizes.push_count(external.groups().len());
        for (group, entries) in external.groups() {
            all.sizes.push_number(self.strings.index(group.as_bytes()));
            all.sizes.push_count(entries.len());
            for (key, value) in entries {
                let start = all.data.len();
                let kind = match value {
                    ResourceValue::Bool(value) => {
                        all.data.last.push((*value).into());
                        resource_kind::BOOL
                    }
                    ResourceValue::String(string) => {
                        all.data.last.push_number(self.strings.index(string.as_bytes()));
                        resource_kind::STRING
                    }
                    ResourceValue::Blob(blob) => {
                        all.start_blob(key, blob)?;
                        all.data.push_borrowed(&blob.data);
                        resource_kind::BLOB
                    }
                };
                all.list(self.strings.index(key.as_bytes()), start, kind);
            }
        }
        all.sizes.push_number(Dialects::BUILTIN);
        all.sizes.push_count(used.len());
        for resource in used {
            let key = resource.name().text(self.cx);
            let start = all.data.len();
            if let Some(blob) = resource.blob(self.cx) {
                all.start_blob(key, &blob)?;
                all.data.push_blob(blob);
            }
            all.list(self.strings.index(key.as_bytes()), start, resource_kind::BLOB);
        }
        Ok(Some(all))
    }
}

impl Resources<'_> {
    /// Writes all that comes before the bytes of `blob`.
    fn start_blob(&mut self, key: &str, blob: &Blob) -> Result {
        let alignment = blob.alignment;
        ensure!(
            alignment.count_ones() <= 1 && alignment <= MAX_ALIGNMENT,
            "in bytecode an alignment is a power of two up to {MAX_ALIGNMENT}, and the resource '{key}' has {alignment}"
        );
        self.alignment = self.alignment.max(alignment as usize);
        self.data.last.push_number(alignment.into());
        self.data.last.push_count(blob.data.len());
        self.data.align(alignment as usize);
        Ok(())
    }

    /// Lists the resource whose value has been written since `start`.
    fn list(&mut self, key: u64, start: usize, kind: u8) {
        self.sizes.push_number(key);
        self.sizes.push_count(self.data.len() - start);
        self.sizes.push(kind);
    }
}
