//! The types and attributes of dialects: `!dialect.name<…>`, or `!dialect<name …>`.
//!
//! As in MLIR, the end of the body is found first, by its brackets alone. A registered dialect then reads the body as if the
//! text ended there, so its syntax can't run past it. That of an unknown dialect is kept as text.

use super::aliases::Handle;
use super::{Parser, Position};
use crate::ir::{Attribute, DataDef, Diagnostic, DialectDef, OpaqueAttr, OpaqueType, Result, Text, Type};
use crate::message;
use crate::support::suggest::closest;
use crate::text::DataSyntax;
use crate::text::lexer::{self, TokenKind};

/// The parts of a dialect's type or attribute.
struct Symbol<'a> {
    position: Position,
    dialect: &'a str,
    /// The range of the name and the parameters.
    body: std::ops::Range<usize>,
}

impl<'a> Parser<'a> {
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        if self.at_alias() {
            return self.alias();
        }
        let end = self.end_of_symbol();
        self.cached(end, &|p| {
            let symbol = p.symbol()?;
            let ty = match p.declared(&symbol, DialectDef::types) {
                Some(defs) => p.registered(&symbol, defs, None),
                None => {
                    let body = p.unregistered::<Type>(&symbol)?;
                    Type::new(p.cx, OpaqueType { dialect: symbol.dialect.into(), body })
                }
            };
            p.locate(symbol.position, ty)
        })
    }

    pub(super) fn dialect_attribute(&mut self, expected: Option<Type>) -> Result<Attribute> {
        let position = self.position();
        let text = self.text.as_bytes();
        let has_no_type = |end| lexer::token_at(text, end).kind != TokenKind::Colon;
        let attr = if self.at_alias() {
            self.alias()?
        } else {
            let end = self.end_of_symbol().filter(|&end| expected.is_none() && has_no_type(end));
            self.cached(end, &|p| p.spelled_out_attribute(expected))?
        };
        match (expected, attr.ty(self.cx)) {
            (Some(expected), Some(found)) if expected != found => Err(self.error_at(
                position,
                message!("expected an attribute of type {expected}, found one of {found}"),
            )),
            _ => Ok(attr),
        }
    }

    fn spelled_out_attribute(&mut self, expected: Option<Type>) -> Result<Attribute> {
        let symbol = self.symbol()?;
        let ty = if self.eat_kind(TokenKind::Colon) { Some(self.ty()?) } else { expected };
        let attr = match self.declared(&symbol, DialectDef::attributes) {
            Some(defs) => self.registered(&symbol, defs, ty),
            None => {
                let body = self.unregistered::<Attribute>(&symbol)?;
                let ty = ty.unwrap_or(Type::NONE);
                Attribute::new(self.cx, OpaqueAttr { dialect: symbol.dialect.into(), body, ty })
            }
        };
        self.locate(symbol.position, attr)
    }

    /// Reads a type of the definition `def`, which may be written without its `!dialect.name`.
    pub fn stripped_type(&mut self, def: &'static DataDef) -> Result<Type> {
        let position = self.position();
        self.name_end = None;
        let ty = match def.hook::<DataSyntax<Type>>() {
            Some(syntax) if !self.at(TokenKind::Bang) => self.run_hook(position, syntax, None)?,
            _ => self.ty()?,
        };
        if std::ptr::eq(ty.def(self.cx), def) {
            return Ok(ty);
        }
        Err(self.error_at(
            position,
            message!("expected a '!{}.{}' type, found {ty}", (def.dialect)().name, def.name),
        ))
    }

    /// Reads an attribute of the definition `def`, which may be written without its `#dialect.name`.
    pub fn stripped_attribute(&mut self, def: &'static DataDef) -> Result<Attribute> {
        let position = self.position();
        self.name_end = None;
        let attr = match def.hook::<DataSyntax<Attribute>>() {
            Some(syntax) if !self.at(TokenKind::Hash) => self.run_hook(position, syntax, None)?,
            _ => self.attribute()?,
        };
        if std::ptr::eq(attr.def(self.cx), def) {
            return Ok(attr);
        }
        let dialect = (def.dialect)().name;
        Err(self.error_at(position, message!("expected a '#{dialect}.{}' attribute, found {attr}", def.name)))
    }

    /// Reads the rest of a body as text or, where the name was left out, what is in the next angle brackets.
    pub(crate) fn verbatim(&mut self) -> Result<Text> {
        let range = if self.name_end == Some(self.previous_end) {
            self.previous_end..self.text.len()
        } else {
            let start = self.token.start;
            let end = self.peek("<").then(|| lexer::end_of_brackets(self.text.as_bytes(), start).ok());
            start..end.flatten().ok_or_else(|| self.expected("'<…>', or the whole type or attribute"))?
        };
        let text = self.self_contained_text(range.clone())?;
        self.resume_at(range.end);
        Ok(text)
    }

    fn run_hook<H: Handle>(
        &mut self,
        position: Position,
        syntax: &DataSyntax<H>,
        ty: Option<Type>,
    ) -> Result<H> {
        let parsed = self.nested(|p| (syntax.parse)(p, ty));
        self.locate(position, parsed)
    }

    /// Where the symbol that is next seems to end. Unlike a builtin type, one is worth caching however long it is.
    fn end_of_symbol(&mut self) -> Option<usize> {
        if self.byte_after_token() != Some(b'<') {
            return Some(self.token.end);
        }
        self.known_end().or_else(|| self.likely_end()).or_else(|| self.exact_end().ok())
    }

    /// Reads over a whole symbol, looking only at its brackets.
    fn symbol(&mut self) -> Result<Symbol<'a>> {
        let token = self.token;
        let name = &self.spelling()[1..];
        let end = match self.byte_after_token() {
            Some(b'<') => self.exact_end().map_err(|(at, wanted)| {
                self.error(message!("the brackets of '{}<…' don't match", self.spelling()))
                    .note_at(self.location_at(Position(at)), message!("expected '{wanted}' here"))
            })?,
            _ => token.end,
        };
        let (dialect, body) = match name.split_once('.') {
            Some((dialect, rest)) => (dialect, token.end - rest.len()..end),
            None => (name, token.end + 1..end - 1),
        };
        self.resume_at(end);
        Ok(Symbol { position: Position(token.start), dialect, body })
    }

    /// The definitions that `symbol` must be one of, or `None` if it is to be kept as text.
    fn declared(
        &self,
        symbol: &Symbol<'a>,
        defs_of: fn(&DialectDef) -> &'static [&'static DataDef],
    ) -> Option<&'static [&'static DataDef]> {
        let dialect = self.cx.dialect(symbol.dialect)?;
        let defs = defs_of(dialect);
        if !dialect.allows_unknown_data {
            return Some(defs);
        }
        let text = &self.text[..symbol.body.end];
        let first = lexer::token_at(text.as_bytes(), symbol.body.start);
        let name = text.get(first.start..first.end)?;
        defs.binary_search_by_key(&name, |def| def.name).is_ok().then_some(defs)
    }

    /// Goes back to read the body of `symbol`, as if the text ended with it.
    fn registered<H: Handle>(
        &mut self,
        symbol: &Symbol<'a>,
        defs: &[&'static DataDef],
        ty: Option<Type>,
    ) -> Result<H> {
        let outside = self.bookmark();
        self.text = &self.text[..symbol.body.end];
        self.resume_at(symbol.body.start);
        let parsed = self.body(symbol, defs, ty);
        self.return_to(outside);
        parsed
    }

    fn body<H: Handle>(
        &mut self,
        symbol: &Symbol<'a>,
        defs: &[&'static DataDef],
        ty: Option<Type>,
    ) -> Result<H> {
        let name = self.keyword()?;
        self.name_end = Some(self.previous_end);
        let def = defs.binary_search_by_key(&name, |def| def.name).ok().map(|at| defs[at]);
        let Some(syntax) = def.and_then(DataDef::hook::<DataSyntax<H>>) else {
            return Err(self.unknown_name::<H>(symbol, name, defs));
        };
        let parsed = self.run_hook(symbol.position, syntax, ty)?;
        if !self.at(TokenKind::End) {
            return Err(self.expected_here(&format!(
                "the end of the {} '{}.{name}'",
                H::WHAT,
                symbol.dialect
            )));
        }
        Ok(parsed)
    }

    #[cold]
    fn unknown_name<H: Handle>(
        &self,
        symbol: &Symbol<'a>,
        name: &str,
        defs: &[&'static DataDef],
    ) -> Diagnostic {
        let problem = message!("dialect '{}' has no {} '{name}'", symbol.dialect, H::WHAT);
        let written_so = defs.iter().filter(|def| def.hook::<DataSyntax<H>>().is_some());
        match closest(name, written_so.map(|def| def.name)) {
            Some(guess) => self.error_at(symbol.position, message!("{problem}; did you mean '{guess}'?")),
            None => self.error_at(symbol.position, problem),
        }
    }

    /// The body of a symbol that nothing declares, if its dialect or the options allow that.
    fn unregistered<H: Handle>(&mut self, symbol: &Symbol<'a>) -> Result<Text> {
        if self.options.allow_unregistered || self.cx.dialect(symbol.dialect).is_some() {
            return self.self_contained_text(symbol.body.clone());
        }
        let problem = message!("this {} is of the unknown dialect '{}'", H::WHAT, symbol.dialect);
        let error = self.cx.explain_unknown_dialect(self.error_at(symbol.position, problem), symbol.dialect);
        Err(error.note("`--allow-unregistered-dialect` keeps it as text"))
    }
}
