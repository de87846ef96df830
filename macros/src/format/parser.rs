//! The grammar of formats.

use super::lexer::{self, Token};
use super::{Directive, Element, Kind, Mistake, Place, Whitespace};
use crate::errors::{closest, suggestion};
use crate::syntax::is_bare_id;

/// Far above any real format, and low enough for the stack.
const MAX_DEPTH: usize = 32;

const PUNCTUATION: &[&str] =
    &[":", ",", "=", "<", ">", "(", ")", "[", "]", "{", "}", "?", "+", "-", "*", "|", "->", "..."];

type Result<T> = std::result::Result<T, Mistake>;

pub fn parse(text: &str, directives: &[Directive]) -> Result<Vec<Element>> {
    let mut parser = Parser { tokens: lexer::tokens(text)?, position: 0, depth: 0, directives };
    let elements = parser.sequence()?;
    match parser.peek() {
        (Token::End, _) => reject_anchors(&elements).map(|()| elements),
        (Token::Punct(')'), place) => {
            Err(place.mistake("this `)` closes nothing; to print one, write `)` in backticks"))
        }
        (_, place) => {
            Err(place.mistake("`|` separates the clauses of an `oilist`; to print one, put it in backticks"))
        }
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Place)>,
    position: usize,
    depth: usize,
    directives: &'a [Directive],
}

impl<'a> Parser<'a> {
    fn peek(&self) -> (Token<'a>, Place) {
        self.tokens[self.position]
    }

    fn next(&mut self) -> (Token<'a>, Place) {
        let token = self.peek();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    fn eat(&mut self, punct: char) -> Option<Place> {
        (self.peek().0 == Token::Punct(punct)).then(|| self.next().1)
    }

    fn expect(&mut self, punct: char, purpose: &str) -> Result<Place> {
        self.eat(punct).ok_or_else(|| self.peek().1.mistake(format!("expected `{punct}` {purpose}")))
    }

    fn sequence(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !matches!(self.peek().0, Token::End | Token::Punct(')' | '|')) {
            elements.push(self.element()?);
        }
        Ok(elements)
    }

    fn element(&mut self) -> Result<Element> {
        let (token, first) = self.next();
        if self.depth == MAX_DEPTH {
            return Err(first.mistake(format!("the format nests more than {MAX_DEPTH} levels deep")));
        }
        self.depth += 1;
        let kind = match token {
            Token::Literal(text) => literal(text, first)?,
            Token::Variable(name) => Kind::Variable(name.to_owned()),
            Token::Code(code) => Kind::Code(code.replace("\\\"", "\"").replace("\\\\", "\\")),
            Token::Word("custom") => self.custom()?,
            Token::Word("oilist") if self.directives.contains(&Directive::AttrDict) => self.oilist()?,
            Token::Word(word) => self.directive(word, first)?,
            Token::Punct('(') => self.group()?,
            Token::End | Token::Punct(')') => return Err(first.mistake("expected a variable or a directive")),
            Token::Punct(punct) => {
                return Err(first.mistake(format!("unexpected `{punct}`; to print it, put it in backticks")));
            }
        };
        self.depth -= 1;
        let place = Place { start: first.start, end: self.tokens[self.position - 1].1.end };
        Ok(Element { kind, place, anchor: self.eat('^') })
    }

    fn group(&mut self) -> Result<Kind> {
        let then = self.sequence()?;
        self.expect(')', "to close the optional group")?;
        let mut otherwise = Vec::new();
        if self.eat(':').is_some() {
            self.expect('(', "to open the else branch of the optional group")?;
            otherwise = self.sequence()?;
            self.expect(')', "to close the else branch")?;
        }
        let end = self.tokens[self.position - 1].1.end;
        let message = "expected `?` after an optional group; to print parentheses, put each in backticks";
        self.eat('?').ok_or_else(|| Place { start: end, end }.mistake(message))?;
        Ok(Kind::Group { then, otherwise })
    }

    fn custom(&mut self) -> Result<Kind> {
        self.expect('<', "and a name after `custom`, as in `custom<Name>($field)`")?;
        let mut path = String::new();
        loop {
            match self.next() {
                (Token::Word(word), _) => path.push_str(word),
                (_, place) => {
                    return Err(place.mistake("expected the name of the type that has `parse` and `print`"));
                }
            }
            if self.eat(':').is_none() {
                break;
            }
            self.expect(':', "to make the `::` of a path")?;
            path.push_str("::");
        }
        self.expect('>', "after the name of the custom directive")?;
        Ok(Kind::Custom(path, self.arguments("custom<..>")?))
    }

    fn oilist(&mut self) -> Result<Kind> {
        self.expect('(', "after `oilist`")?;
        let mut clauses = vec![self.sequence()?];
        while self.eat('|').is_some() {
            clauses.push(self.sequence()?);
        }
        self.expect(')', "to close `oilist(`")?;
        clauses.iter().try_for_each(|clause| reject_anchors(clause))?;
        Ok(Kind::OiList(clauses))
    }

    fn directive(&mut self, word: &str, place: Place) -> Result<Kind> {
        let Some(&directive) = self.directives.iter().find(|directive| directive.word() == word) else {
            return Err(place.mistake(self.unknown_directive(word)));
        };
        let (count, example) = match directive {
            Directive::Type | Directive::Qualified | Directive::Ref => (Some(1), "$field"),
            Directive::FunctionalType => (Some(2), "$inputs, $outputs"),
            Directive::Struct => (None, "params"),
            _ => return Ok(Kind::Directive(directive, Vec::new())),
        };
        let arguments = self.arguments(word)?;
        if arguments.is_empty() || count.is_some_and(|count| count != arguments.len()) {
            return Err(place.mistake(format!("wrong number of arguments; write `{word}({example})`")));
        }
        Ok(Kind::Directive(directive, arguments))
    }

    fn unknown_directive(&self, word: &str) -> String {
        let mut words: Vec<_> = self.directives.iter().map(|directive| directive.word()).collect();
        words.push("custom");
        words.extend(self.directives.contains(&Directive::AttrDict).then_some("oilist"));
        let help = suggestion(word, "directives", words.iter().copied());
        if closest(word, words).is_some() {
            return format!("unknown directive `{word}`; {help}");
        }
        format!("unknown directive `{word}`; a keyword goes in backticks, and a field is written `${word}`")
    }

    fn arguments(&mut self, directive: &str) -> Result<Vec<Element>> {
        self.expect('(', &format!("after `{directive}`"))?;
        let mut arguments = Vec::new();
        while self.eat(')').is_none() {
            if !arguments.is_empty() && self.eat(',').is_none() {
                return Err(self.peek().1.mistake(format!("expected `)` to close `{directive}(`")));
            }
            arguments.push(self.element()?);
        }
        reject_anchors(&arguments)?;
        Ok(arguments)
    }
}

fn literal(text: &str, place: Place) -> Result<Kind> {
    match text {
        "" => Ok(Kind::Whitespace(Whitespace::NoSpace)),
        " " => Ok(Kind::Whitespace(Whitespace::Space)),
        "\n" | "\\n" => Ok(Kind::Whitespace(Whitespace::Newline)),
        _ if PUNCTUATION.contains(&text) || is_bare_id(text) => Ok(Kind::Literal(text.to_owned())),
        _ => Err(place.mistake(format!(
            "invalid literal; a literal is one keyword, or one of {}",
            PUNCTUATION.join(" ")
        ))),
    }
}

fn reject_anchors(elements: &[Element]) -> Result<()> {
    match elements.iter().find_map(|element| element.anchor) {
        Some(place) => {
            Err(place
                .mistake("`^` marks the anchor of an optional group, and belongs directly inside `(..)?`"))
        }
        None => Ok(()),
    }
}
