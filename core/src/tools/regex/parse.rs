//! The syntax of POSIX extended regexes. What LLVM refuses is refused, such as `a*?`, `a|` and `[z-a]`.

use std::fmt;
use std::ops::RangeInclusive;

use super::node::{ByteSet, Node};

/// POSIX's `RE_DUP_MAX`.
const MAX_REPEAT_COUNT: usize = 255;
/// Parsing and matching recurse once for each open parenthesis.
const MAX_NESTING: usize = 64;

/// A parsed regex, to become part of a [`Regex`](super::Regex).
#[derive(Default)]
pub(in crate::tools) struct Fragment {
    pub(super) nodes: Vec<Node>,
    /// How many pairs of parentheses it has.
    #[cfg_attr(not(feature = "testing"), allow(dead_code))]
    pub groups: usize,
}

pub(in crate::tools) enum RegexError {
    Invalid(&'static str),
    /// LLVM knows this, and we don't.
    Unimplemented(&'static str),
}

impl fmt::Display for RegexError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RegexError::Invalid(problem) => write!(f, "invalid regex: {problem}"),
            RegexError::Unimplemented(what) => write!(f, "{what} in a regex is not implemented"),
        }
    }
}

type Result<T> = std::result::Result<T, RegexError>;

impl Fragment {
    pub fn parse(source: &str) -> Result<Fragment> {
        let mut reader = Reader { rest: source.as_bytes(), groups: 0, depth: 0 };
        let nodes = reader.alternatives()?;
        if !reader.rest.is_empty() {
            return Err(RegexError::Invalid("a ')' has no '('"));
        }
        Ok(Fragment { nodes, groups: reader.groups })
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    groups: usize,
    depth: usize,
}

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text.as_bytes()) else { return false };
        self.rest = rest;
        true
    }

    fn next(&mut self, problem_at_end: &'static str) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or(RegexError::Invalid(problem_at_end))
    }

    fn alternatives(&mut self) -> Result<Vec<Node>> {
        let mut alternatives = vec![self.sequence()?];
        while self.eat("|") {
            alternatives.push(self.sequence()?);
        }
        Ok(if alternatives.len() == 1 {
            alternatives.remove(0)
        } else {
            vec![Node::Alternatives(alternatives)]
        })
    }

    fn sequence(&mut self) -> Result<Vec<Node>> {
        if self.is_at_end_of_sequence() {
            return Err(RegexError::Invalid("it is empty, or an alternative is"));
        }
        let mut nodes = Vec::new();
        while !self.is_at_end_of_sequence() {
            let is_caret = self.rest.starts_with(b"^");
            let atom = self.atom()?;
            if self.is_at_repetition() && !is_caret {
                nodes.push(self.repetition(atom)?);
            } else {
                nodes.extend(atom);
            }
        }
        Ok(nodes)
    }

    fn is_at_end_of_sequence(&self) -> bool {
        matches!(self.rest, [] | [b'|' | b')', ..])
    }

    /// A brace is a plain letter unless a digit follows it.
    fn is_at_repetition(&self) -> bool {
        matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn atom(&mut self) -> Result<Vec<Node>> {
        if self.is_at_repetition() {
            return Err(RegexError::Invalid("there is nothing to repeat; POSIX has no '*?' or '(?'"));
        }
        let letter = |byte| Node::Byte(ByteSet { ranges: vec![byte..=byte], is_negated: false });
        let node = match self.next("it ends too early")? {
            b'(' => return self.group(),
            b'[' => self.bracket_expression()?,
            b'^' => Node::LineStart,
            b'$' => Node::LineEnd,
            b'.' => Node::Byte(ByteSet { ranges: Vec::new(), is_negated: true }),
            b'\\' => match self.next("it ends in a backslash")? {
                b'1'..=b'9' => return Err(RegexError::Unimplemented("a back reference such as '\\1'")),
                escaped => letter(escaped),
            },
            plain => letter(plain),
        };
        Ok(vec![node])
    }

    fn group(&mut self) -> Result<Vec<Node>> {
        if self.depth == MAX_NESTING {
            return Err(RegexError::Unimplemented("so deep a nest of parentheses"));
        }
        self.groups += 1;
        if self.eat(")") {
            return Ok(Vec::new());
        }
        self.depth += 1;
        let nodes = self.alternatives()?;
        self.depth -= 1;
        if self.eat(")") { Ok(nodes) } else { Err(RegexError::Invalid("a '(' has no ')'")) }
    }

    fn repetition(&mut self, body: Vec<Node>) -> Result<Node> {
        let (min, max) = match self.next("it ends too early")? {
            b'*' => (0, None),
            b'+' => (1, None),
            b'?' => (0, Some(1)),
            _ => self.bounds()?,
        };
        Ok(Node::Repeat { body, min, max })
    }

    /// Reads `2}`, `2,}` or `2,5}`.
    fn bounds(&mut self) -> Result<(usize, Option<usize>)> {
        let min = self.count()?.unwrap_or_default();
        let max = if self.eat(",") { self.count()? } else { Some(min) };
        if !self.eat("}") {
            return Err(RegexError::Invalid("a '{' has no '}'; before a closing '}}', write '(a{2})'"));
        }
        if max.is_some_and(|max| max < min) {
            return Err(RegexError::Invalid("the counts of a repetition are out of order"));
        }
        Ok((min, max))
    }

    fn count(&mut self) -> Result<Option<usize>> {
        let mut count = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            self.rest = rest;
            count = Some(count.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            if count > Some(MAX_REPEAT_COUNT) {
                return Err(RegexError::Invalid("a repetition counts to 255 at most"));
            }
        }
        Ok(count)
    }

    /// Reads what follows a `[`. A backslash is a plain letter here, and so are a leading `]` and an outer `-`.
    fn bracket_expression(&mut self) -> Result<Node> {
        if self.eat("[:<:]]") || self.eat("[:>:]]") {
            return Err(RegexError::Unimplemented("a word boundary such as '[[:<:]]'"));
        }
        let is_negated = self.eat("^");
        let mut ranges = Vec::new();
        if self.eat("]") {
            ranges.push(b']'..=b']');
        } else if self.eat("-") {
            ranges.push(b'-'..=b'-');
        }
        while !self.eat("]") {
            if self.eat("-]") {
                ranges.push(b'-'..=b'-');
                break;
            } else if self.eat("[:") {
                ranges.extend_from_slice(self.named_class()?);
            } else {
                ranges.push(self.range()?);
            }
        }
        Ok(Node::Byte(ByteSet { ranges, is_negated }))
    }

    /// Reads `a` or `a-z`.
    fn range(&mut self) -> Result<RangeInclusive<u8>> {
        if self.rest.starts_with(b"-") {
            return Err(RegexError::Invalid("a '-' in brackets stands first, last or in a range"));
        }
        let first = self.bracketed_byte()?;
        let is_range = !self.rest.starts_with(b"-]") && self.eat("-");
        let last = if is_range { self.bracketed_byte()? } else { first };
        if first <= last { Ok(first..=last) } else { Err(RegexError::Invalid("a range runs backwards")) }
    }

    fn bracketed_byte(&mut self) -> Result<u8> {
        if matches!(self.rest, [b'[', b'.' | b'=', ..]) {
            return Err(RegexError::Unimplemented("a collating element such as '[.a.]' or '[=a=]'"));
        }
        self.next("a '[' has no ']'")
    }

    /// Reads what follows a `[:`.
    fn named_class(&mut self) -> Result<&'static [RangeInclusive<u8>]> {
        const CLASSES: &[(&str, &[RangeInclusive<u8>])] = &[
            ("alnum:]", &[b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z']),
            ("alpha:]", &[b'A'..=b'Z', b'a'..=b'z']),
            ("blank:]", &[b' '..=b' ', b'\t'..=b'\t']),
            ("cntrl:]", &[0x01..=0x1F, 0x7F..=0x7F]),
            ("digit:]", &[b'0'..=b'9']),
            ("graph:]", &[b'!'..=b'~']),
            ("lower:]", &[b'a'..=b'z']),
            ("print:]", &[b' '..=b'~']),
            ("punct:]", &[b'!'..=b'/', b':'..=b'@', b'['..=b'`', b'{'..=b'~']),
            ("space:]", &[b' '..=b' ', b'\t'..=b'\r']),
            ("upper:]", &[b'A'..=b'Z']),
            ("xdigit:]", &[b'0'..=b'9', b'A'..=b'F', b'a'..=b'f']),
        ];
        let class = CLASSES.iter().find(|(name, _)| self.eat(name));
        class.map(|&(_, ranges)| ranges).ok_or(RegexError::Invalid("expected a class such as '[:digit:]'"))
    }
}
