//! The resources: first groups of external ones, then those of dialects.

use super::Decoder;
use super::cursor::Cursor;
use super::entries::is_builtin;
use super::tables::Sections;
use crate::bytecode::format::resource_kind;
use crate::ir::{Blob, Result};
use crate::text::lexer::is_bare_name;
use crate::text::{ExternalResources, ResourceValue};
use crate::{bail, ensure};

impl<'a> Decoder<'a> {
    /// Gives the context the builtin dialect's resources, and returns the external ones.
    pub(super) fn read_resources(&mut self, sections: &Sections<'a>) -> Result<ExternalResources> {
        let Some(sizes) = sections.resource_sizes else {
            ensure!(sections.resources.rest().is_empty(), "the section of the sizes of resources is missing");
            return Ok(ExternalResources::default());
        };
        let mut data = sections.resources;
        self.within(sizes, |input| {
            let mut external = ExternalResources::default();
            for _ in 0..input.cursor.count()? {
                input.external_group(&mut data, &mut external)?;
            }
            while !input.cursor.rest().is_empty() {
                input.dialect_group(&mut data)?;
            }
            Ok(external)
        })
    }

    fn external_group(&mut self, data: &mut Cursor<'a>, external: &mut ExternalResources) -> Result {
        let group = self.string()?;
        let Some(group) = str::from_utf8(group).ok().filter(|_| is_bare_name(group)) else {
            bail!("the name of a group of resources must be a keyword, found '{}'", group.escape_ascii());
        };
        for _ in 0..self.cursor.count()? {
            self.expand(group.len())?;
            let (key, Some(value)) = self.resource(data)? else { bail!("an external resource has no value") };
            external.push(group, key.into(), value);
        }
        Ok(())
    }

    fn dialect_group(&mut self, data: &mut Cursor<'a>) -> Result {
        let dialect = self.dialect()?;
        for _ in 0..self.cursor.count()? {
            let name = dialect.name.escape_ascii();
            ensure!(
                is_builtin(&dialect),
                "the dialect '{name}' has resources, and only those of 'builtin' can be read"
            );
            let (key, value) = self.resource(data)?;
            let resource = self.entries.file_names.resource(self.cx, key);
            self.tables.resources.push(resource);
            match value {
                Some(ResourceValue::Blob(blob)) => resource.set_blob(self.cx, blob),
                Some(_) => bail!("the resource '{}' must be a blob", resource.name()),
                None => {}
            }
        }
        Ok(())
    }

    /// Reads a key, a size and a kind, and then the value from `data`. One that is only declared has no value.
    fn resource(&mut self, data: &mut Cursor<'a>) -> Result<(&'a [u8], Option<ResourceValue>)> {
        let key = self.string()?;
        let size = self.unsigned()?;
        let kind = self.cursor.byte()?;
        if size == 0 {
            return Ok((key, None));
        }
        let value = self.within(data.part(size)?, |input| match kind {
            resource_kind::BLOB => input.aligned_blob().map(ResourceValue::Blob),
            resource_kind::BOOL => input.boolean().map(ResourceValue::Bool),
            resource_kind::STRING => Ok(ResourceValue::String(input.string()?.into())),
            _ => bail!("no resource is of the kind {kind}"),
        })?;
        Ok((key, Some(value)))
    }

    fn aligned_blob(&mut self) -> Result<Blob> {
        let Ok(alignment) = u32::try_from(self.unsigned()?) else { bail!("an alignment must fit 32 bits") };
        let size = self.unsigned()?;
        self.cursor.align(alignment.into())?;
        Ok(Blob { alignment, data: self.cursor.bytes(size)?.to_vec() })
    }
}
