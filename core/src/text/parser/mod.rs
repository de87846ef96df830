//! The parser of types, attributes and locations, and of the tokens that all syntax is made of.
//!
//! It is a recursive descent with one token of lookahead, and stops at the first error. Every recursion goes through
//! [`Parser::nested`], which bounds its depth and its stack. An error is on the line where MLIR has it, since tests
//! that are ported expect it there.

mod affine;
mod aliases;
mod attributes;
mod dialect;
mod elements;
mod fork;
mod fragment;
mod literals;
mod location;
mod metadata;
mod repeats;
mod types;
mod unregistered;

use std::cell::Cell;

use rustc_hash::FxHashMap;

pub(crate) use fork::Progress;
pub(crate) use fragment::{FileNames, Fragment};
pub(crate) use location::{DeferredLocation, TrailingLocation};

use super::lexer::{self, Token, TokenKind};
use super::source::Line;
use super::{ExternalResources, ParseOptions, Source};
use crate::ir::{Attribute, BlobResource, Context, Diagnostic, Location, Message, Name, Result, Text, Type};
use crate::support::stack::deeper;
use crate::{error, message};
use aliases::KnownTexts;
use fork::Role;
use unregistered::LaterAliases;

/// A place in the text being parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub(crate) usize);

/// Reads tokens, types and attributes for syntax that is written by hand.
///
/// A method named `optional_…` or `eat` reads nothing if what comes next is not its kind of thing.
pub struct Parser<'a> {
    cx: &'a Context,
    whole_text: &'a str,
    /// The same, cut short while a dialect reads the body of its type or attribute.
    text: &'a str,
    file: Name,
    role: Role,
    /// The next token.
    pub(crate) token: Token,
    /// Where the last token that was read ends.
    previous_end: usize,
    /// Where the name of the type or the attribute ends whose body was last entered.
    name_end: Option<usize>,
    /// The line of the position that was last turned into a location.
    last_located: Cell<Line>,
    /// Whether an op's syntax has asked for more than the shape of its line.
    has_looked_beyond_text: Cell<bool>,
    pub(crate) options: &'a ParseOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) external_resources: ExternalResources,
    /// How many calls of `nested` are open.
    depth: usize,
    /// The greatest `depth` so far, counting that inside aliases.
    deepest: usize,
    /// The bytes that aliases and wide integers have stood for so far.
    expansion: usize,
    known: KnownTexts<'a>,
    later_aliases: LaterAliases<'a>,
    /// Whether an alias in the body of an unregistered type or attribute is replaced by what it stands for.
    pub(crate) expands_body_aliases: bool,
    /// The distinct attributes by their numbers in the file, and the other way round.
    distinct: FxHashMap<u64, Attribute>,
    distinct_numbers: FxHashMap<Attribute, u64>,
    resources: FxHashMap<Name, BlobResource>,
}

crate::support::debug::opaque_debug!(Parser<'_>);

/// A place to come back to.
struct Bookmark<'a> {
    text: &'a str,
    token: Token,
    previous_end: usize,
}

/// Places and errors.
impl<'a> Parser<'a> {
    pub(crate) fn new(cx: &'a Context, source: &'a Source, options: &'a ParseOptions) -> Parser<'a> {
        Parser::of_text(cx, Name::new(cx, source.name()), source.text(), source.first_line(), options)
    }

    fn of_text(
        cx: &'a Context,
        file: Name,
        text: &'a str,
        first_line: u32,
        options: &'a ParseOptions,
    ) -> Parser<'a> {
        Parser {
            cx,
            whole_text: text,
            text,
            file,
            role: Role::Main,
            token: lexer::token_at(text.as_bytes(), 0),
            previous_end: 0,
            name_end: None,
            last_located: Cell::new(Line::first(text, first_line)),
            has_looked_beyond_text: Cell::new(false),
            options,
            warnings: Vec::new(),
            external_resources: ExternalResources::default(),
            depth: 0,
            deepest: 0,
            expansion: 0,
            known: KnownTexts::default(),
            later_aliases: LaterAliases::default(),
            expands_body_aliases: true,
            distinct: FxHashMap::default(),
            distinct_numbers: FxHashMap::default(),
            resources: FxHashMap::default(),
        }
    }

    /// The context that types and attributes are made in.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Where the next token starts.
    #[inline]
    pub fn position(&self) -> Position {
        Position(self.token.start)
    }

    /// The file, line and column of a position. It costs the distance from the one asked for last.
    #[inline]
    pub fn location_at(&self, Position(offset): Position) -> Location {
        self.note_look_beyond_text();
        let offset = offset.min(self.whole_text.len());
        let line = self.last_located.get().moved_to(self.whole_text, offset);
        self.last_located.set(line);
        Location::file(self.cx, self.file, line.number, (offset - line.start + 1) as u32)
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<Message>) -> Diagnostic {
        match self.token.kind {
            TokenKind::Invalid(problem) => self.error_at(self.position(), problem.message()),
            TokenKind::End => self.error_at(Position(self.previous_end), message),
            _ => self.error_at(self.position(), message),
        }
    }

    /// An error at a position.
    #[cold]
    pub fn error_at(&self, position: Position, message: impl Into<Message>) -> Diagnostic {
        Diagnostic::error(message).at(self.location_at(position))
    }

    /// The error "expected `what`, found" the next token. If that token is on a later line, the
    /// error is where `what` is missing.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let gap = &self.text.as_bytes()[self.previous_end.min(self.token.start)..self.token.start];
        if self.previous_end > 0 && gap.contains(&b'\n') && !matches!(self.token.kind, TokenKind::Invalid(_))
        {
            self.error_at(Position(self.previous_end), self.expected_message(what))
        } else {
            self.expected_here(what)
        }
    }

    /// Like `expected`, but always at the next token.
    #[cold]
    pub(crate) fn expected_here(&self, what: &str) -> Diagnostic {
        self.error(self.expected_message(what))
    }

    fn expected_message(&self, what: &str) -> Message {
        let found = self.spelling();
        match self.token.kind {
            TokenKind::End if self.text.len() == self.whole_text.len() => {
                message!("expected {what}, found the end of the input")
            }
            TokenKind::End => message!("expected {what}"),
            _ if found.len() > 40 => {
                message!("expected {what}, found '{}…'", &found[..found.floor_char_boundary(32)])
            }
            _ => message!("expected {what}, found '{found}'"),
        }
    }

    /// Reports a warning at a position, and goes on.
    pub fn warn_at(&mut self, position: Position, message: impl Into<Message>) {
        let warning = Diagnostic::new(crate::ir::Severity::Warning, message).at(self.location_at(position));
        self.warnings.push(warning);
    }

    /// Gives an error that has no place the place `position`.
    #[inline]
    pub fn locate<T>(&self, position: Position, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.location_at(position)))
    }

    /// Runs `parse` one level deeper. Syntax that calls itself, other than through a type or an
    /// attribute, does so in here to stay within [`Limits::nesting`](super::Limits::nesting).
    pub fn nested<T: Send>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        self.reach_depth(self.depth + 1)?;
        self.depth += 1;
        let result = deeper(self.depth, || parse(self));
        self.depth -= 1;
        result
    }

    #[inline]
    fn reach_depth(&mut self, depth: usize) -> Result {
        self.deepest = self.deepest.max(depth);
        let max = self.options.limits.nesting;
        if depth > max {
            return Err(self.too_deep(max));
        }
        Ok(())
    }

    #[cold]
    fn too_deep(&self, max: usize) -> Diagnostic {
        self.past_limit(message!("types, attributes and locations nest more than {max} deep"), "nesting")
    }

    /// An error at the next token that names the field of `Limits` which was exceeded.
    #[cold]
    pub(crate) fn past_limit(&self, message: Message, field: &str) -> Diagnostic {
        error!("{message} (the limit is `Limits::{field}`)").at(self.location_at(self.position()))
    }
}

/// Tokens.
impl<'a> Parser<'a> {
    /// Whether the next token is this punctuation or keyword.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek(&self, spelling: &str) -> bool {
        if let [b'%' | b'^', ..] = spelling.as_bytes() {
            self.note_look_beyond_text();
        }
        let token = self.text.as_bytes().get(self.token.start..self.token.end);
        match (token, spelling.as_bytes()) {
            // Most tokens are one byte, which is not worth a call of `memcmp`.
            (Some([found]), [wanted]) => found == wanted,
            (token, spelling) => token == Some(spelling),
        }
    }

    /// Reads this punctuation or keyword, if it is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat(&mut self, spelling: &str) -> bool {
        let found = self.peek(spelling);
        if found {
            self.advance();
        }
        found
    }

    /// Reads this punctuation or keyword.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect(&mut self, spelling: &str) -> Result {
        if self.eat(spelling) { Ok(()) } else { Err(self.missing(spelling)) }
    }

    #[cold]
    fn missing(&self, spelling: &str) -> Diagnostic {
        let what = format!("'{spelling}'");
        if lexer::is_bare_name(spelling.as_bytes()) {
            self.expected_here(&what)
        } else {
            self.expected(&what)
        }
    }

    /// Reads a bare word.
    pub fn keyword(&mut self) -> Result<&'a str> {
        self.optional_keyword().ok_or_else(|| self.expected_here("a keyword"))
    }

    /// Reads a bare word, if one is next.
    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        self.take(TokenKind::Bare)
    }

    /// The next token, if it is a bare word. It is not read.
    pub fn peek_keyword(&self) -> Option<&'a str> {
        self.at(TokenKind::Bare).then(|| self.spelling())
    }

    /// Reads a quoted string.
    pub fn string(&mut self) -> Result<Text> {
        self.optional_string().ok_or_else(|| self.expected_here("a string"))
    }

    /// Reads a quoted string, if one is next.
    pub fn optional_string(&mut self) -> Option<Text> {
        self.take(TokenKind::String).map(|token| lexer::unquote(token).into_owned().into())
    }

    /// Reads a bare word or a quoted string.
    pub fn keyword_or_string(&mut self) -> Result<Text> {
        self.optional_keyword_or_string().ok_or_else(|| self.expected_here("a keyword or a string"))
    }

    /// Reads a bare word or a quoted string, if one is next.
    pub fn optional_keyword_or_string(&mut self) -> Option<Text> {
        self.optional_keyword().map(Text::from).or_else(|| self.optional_string())
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Text> {
        self.optional_symbol_name().ok_or_else(|| self.expected_here("a symbol, such as '@name'"))
    }

    /// Reads `@name` or `@"name"`, if one is next.
    pub fn optional_symbol_name(&mut self) -> Option<Text> {
        self.take(TokenKind::At).map(|token| lexer::unquote(&token[1..]).into_owned().into())
    }

    /// Reads one or more items with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat_kind(TokenKind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `open`, any number of items with commas between them, and `close`.
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.peek(close) { Vec::new() } else { self.list(item)? };
        self.close_list(close)?;
        Ok(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn close_list(&mut self, close: &str) -> Result {
        if self.eat(close) { Ok(()) } else { Err(self.unclosed(close)) }
    }

    #[cold]
    fn unclosed(&self, close: &str) -> Diagnostic {
        self.expected(&format!("',' or '{close}'"))
    }

    /// Like [`delimited`](Self::delimited), if `open` is next.
    pub fn optional_delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Option<Vec<T>>> {
        self.peek(open).then(|| self.delimited(open, close, item)).transpose()
    }

    /// The text of the next token.
    #[inline]
    pub(crate) fn spelling(&self) -> &'a str {
        self.spelling_of(self.token)
    }

    /// The text of the token at `position`.
    pub(crate) fn spelling_at(&self, position: Position) -> &'a str {
        self.spelling_of(lexer::token_at(self.text.as_bytes(), position.0))
    }

    #[inline]
    fn spelling_of(&self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn advance(&mut self) {
        self.resume_at(self.token.end);
    }

    /// Goes on from `offset`, which need not be between two tokens.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn resume_at(&mut self, offset: usize) {
        self.previous_end = offset;
        self.token.move_to(self.text.as_bytes(), offset);
    }

    #[inline]
    fn bookmark(&self) -> Bookmark<'a> {
        Bookmark { text: self.text, token: self.token, previous_end: self.previous_end }
    }

    #[inline]
    fn return_to(&mut self, bookmark: Bookmark<'a>) {
        self.text = bookmark.text;
        self.token = bookmark.token;
        self.previous_end = bookmark.previous_end;
    }

    #[inline]
    pub(crate) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn eat_kind(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    /// Reads a comma, if one is next and a token of this kind follows it.
    #[inline]
    pub(crate) fn eat_comma_before(&mut self, kind: TokenKind) -> bool {
        let before = self.bookmark();
        let found = self.eat_kind(TokenKind::Comma) && self.at(kind);
        if !found {
            self.return_to(before);
        }
        found
    }

    /// Reads a token of this kind, if one is next, and gives its text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(&mut self, kind: TokenKind) -> Option<&'a str> {
        let token = self.token;
        self.eat_kind(kind).then(|| self.spelling_of(token))
    }

    /// Whether a new line starts with the names of an op's results, as in `%a, %b:2 =`.
    pub(crate) fn is_at_result_names(&self) -> bool {
        let text = self.text.as_bytes();
        if !self.at(TokenKind::Percent) || !text[self.previous_end..self.token.start].contains(&b'\n') {
            return false;
        }
        let mut token = self.token;
        while matches!(
            token.kind,
            TokenKind::Percent | TokenKind::Comma | TokenKind::Colon | TokenKind::Integer
        ) {
            let next = lexer::token_at(text, token.end);
            // Names have commas between them, so this one starts another op.
            if next.kind == TokenKind::Percent && token.kind != TokenKind::Comma {
                return false;
            }
            token = next;
        }
        token.kind == TokenKind::Equal
    }

    /// The byte right after the next token.
    fn byte_after_token(&self) -> Option<u8> {
        self.text.as_bytes().get(self.token.end).copied()
    }
}

/// Reads a text that is one thing and nothing else.
fn parse_whole<T>(cx: &Context, text: &str, parse: fn(&mut Parser<'_>) -> Result<T>) -> Result<T> {
    let source = Source::new("<string>", text);
    let options = ParseOptions::default();
    let mut parser = Parser::new(cx, &source, &options);
    match parse(&mut parser) {
        Ok(_) if !parser.at(TokenKind::End) => Err(parser.expected("nothing more").in_context(cx)),
        result => result.map_err(|error| error.in_context(cx)),
    }
}

impl Type {
    /// The type that `text` spells.
    pub fn parse(cx: &Context, text: &str) -> Result<Type> {
        parse_whole(cx, text, |parser| parser.ty())
    }
}

impl Attribute {
    /// The attribute that `text` spells.
    pub fn parse(cx: &Context, text: &str) -> Result<Attribute> {
        parse_whole(cx, text, |parser| parser.attribute())
    }
}
