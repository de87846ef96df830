//! Locations.
//!
//! MLIR prints the aliases of ops' locations at the end of the file. So the `loc(#alias)` after an op may be deferred until
//! the whole file is read.

use super::{Parser, Position};
use crate::ir::{Attribute, FileRange, Location, LocationKind, Name, Result};
use crate::message;
use crate::text::lexer::{self, Token, TokenKind};

/// The `loc(…)` after an op or a block argument.
#[derive(Clone, Copy)]
pub(crate) enum TrailingLocation {
    Known(Location),
    Deferred(DeferredLocation),
}

/// An alias that may be defined further down the file.
#[derive(Clone, Copy)]
pub(crate) struct DeferredLocation(Token);

/// Locations.
impl Parser<'_> {
    /// Reads `loc(…)`.
    pub fn location(&mut self) -> Result<Location> {
        self.expect("loc")?;
        self.expect("(")?;
        let location = self.bare_location()?;
        self.expect(")")?;
        Ok(location)
    }

    /// Reads `loc(…)`, if it is next.
    #[inline]
    pub(crate) fn trailing_location(&mut self) -> Result<Option<TrailingLocation>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let is_alias = self.at(TokenKind::Hash) && self.at_alias();
        let location = if is_alias && !self.known.attributes.contains_key(self.spelling()) {
            let alias = DeferredLocation(self.token);
            self.advance();
            TrailingLocation::Deferred(alias)
        } else {
            TrailingLocation::Known(self.bare_location()?)
        };
        self.expect(")")?;
        Ok(Some(location))
    }

    /// The location of an alias, once the whole file is read.
    pub(crate) fn resolve_location(&mut self, DeferredLocation(token): DeferredLocation) -> Result<Location> {
        let position = Position(token.start);
        let name = self.spelling_of(token);
        let alias =
            *self.known.attributes.get(name).ok_or_else(|| self.undefined_alias(position, name, None))?;
        self.account_for(alias)?;
        self.as_location(position, alias.value)
    }

    fn as_location(&self, position: Position, attr: Attribute) -> Result<Location> {
        Location::from_attribute(self.cx, attr)
            .ok_or_else(|| self.error_at(position, message!("expected a location, found {attr}")))
    }

    fn bare_location(&mut self) -> Result<Location> {
        let position = self.position();
        if self.at(TokenKind::Hash) {
            let attr = self.dialect_attribute(None)?;
            return self.as_location(position, attr);
        }
        let kind = if let Some(token) = self.take(TokenKind::String) {
            self.location_with_name(Name::new(self.cx, lexer::unquote(token)))?
        } else if self.eat("unknown") {
            LocationKind::Unknown
        } else if self.eat("callsite") {
            self.nested(Self::call_site)?
        } else if self.eat("fused") {
            self.nested(Self::fused_location)?
        } else {
            return Err(self.expected("a location: a string, 'unknown', 'callsite', 'fused' or an alias"));
        };
        Ok(Location::new(self.cx, kind))
    }

    fn location_with_name(&mut self, name: Name) -> Result<LocationKind> {
        if self.eat_kind(TokenKind::Colon) {
            return self.file_range(name).map(LocationKind::File);
        }
        let mut child = Location::UNKNOWN;
        if self.eat_kind(TokenKind::LParen) {
            child = self.nested(Self::bare_location)?;
            self.expect(")")?;
        }
        Ok(LocationKind::Named { name, child })
    }

    fn file_range(&mut self, file: Name) -> Result<FileRange> {
        let line = self.integer()?;
        let column = if self.eat_kind(TokenKind::Colon) { Some(self.integer()?) } else { None };
        let mut end_line = line;
        let mut end_column = column.unwrap_or(0);
        if column.is_some() && self.eat("to") {
            end_line = self.optional_integer()?.unwrap_or(line);
            self.expect(":")?;
            end_column = self.integer()?;
        }
        Ok(FileRange { file, line, column: column.unwrap_or(0), end_line, end_column })
    }

    fn call_site(&mut self) -> Result<LocationKind> {
        self.expect("(")?;
        let callee = self.bare_location()?;
        self.expect("at")?;
        let caller = self.bare_location()?;
        self.expect(")")?;
        Ok(LocationKind::CallSite { callee, caller })
    }

    fn fused_location(&mut self) -> Result<LocationKind> {
        let mut metadata = None;
        if self.eat_kind(TokenKind::Less) {
            metadata = Some(self.attribute()?);
            self.expect(">")?;
        }
        Ok(LocationKind::Fused { locations: self.delimited("[", "]", Self::bare_location)?, metadata })
    }
}
