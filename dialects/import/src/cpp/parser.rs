//! The grammar of expressions.

use std::ops::Range;

use super::lexer::{self, is_word};
use super::{Expr, Kind};

/// The binary operators, the loosest first.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["&&"], &["|"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/"]];

/// Longer code is not looked into. This bounds the depth of the tree, and so of all that walks it.
const MAX_TOKENS: usize = 1000;
const MAX_NESTING: usize = 32;

pub fn parse(source: &str) -> Expr {
    let tokens = lexer::tokens(source);
    Parser { source, tokens: &tokens, next: 0, depth: 0 }.whole()
}

struct Parser<'a> {
    source: &'a str,
    tokens: &'a [Range<usize>],
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn token(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |range| &self.source[range.clone()])
    }

    fn peek(&self) -> &'a str {
        self.token(self.next)
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.next += usize::from(is_next);
        is_next
    }

    fn text(&self, tokens: Range<usize>) -> String {
        match &self.tokens[tokens] {
            [] => String::new(),
            [first, .., last] => self.source[first.start..last.end].to_owned(),
            [only] => self.source[only.clone()].to_owned(),
        }
    }

    fn since(&self, start: usize, kind: Kind) -> Expr {
        Expr { kind, text: self.text(start..self.next) }
    }

    /// All the tokens, as one expression.
    fn whole(mut self) -> Expr {
        let is_small = self.tokens.len() <= MAX_TOKENS && self.depth <= MAX_NESTING;
        match is_small.then(|| self.binary(0)).flatten() {
            Some(expr) if self.next == self.tokens.len() => expr,
            _ => Expr { kind: Kind::Other, text: self.text(0..self.tokens.len()) },
        }
    }

    /// If `open` is next, skips to after its closing bracket, and gives a parser of what is between.
    fn bracketed(&mut self, open: &str) -> Option<Parser<'a>> {
        let start = self.next + 1;
        let mut open_count = 0;
        let length =
            (self.next..self.tokens.len()).take_while(|_| self.peek() == open).position(|index| {
                open_count += nesting(self.token(index));
                open_count == 0
            })?;
        self.next = start + length;
        Some(Parser {
            source: self.source,
            tokens: &self.tokens[start..self.next - 1],
            next: 0,
            depth: self.depth + 1,
        })
    }

    /// All the tokens, as expressions with commas between them.
    fn items(mut self) -> Vec<Expr> {
        let mut items = Vec::new();
        while self.next < self.tokens.len() {
            let start = self.next;
            let item = (self.depth <= MAX_NESTING).then(|| self.binary(0)).flatten();
            match item.filter(|_| self.eat(",") || self.next == self.tokens.len()) {
                Some(item) => items.push(item),
                None => {
                    self.next = self.tokens.len();
                    items.push(self.since(start, Kind::Other));
                }
            }
        }
        items
    }

    fn binary(&mut self, level: usize) -> Option<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let start = self.next;
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.binary(level + 1)?;
            left = self.since(start, Kind::Binary(operator, left.into(), right.into()));
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let start = self.next;
        while self.eat("!") || self.eat("-") {}
        let signs = start..self.next;
        let mut expr = self.postfix()?;
        for sign in signs.rev() {
            let kind = match (self.token(sign), &expr.kind) {
                ("!", _) => Kind::Not(expr.into()),
                (_, Kind::Int(value)) => Kind::Int(-value),
                (_, Kind::Float(value)) => Kind::Float(-value),
                _ => Kind::Other,
            };
            expr = self.since(sign, kind);
        }
        Some(expr)
    }

    fn postfix(&mut self) -> Option<Expr> {
        let start = self.next;
        let mut expr = self.primary()?;
        loop {
            let kind = if let Some(arguments) = self.bracketed("(") {
                Kind::Call(expr.into(), arguments.items())
            } else if let Some(index) = self.bracketed("[") {
                Kind::Index(expr.into(), index.whole().into())
            } else if self.eat(".") || self.eat("->") {
                self.eat("template");
                Kind::Member(expr.into(), self.word()?.to_owned(), self.templates())
            } else {
                return Some(expr);
            };
            expr = self.since(start, kind);
        }
    }

    fn primary(&mut self) -> Option<Expr> {
        let start = self.next;
        let token = self.peek();
        let kind = match token.chars().next()? {
            '(' => return Some(self.bracketed("(")?.whole()),
            '{' => Kind::List(self.bracketed("{")?.items()),
            '[' => self.lambda()?,
            '"' | '0'..='9' => {
                self.next += 1;
                string(token).or_else(|| number(token))?
            }
            _ => self.path()?,
        };
        Some(self.since(start, kind))
    }

    fn word(&mut self) -> Option<&'a str> {
        let word = Some(self.peek()).filter(|token| token.starts_with(is_word))?;
        self.next += 1;
        Some(word)
    }

    fn path(&mut self) -> Option<Kind> {
        self.eat("::");
        let mut segments = vec![self.word()?];
        while self.eat("::") {
            segments.push(self.word()?);
        }
        Some(Kind::Name(segments.join("::"), self.templates()))
    }

    /// Reads template arguments, if a `<` is next and only what types are made of stands before its `>`.
    fn templates(&mut self) -> Vec<String> {
        let mut arguments = Vec::new();
        let mut start = self.next + 1;
        let mut open_count = 0;
        for index in (self.next..self.tokens.len()).take_while(|_| self.peek() == "<").collect::<Vec<_>>() {
            match self.token(index) {
                "<" => open_count += 1,
                "," | ">" if open_count == 1 => {
                    arguments.push(self.text(start..index));
                    start = index + 1;
                    if self.token(index) == ">" {
                        self.next = start;
                        return arguments;
                    }
                }
                ">" => open_count -= 1,
                "," | "::" => {}
                token if token.starts_with(is_word) => {}
                _ => break,
            }
        }
        Vec::new()
    }

    fn lambda(&mut self) -> Option<Kind> {
        self.bracketed("[")?;
        let parameters = self.bracketed("(")?;
        let parameter = parameters.token(parameters.tokens.len().checked_sub(1)?);
        if self.eat("->") {
            self.path()?;
        }
        let mut body = self.bracketed("{")?;
        let last = body.tokens.len().checked_sub(1)?;
        if body.peek() != "return" || body.token(last) != ";" {
            return None;
        }
        body.tokens = &body.tokens[1..last];
        Some(Kind::Lambda(parameter.to_owned(), body.whole().into()))
    }
}

/// By how much `token` changes the number of open brackets.
fn nesting(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

fn string(token: &str) -> Option<Kind> {
    let mut letters = token.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => match letters.next()? {
                'n' => '\n',
                't' => '\t',
                escaped @ ('"' | '\'' | '\\') => escaped,
                _ => return None,
            },
            _ => letter,
        });
    }
    Some(Kind::Text(text))
}

fn number(token: &str) -> Option<Kind> {
    let lower = token.to_ascii_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']);
    let int = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(digits), _) => u64::from_str_radix(digits, 16),
        (_, Some(digits)) => u64::from_str_radix(digits, 2),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let float = || lower.trim_end_matches('f').parse().ok().filter(|value: &f64| value.is_finite());
    int.ok().map(|value| Kind::Int(value.into())).or_else(|| float().map(Kind::Float))
}
