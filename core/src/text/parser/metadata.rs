//! The `{-# … #-}` section.

use super::Parser;
use crate::ir::{Blob, Result};
use crate::message;
use crate::text::ResourceValue;
use crate::text::lexer::{self, TokenKind};

impl Parser<'_> {
    pub(super) fn metadata(&mut self) -> Result {
        self.delimited("{-#", "#-}", |p| {
            let group = match p.peek_keyword() {
                Some("dialect_resources") => Self::dialect_group,
                Some("external_resources") => Self::external_group,
                _ => return Err(p.expected_here("'dialect_resources' or 'external_resources'")),
            };
            p.advance();
            p.entries(group)
        })
        .map(drop)
    }

    /// Reads `: { entry, … }`.
    fn entries(&mut self, entry: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect(":")?;
        self.delimited("{", "}", entry).map(drop)
    }

    fn dialect_group(&mut self) -> Result {
        if !self.eat("builtin") {
            return Err(self.expected_here("'builtin', the only dialect that has resources"));
        }
        self.entries(Self::dialect_resource)
    }

    fn external_group(&mut self) -> Result {
        let group = self.keyword()?;
        self.entries(|p| p.external_resource(group))
    }

    fn dialect_resource(&mut self) -> Result {
        let position = self.position();
        let resource = self.resource()?;
        self.expect(":")?;
        if resource.blob(self.cx).is_some() {
            self.warn_at(
                position,
                message!("the resource '{}' is given twice; the last counts", resource.name()),
            );
        }
        resource.set_blob(self.cx, self.blob()?);
        Ok(())
    }

    fn external_resource(&mut self, group: &str) -> Result {
        let key = self.keyword_or_string()?;
        self.expect(":")?;
        let value = match self.optional_boolean() {
            Some(value) => ResourceValue::Bool(value),
            None if self.spelling().starts_with("\"0x") => ResourceValue::Blob(self.blob()?),
            None => ResourceValue::String(self.string()?),
        };
        self.external_resources.push(group, key, value);
        Ok(())
    }

    fn blob(&mut self) -> Result<Blob> {
        let bytes = self.at(TokenKind::String).then(|| lexer::unquote_hex(self.spelling())).flatten();
        let mut data = bytes.ok_or_else(|| self.expected_here("a string of '0x' and pairs of hex digits"))?;
        let alignment = data.first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
        let Some(alignment) = alignment.filter(|alignment| alignment.count_ones() <= 1) else {
            return Err(
                self.error("a blob starts with its alignment: a power of two, in four little-endian bytes")
            );
        };
        data.drain(..size_of::<u32>());
        self.advance();
        Ok(Blob { alignment, data })
    }
}
