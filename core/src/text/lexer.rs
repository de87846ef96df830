//! Splits text into tokens. A token is a kind and a range; nothing is copied or allocated.
//!
//! The lexer has no state, so the parser may go on from any offset: to split `4xf32`, or to read something again. What is
//! no token becomes [`TokenKind::Invalid`], which is an error only once the parser needs it.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

/// What a token is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum TokenKind {
    End,
    Invalid(LexError),
    /// `name`, keywords and type names included.
    Bare,
    /// `@name` or `@"name"`.
    At,
    /// `#name`
    Hash,
    /// `%name`
    Percent,
    /// `^name`
    Caret,
    /// `!name`
    Bang,
    Integer,
    Float,
    String,
    Arrow,
    Bar,
    Colon,
    Comma,
    Ellipsis,
    Equal,
    Greater,
    LBrace,
    LParen,
    LSquare,
    Less,
    Minus,
    Plus,
    Question,
    RBrace,
    RParen,
    RSquare,
    Slash,
    Star,
    /// `{-#`
    MetadataBegin,
    /// `#-}`
    MetadataEnd,
}

/// Why some text is no token. The parser reports it on reaching the token.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum LexError {
    Character,
    Name,
    SymbolName,
    UnclosedString,
    Escape,
}

impl LexError {
    pub fn message(self) -> &'static str {
        match self {
            LexError::Character => "unexpected character",
            LexError::Name => "expected a name of letters, digits and `$._-` after the sigil",
            LexError::SymbolName => "expected a letter, `_` or a quoted name after `@`",
            LexError::UnclosedString => "expected `\"` to close the string on the line where it starts",
            LexError::Escape => {
                r#"unknown escape in a string; write `\"`, `\\`, `\n`, `\t` or two hex digits"#
            }
        }
    }
}

impl TokenKind {
    #[inline]
    const fn single(byte: u8) -> Option<TokenKind> {
        Some(match byte {
            b'|' => TokenKind::Bar,
            b':' => TokenKind::Colon,
            b',' => TokenKind::Comma,
            b'=' => TokenKind::Equal,
            b'>' => TokenKind::Greater,
            b'{' => TokenKind::LBrace,
            b'(' => TokenKind::LParen,
            b'[' => TokenKind::LSquare,
            b'<' => TokenKind::Less,
            b'-' => TokenKind::Minus,
            b'+' => TokenKind::Plus,
            b'?' => TokenKind::Question,
            b'}' => TokenKind::RBrace,
            b')' => TokenKind::RParen,
            b']' => TokenKind::RSquare,
            b'/' => TokenKind::Slash,
            b'*' => TokenKind::Star,
            _ => return None,
        })
    }
}

/// A kind, and a range of bytes in the text. Sigils and quotes are inside the range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

// The classes that a byte may be in, as bits.
/// What a bare name goes on with.
const BARE: u8 = 1;
/// What a name after a sigil is made of: MLIR's `suffix-id`.
const SUFFIX: u8 = 2;
const DIGIT: u8 = 4;
const HEX: u8 = 8;
const SPACE: u8 = 16;
const SLASH: u8 = 32;
/// What means nothing to the count of brackets.
const UNBRACKETED: u8 = 64;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => BARE | SUFFIX | DIGIT | HEX,
            b'a'..=b'f' | b'A'..=b'F' => BARE | SUFFIX | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' | b'$' | b'.' => BARE | SUFFIX,
            b'-' => SUFFIX,
            b'/' => SLASH,
            b' ' | b'\t' | b'\n' | b'\r' | 0 => SPACE,
            _ => 0,
        };
        if !matches!(byte as u8, b'<' | b'>' | b'[' | b']' | b'(' | b')' | b'{' | b'}' | b'-' | b'"') {
            classes[byte] |= UNBRACKETED;
        }
        byte += 1;
    }
    classes
};

#[inline]
fn is(text: &[u8], at: usize, class: u8) -> bool {
    text.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
}

#[inline]
fn skip(text: &[u8], mut at: usize, class: u8) -> usize {
    while is(text, at, class) {
        at += 1;
    }
    at
}

/// Whether `name` can be written without quotes.
pub(crate) fn is_bare_name(name: &[u8]) -> bool {
    matches!(name.first(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_')) && skip(name, 1, BARE) == name.len()
}

/// By byte, the token that it is by itself, whatever follows.
static PUNCTUATION: [Option<TokenKind>; 256] = {
    let mut kinds = [None; 256];
    let mut byte = 0;
    while byte < 128 {
        if !matches!(byte as u8, b'{' | b'-' | b'/') {
            kinds[byte] = TokenKind::single(byte as u8);
        }
        byte += 1;
    }
    kinds
};

/// The first token at or after `from`.
pub(crate) fn token_at(text: &[u8], from: usize) -> Token {
    let mut token = Token { kind: TokenKind::End, start: from, end: from };
    token.move_to(text, from);
    token
}

impl Token {
    /// Becomes the first token at or after `from`. A way of their own for the commonest kinds saves 5 % in all.
    #[inline(never)]
    pub(crate) fn move_to(&mut self, text: &[u8], from: usize) {
        let start = skip(text, from, SPACE);
        let (kind, end) = match text.get(start..) {
            Some(&[byte, ..]) if let Some(kind) = PUNCTUATION[usize::from(byte)] => (kind, start + 1),
            Some(&[sigil @ (b'%' | b'^'), second, ..]) if let Some(class) = name_class(second) => (
                if sigil == b'%' { TokenKind::Percent } else { TokenKind::Caret },
                skip(text, start + 2, class),
            ),
            Some([b'a'..=b'z', ..]) => (TokenKind::Bare, skip(text, start + 1, BARE)),
            _ => return self.move_to_any(text, start),
        };
        *self = Token { kind, start, end };
    }

    #[inline(never)]
    fn move_to_any(&mut self, text: &[u8], from: usize) {
        *self = any_token_at(text, from);
    }
}

/// Where the name ends whose sigil is at `sigil`, if there is a name.
#[inline]
pub(crate) fn end_of_name(text: &[u8], sigil: usize) -> Option<usize> {
    Some(skip(text, sigil + 2, name_class(*text.get(sigil + 1)?)?))
}

/// What a name after a sigil goes on with, if it starts with `first`.
#[inline]
fn name_class(first: u8) -> Option<u8> {
    match CLASSES[usize::from(first)] {
        classes if classes & DIGIT != 0 => Some(DIGIT),
        classes => (classes & SUFFIX != 0).then_some(SUFFIX),
    }
}

#[inline]
fn any_token_at(text: &[u8], from: usize) -> Token {
    let mut start = skip(text, from, SPACE);
    while text.get(start) == Some(&b'/') && text.get(start + 1) == Some(&b'/') {
        let line = memchr::memchr2(b'\n', b'\r', &text[start..]);
        start = line.map_or(text.len(), |length| skip(text, start + length, SPACE));
    }
    let token = |kind, end| Token { kind, start, end };
    let Some(&first) = text.get(start) else {
        return Token { kind: TokenKind::End, start: text.len(), end: text.len() };
    };
    let next = start + 1;
    let sigil = |kind| match text.get(next).and_then(|&first| name_class(first)) {
        Some(class) => token(kind, skip(text, next + 1, class)),
        None => token(TokenKind::Invalid(LexError::Name), next),
    };
    match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => token(TokenKind::Bare, skip(text, next, BARE)),
        b'%' => sigil(TokenKind::Percent),
        b'^' => sigil(TokenKind::Caret),
        b'!' => sigil(TokenKind::Bang),
        b'#' if text[next..].starts_with(b"-}") => token(TokenKind::MetadataEnd, start + 3),
        b'#' => sigil(TokenKind::Hash),
        b'0'..=b'9' => number(text, start),
        b'"' => string(text, TokenKind::String, start, next),
        b'@' => match text.get(next) {
            Some(b'"') => string(text, TokenKind::At, start, next + 1),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => token(TokenKind::At, skip(text, next, BARE)),
            _ => token(TokenKind::Invalid(LexError::SymbolName), next),
        },
        b'-' if text.get(next) == Some(&b'>') => token(TokenKind::Arrow, start + 2),
        b'{' if text[next..].starts_with(b"-#") => token(TokenKind::MetadataBegin, start + 3),
        b'.' if text[next..].starts_with(b"..") => token(TokenKind::Ellipsis, start + 3),
        _ => match TokenKind::single(first) {
            Some(kind) => token(kind, next),
            None => {
                let rest_of_character = text[next..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
                token(TokenKind::Invalid(LexError::Character), next + rest_of_character)
            }
        },
    }
}

fn number(text: &[u8], start: usize) -> Token {
    let token = |kind, end| Token { kind, start, end };
    if text[start..].starts_with(b"0x") && is(text, start + 2, HEX) {
        return token(TokenKind::Integer, skip(text, start + 2, HEX));
    }
    let point = skip(text, start, DIGIT);
    if text.get(point) != Some(&b'.') {
        return token(TokenKind::Integer, point);
    }
    let end = skip(text, point + 1, DIGIT);
    let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
    if matches!(text.get(end), Some(b'e' | b'E')) && is(text, exponent, DIGIT) {
        return token(TokenKind::Float, skip(text, exponent, DIGIT));
    }
    token(TokenKind::Float, end)
}

fn string(text: &[u8], kind: TokenKind, start: usize, mut at: usize) -> Token {
    let invalid = |error, at| Token { kind: TokenKind::Invalid(error), start: at, end: at };
    loop {
        let Some(length) = memchr::memchr3(b'"', b'\\', b'\n', &text[at..]) else {
            return invalid(LexError::UnclosedString, text.len());
        };
        at += length;
        match (text[at], text.get(at + 1)) {
            (b'"', _) => return Token { kind, start, end: at + 1 },
            (b'\n', _) => return invalid(LexError::UnclosedString, at),
            (_, Some(b'"' | b'\\' | b'n' | b't')) => at += 2,
            _ if is(text, at + 1, HEX) && is(text, at + 2, HEX) => at += 3,
            _ => return invalid(LexError::Escape, at),
        }
    }
}

static HEX_VALUES: [u8; 256] = {
    let mut values = [0xFF; 256];
    let mut digit = 0;
    while digit < 16 {
        values[b"0123456789abcdef"[digit] as usize] = digit as u8;
        values[b"0123456789ABCDEF"[digit] as usize] = digit as u8;
        digit += 1;
    }
    values
};

/// The bytes that a valid string token, or a bare name, stands for.
pub(crate) fn unquote(token: &str) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = token.as_bytes() else { return Cow::Borrowed(token.as_bytes()) };
    let mut rest = inside;
    if !rest.contains(&b'\\') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, tail) = match rest {
            [b'\\', b'n', tail @ ..] => (b'\n', tail),
            [b'\\', b't', tail @ ..] => (b'\t', tail),
            [b'\\', byte @ (b'"' | b'\\'), tail @ ..] => (*byte, tail),
            [b'\\', high, low, tail @ ..] => {
                (HEX_VALUES[usize::from(*high)] << 4 | HEX_VALUES[usize::from(*low)], tail)
            }
            [byte, tail @ ..] => (*byte, tail),
            [] => return Cow::Owned(bytes),
        };
        bytes.push(byte);
        rest = tail;
    }
}

/// The bytes of a string token of the form `"0x1F2E…"`.
pub(crate) fn unquote_hex(token: &str) -> Option<Vec<u8>> {
    let digits = token.strip_prefix('"')?.strip_suffix('"')?;
    // It passes over one `0x`, but would also do without.
    const_hex::decode(digits).ok().filter(|_| digits.starts_with("0x"))
}

/// Where the brackets that open at `start` close, in the body of a dialect's type or attribute.
/// The error is the place of the fault and what was expected there.
pub(crate) fn end_of_brackets(text: &[u8], start: usize) -> Result<usize, (usize, char)> {
    let mut closers = SmallVec::<[u8; 32]>::new();
    let mut at = start;
    loop {
        at = skip(text, at, UNBRACKETED);
        let wanted = char::from(closers.last().copied().unwrap_or(b'>'));
        match *text.get(at).ok_or((at, wanted))? {
            b'<' => closers.push(b'>'),
            b'[' => closers.push(b']'),
            b'(' => closers.push(b')'),
            b'{' => closers.push(b'}'),
            b'-' if text.get(at + 1) == Some(&b'>') => at += 1,
            // The `>=` of an integer set, which MLIR takes for a wrong bracket.
            b'>' if wanted == ')' && text.get(at + 1) == Some(&b'=') => {}
            closer @ (b'>' | b']' | b')' | b'}') if closers.pop() != Some(closer) => {
                return Err((at, wanted));
            }
            b'"' => match string(text, TokenKind::String, at, at + 1) {
                Token { kind: TokenKind::String, end, .. } => at = end - 1,
                invalid => return Err((invalid.start, '"')),
            },
            _ => {}
        }
        at += 1;
        if closers.is_empty() {
            return Ok(at);
        }
    }
}

/// A name in the body of an unknown dialect's type or attribute whose meaning lies elsewhere in the file.
pub(crate) enum BodyReference {
    /// `#name` or `!name`.
    Alias(Range<usize>),
    /// The name in `dense_resource<name>`.
    Resource(Range<usize>),
}

/// The references in `text` from `start` on, in order. What isn't made of MLIR's tokens is passed over.
pub(crate) fn body_references(text: &str, start: usize) -> Vec<BodyReference> {
    let bytes = text.as_bytes();
    let mut references = Vec::new();
    let body = &text[start..];
    if !body.contains(['#', '!']) && !body.contains("dense_resource") {
        return references;
    }
    // A body has no comments, so `//` hides nothing.
    let next_token = |from| token_at(bytes, skip(bytes, from, SPACE | SLASH));
    let mut token = next_token(start);
    while token.kind != TokenKind::End {
        let spelling = &bytes[token.start..token.end];
        let has_body = bytes.get(token.end) == Some(&b'<');
        match token.kind {
            TokenKind::Hash | TokenKind::Bang if !has_body && !spelling.contains(&b'.') => {
                references.push(BodyReference::Alias(token.start..token.end));
            }
            TokenKind::Bare if has_body && spelling == b"dense_resource" => {
                let name = token_at(bytes, token.end + 1);
                if matches!(name.kind, TokenKind::Bare | TokenKind::String) {
                    references.push(BodyReference::Resource(name.start..name.end));
                }
            }
            _ => {}
        }
        token = next_token(token.end.max(token.start + 1));
    }
    references
}
