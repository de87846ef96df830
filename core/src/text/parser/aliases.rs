//! Text whose meaning is known: aliases, and spellings that were parsed before.
//!
//! Both are in one table, by their text. A use of either is charged the depth and the size that spelling it out would
//! have, so the limits hold however a file nests its aliases, and whether or not the cache had a hit. The one
//! exception is an attribute that is printed as an alias again; the printer bounds those where it must spell them out.

use rustc_hash::FxHashMap;

use super::{Parser, Position};
use crate::ir::{Attribute, Diagnostic, Nested, Result, Type};
use crate::message;
use crate::support::suggest::closest;
use crate::text::lexer::{self, TokenKind};

/// Longer spellings seldom recur, and are not worth looking up.
const MAX_CACHED_BYTES: usize = 200;
/// Enough of a long spelling to tell it from most others.
const START_BYTES: usize = 48;

/// What a text stands for, and what spelling it out would count against the limits.
#[derive(Clone, Copy)]
pub(super) struct Known<H> {
    pub value: H,
    depth: usize,
    expansion: usize,
}

/// All texts whose meaning is known.
#[derive(Clone, Default)]
pub(super) struct KnownTexts<'a> {
    types: FxHashMap<&'a str, Known<Type>>,
    pub attributes: FxHashMap<&'a str, Known<Attribute>>,
    /// Long texts of the form `name<…>`, by how they start. Of those that start alike, the last is kept.
    long: FxHashMap<&'a [u8; START_BYTES], &'a [u8]>,
}

/// A type or an attribute.
pub(super) trait Handle: Copy + Send + Into<Nested> + 'static {
    const WHAT: &'static str;

    fn known<'p, 'a>(parser: &'p mut Parser<'a>) -> &'p mut FxHashMap<&'a str, Known<Self>>;
}

impl Handle for Type {
    const WHAT: &'static str = "type";

    fn known<'p, 'a>(parser: &'p mut Parser<'a>) -> &'p mut FxHashMap<&'a str, Known<Type>> {
        &mut parser.known.types
    }
}

impl Handle for Attribute {
    const WHAT: &'static str = "attribute";

    fn known<'p, 'a>(parser: &'p mut Parser<'a>) -> &'p mut FxHashMap<&'a str, Known<Attribute>> {
        &mut parser.known.attributes
    }
}

impl<'a> Parser<'a> {
    /// Reads an alias definition or a `{-# … #-}` section, if one is next.
    pub(crate) fn top_level_item(&mut self) -> Result<bool> {
        match self.token.kind {
            TokenKind::Hash => self.alias_definition(Parser::attribute)?,
            TokenKind::Bang => self.alias_definition(Parser::ty)?,
            TokenKind::MetadataBegin => self.metadata()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn alias_definition<H: Handle>(&mut self, parse: fn(&mut Self) -> Result<H>) -> Result {
        let name = self.spelling();
        if let Some(&end) = self.later_aliases.ends.get(&self.token.start) {
            self.resume_at(end);
            return Ok(());
        }
        if H::known(self).contains_key(name) {
            return Err(self.error(message!("the alias '{name}' is defined twice")));
        }
        if name.contains('.') {
            return Err(self
                .error(message!("an alias can't be called '{name}': names with a '.' belong to dialects")));
        }
        self.later_aliases.open.push(self.token.start);
        self.advance();
        self.expect("=")?;
        let start = self.token.start;
        let mut alias = self.measure(&parse)?;
        alias.expansion += self.previous_end - start;
        if alias.value.into().is_shared_node(self.cx) {
            alias.expansion = 0;
        }
        H::known(self).insert(name, alias);
        self.later_aliases.open.pop();
        Ok(())
    }

    /// Whether the next token, a `#name` or a `!name`, is an alias and not a dialect's.
    pub(super) fn at_alias(&self) -> bool {
        self.byte_after_token() != Some(b'<') && !self.spelling().contains('.')
    }

    pub(super) fn alias<H: Handle>(&mut self) -> Result<H> {
        let name = self.spelling();
        if self.later_aliases.is_reading_early && !H::known(self).contains_key(name) {
            self.define_early(name)?;
        }
        let Some(&alias) = H::known(self).get(name) else {
            let guess = closest(name, H::known(self).keys().copied());
            return Err(self.undefined_alias(self.position(), name, guess));
        };
        self.reuse(alias, self.token.end)
    }

    #[cold]
    pub(super) fn undefined_alias(&self, position: Position, name: &str, guess: Option<&str>) -> Diagnostic {
        let error = self.error_at(position, message!("undefined alias '{name}'"));
        match guess {
            Some(guess) => error.note(message!("did you mean '{guess}'?")),
            None => error.note(message!("define it at the top of the file, as `{name} = …`")),
        }
    }

    /// Runs `parse` on what comes next, unless the text up to `end` has been parsed before. That saves a tenth of all
    /// the work on real IR, and a quarter in generic form.
    ///
    /// `end` is a guess: a spelling is cached only if `parse` stops there. No token after such
    /// an end may change what was parsed.
    pub(super) fn cached<H: Handle>(
        &mut self,
        end: Option<usize>,
        parse: &dyn Fn(&mut Self) -> Result<H>,
    ) -> Result<H> {
        let Some(end) = end else { return parse(self) };
        let spelling = &self.text[self.token.start..end];
        if let Some(&known) = H::known(self).get(spelling) {
            return self.reuse(known, end);
        }
        let parsed = self.measure(parse)?;
        if self.previous_end == end {
            H::known(self).insert(spelling, parsed);
        }
        Ok(parsed.value)
    }

    /// Where the first `byte` is, if it is near.
    pub(super) fn find_nearby(&self, byte: u8) -> Option<usize> {
        let rest = &self.text.as_bytes()[self.token.start..];
        memchr::memchr(byte, &rest[..rest.len().min(MAX_CACHED_BYTES)]).map(|at| self.token.start + at)
    }

    /// Where the `name<…>` that is next seems to end, if that is near.
    pub(super) fn likely_end(&self) -> Option<usize> {
        let rest = self.text.as_bytes().get(self.token.end..).filter(|rest| rest.first() == Some(&b'<'))?;
        let mut open = 0;
        for offset in memchr::memchr2_iter(b'<', b'>', &rest[1..rest.len().min(MAX_CACHED_BYTES)]) {
            let at = offset + 1;
            match (rest[at - 1], rest[at]) {
                (_, b'<') => open += 1,
                (b'-', b'>') => {}
                _ if open == 0 => return Some(self.token.end + at + 1),
                _ => open -= 1,
            }
        }
        None
    }

    /// Where the `name<…>` that is next ends, if it is a long one that was met before. To compare it with that one takes a
    /// small part of the time of counting its brackets, which matters where bytecode spells attributes out again and again.
    pub(super) fn known_end(&self) -> Option<usize> {
        let rest = &self.text.as_bytes()[self.token.start..];
        let earlier = self.known.long.get(rest.first_chunk()?)?;
        rest.starts_with(earlier).then_some(self.token.start + earlier.len())
    }

    /// Where the `name<…>` that is next ends. The error is that of [`lexer::end_of_brackets`].
    pub(super) fn exact_end(&mut self) -> Result<usize, (usize, char)> {
        if let Some(end) = self.known_end() {
            return Ok(end);
        }
        let end = lexer::end_of_brackets(self.text.as_bytes(), self.token.end)?;
        let spelling = &self.text.as_bytes()[self.token.start..end];
        self.known.long.extend(spelling.first_chunk().map(|start| (start, spelling)));
        Ok(end)
    }

    /// Runs `parse`, and notes how deep it went and how much it expanded.
    fn measure<H>(&mut self, parse: &dyn Fn(&mut Self) -> Result<H>) -> Result<Known<H>> {
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        let expansion = self.expansion;
        let value = parse(self)?;
        let depth = self.deepest - self.depth;
        self.deepest = self.deepest.max(outer_deepest);
        Ok(Known { value, depth, expansion: self.expansion - expansion })
    }

    #[inline]
    fn reuse<H: Handle>(&mut self, known: Known<H>, end: usize) -> Result<H> {
        self.account_for(known)?;
        self.resume_at(end);
        Ok(known.value)
    }

    /// Charges a use of `known` to the limits.
    #[inline]
    pub(super) fn account_for<H>(&mut self, known: Known<H>) -> Result {
        self.reach_depth(self.depth + known.depth)?;
        if known.expansion == 0 { Ok(()) } else { self.expand(known.expansion) }
    }

    /// Whether the text has gone past one of the two limits that aliases count against.
    pub(crate) fn is_past_alias_limits(&self) -> bool {
        self.expansion > self.max_expansion() || self.deepest > self.options.limits.nesting
    }

    pub(super) fn max_expansion(&self) -> usize {
        self.options.limits.max_expansion(self.whole_text.len())
    }

    /// Counts bytes that the text stands for but doesn't hold.
    pub(super) fn expand(&mut self, bytes: usize) -> Result {
        self.expansion = self.expansion.saturating_add(bytes);
        let max = self.max_expansion();
        if self.expansion > max {
            let problem = message!("aliases and wide integers stand for more than {max} bytes");
            return Err(self.past_limit(problem, "alias_expansion"));
        }
        Ok(())
    }
}
