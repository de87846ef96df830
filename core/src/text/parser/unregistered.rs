//! The body of a type or an attribute of an unknown dialect, which is kept as text.
//!
//! That text must mean the same in any file that it is printed into, and aliases are named anew for each. So an alias
//! in a body is replaced by what it stands for. MLIR doesn't look into a body, and hence lets it name an alias that is
//! defined further down, or a name that is no alias at all.

use rustc_hash::FxHashMap;

use super::aliases::Handle;
use super::{Parser, Position};
use crate::ir::{Attribute, Nested, Result, Text, Type};
use crate::message;
use crate::text::lexer::{self, BodyReference, Token, TokenKind};
use crate::text::{PrintOptions, Printer};

/// The alias definitions that a body may need before the parser has come to them.
#[derive(Default)]
pub(super) struct LaterAliases<'a> {
    /// Where each starts, by name. It is made on first need, and a name leaves it when it is tried.
    starts: Option<FxHashMap<&'a str, usize>>,
    /// Where each ends that has been read early, by its start.
    pub ends: FxHashMap<usize, usize>,
    /// The starts of the definitions that are being read.
    pub open: Vec<usize>,
    /// Whether one is being read early, so that the aliases before it may be missing too.
    pub is_reading_early: bool,
}

impl<'a> Parser<'a> {
    /// The text in `range`, with nothing in it that depends on this file.
    pub(super) fn self_contained_text(&mut self, range: std::ops::Range<usize>) -> Result<Text> {
        let text = self.text;
        let mut body = String::new();
        let mut copied = range.start;
        for reference in lexer::body_references(&text[..range.end], range.start) {
            let (BodyReference::Alias(span) | BodyReference::Resource(span)) = &reference;
            let name = &text[span.clone()];
            let position = Position(span.start);
            let replacement = match reference {
                BodyReference::Alias(_) if !self.expands_body_aliases => None,
                BodyReference::Alias(_) if name.starts_with('!') => {
                    self.expand_alias::<Type>(name, position)?
                }
                BodyReference::Alias(_) => self.expand_alias::<Attribute>(name, position)?,
                BodyReference::Resource(_) => Some(self.resource_name(span.start)?),
            };
            if let Some(replacement) = replacement {
                body += &text[copied..span.start];
                body += &replacement;
                copied = span.end;
            }
        }
        body += &text[copied..range.end];
        Ok(if body.contains('\r') { body.replace("\r\n", "\n").into() } else { body.into() })
    }

    /// What the alias `name` stands for, spelled out, or `None` if the file has no such alias.
    fn expand_alias<H: Handle>(&mut self, name: &'a str, position: Position) -> Result<Option<String>> {
        if !H::known(self).contains_key(name) && self.define_early(name).is_err() {
            // If the definition is faulty, that is reported when the parser comes to it.
            let problem =
                message!("'{name}' can't be spelled out here, so its definition will not be printed");
            self.warn_at(position, problem);
        }
        let Some(&alias) = H::known(self).get(name) else { return Ok(None) };
        self.account_for(alias)?;
        let options = PrintOptions::default();
        let mut printer = Printer::new(self.cx, &options);
        printer.keep_distinct_numbers(&self.distinct_numbers);
        match alias.value.into() {
            Nested::Type(ty) => printer.ty(ty),
            Nested::Attribute(attr) => printer.attribute(attr),
        }
        let depends_on_file = printer.ordered_uses > 0;
        // Shared nodes have not been counted yet.
        let uncounted = match (printer.is_cut_short, printer.has_shared_nodes) {
            (true, _) => usize::MAX,
            (false, true) => printer.out.len(),
            (false, false) => 0,
        };
        let text = printer.into_text();
        self.expand(uncounted)?;
        if depends_on_file {
            self.require_main()?;
        }
        Ok(Some(text))
    }

    /// The name in the context of the resource whose name in the file starts at `start`.
    fn resource_name(&mut self, start: usize) -> Result<String> {
        let resource = self.elsewhere(start, Parser::resource)?;
        let options = PrintOptions::default();
        let mut printer = Printer::new(self.cx, &options);
        printer.keyword_or_string(resource.name().text(self.cx));
        Ok(printer.into_text())
    }

    /// Reads the definition of the alias `name` now, if there is one further down.
    pub(super) fn define_early(&mut self, name: &str) -> Result {
        let source = self.whole_text;
        let starts = self.later_aliases.starts.get_or_insert_with(|| definition_starts(source));
        let Some(&start) = starts.get(name) else { return Ok(()) };
        self.require_main()?;
        self.later_aliases.starts.get_or_insert_default().remove(name);
        if self.later_aliases.open.contains(&start) {
            return Err(self.error(message!("the alias '{name}' is defined by way of itself")));
        }
        let open = self.later_aliases.open.len();
        let was_early = std::mem::replace(&mut self.later_aliases.is_reading_early, true);
        let end = self.elsewhere(start, |p| p.nested(Parser::top_level_item).map(|_| p.previous_end));
        self.later_aliases.is_reading_early = was_early;
        self.later_aliases.open.truncate(open);
        self.later_aliases.ends.insert(start, end?);
        Ok(())
    }

    /// Runs `parse` at `offset` of the whole text, and comes back.
    fn elsewhere<T>(&mut self, offset: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let bookmark = self.bookmark();
        self.text = self.whole_text;
        self.resume_at(offset);
        let parsed = parse(self);
        self.return_to(bookmark);
        parsed
    }
}

/// Where each `#name = …` and `!name = …` starts, by name. It goes by single lines, so as not to lex the whole text.
fn definition_starts(text: &str) -> FxHashMap<&str, usize> {
    let bytes = text.as_bytes();
    let is_before_equal = |name: Token| bytes[name.end..].trim_ascii_start().starts_with(b"=");
    let mut starts = FxHashMap::default();
    let mut line_end = 0;
    for sigil in memchr::memchr2_iter(b'#', b'!', bytes) {
        if sigil < line_end || !is_before_equal(lexer::token_at(bytes, sigil)) {
            continue;
        }
        // It may yet stand in a comment, a string or brackets.
        let line_start = memchr::memrchr(b'\n', &bytes[..sigil]).map_or(0, |newline| newline + 1);
        line_end = memchr::memchr(b'\n', &bytes[sigil..]).map_or(bytes.len(), |length| sigil + length);
        let mut open = 0usize;
        let mut token = lexer::token_at(&bytes[..line_end], line_start);
        while token.kind != TokenKind::End {
            match token.kind {
                TokenKind::Less | TokenKind::LParen | TokenKind::LSquare | TokenKind::LBrace => open += 1,
                TokenKind::Greater | TokenKind::RParen | TokenKind::RSquare | TokenKind::RBrace => {
                    open = open.saturating_sub(1)
                }
                TokenKind::Hash | TokenKind::Bang if open == 0 && is_before_equal(token) => {
                    starts.entry(&text[token.start..token.end]).or_insert(token.start);
                }
                _ => {}
            }
            token = lexer::token_at(&bytes[..line_end], token.end.max(token.start + 1));
        }
    }
    starts
}
