//! Reads a format as a tree, and writes it back.

use crate::rust::names;

/// Less than the macros allow, and more than any real format has.
const MAX_DEPTH: usize = 24;
const PUNCTUATION: &str = ": , = < > ( ) [ ] { } ? + - * | -> ...";

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Literal(String),
    /// A literal that only steers the spacing.
    Space(String),
    Variable(String),
    /// A word, with any arguments.
    Directive(String, Vec<Element>),
    Custom(String, Vec<Element>),
    /// A string among the arguments of a custom directive.
    Code,
    OiList(Vec<Vec<Element>>),
    /// `anchor` counts through both branches.
    Group {
        then: Vec<Element>,
        otherwise: Vec<Element>,
        anchor: usize,
    },
}

impl Element {
    pub fn is_literal(&self, text: &str) -> bool {
        matches!(self, Element::Literal(own) if own == text)
    }

    pub fn qualified(self) -> Element {
        Element::Directive("qualified".into(), vec![self])
    }

    /// What `qualified` is of, or else itself.
    pub fn unqualified(&self) -> &Element {
        match self {
            Element::Directive(word, inner) if word == "qualified" && inner.len() == 1 => &inner[0],
            _ => self,
        }
    }
}

/// The first element that is no spacing.
pub fn opening(elements: &[Element]) -> Option<&Element> {
    elements.iter().find(|element| !matches!(element, Element::Space(_)))
}

pub fn parse(text: &str) -> Result<Vec<Element>, String> {
    let mut parser = Parser { rest: text, depth: 0 };
    let read = parser.sequence().filter(|(_, anchors)| anchors.is_empty() && parser.rest.trim().is_empty());
    read.map(|(elements, _)| elements)
        .ok_or_else(|| "its format is not of the language that Odessa reads".into())
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: char) -> Option<()> {
        self.eat(sign).then_some(())
    }

    /// Reads up to `end`, and over it.
    fn until(&mut self, end: char) -> Option<&'a str> {
        let (read, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(read)
    }

    fn word(&mut self, also: char) -> Option<String> {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == also;
        let (word, rest) =
            self.rest.split_at(self.rest.find(|it| !is_in_word(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        (!word.is_empty()).then(|| word.to_owned())
    }

    /// Elements up to a `)`, a `|` or the end, and the places of those that are marked `^`.
    fn sequence(&mut self) -> Option<(Vec<Element>, Vec<usize>)> {
        let mut elements = Vec::new();
        let mut anchors = Vec::new();
        while self.rest.trim_start().starts_with(|next| next != ')' && next != '|') {
            elements.push(self.element()?);
            anchors.extend(self.eat('^').then_some(elements.len() - 1));
        }
        Some((elements, anchors))
    }

    fn element(&mut self) -> Option<Element> {
        self.depth += 1;
        let element = (self.depth <= MAX_DEPTH).then(|| self.element_within_limit()).flatten();
        self.depth -= 1;
        element
    }

    fn element_within_limit(&mut self) -> Option<Element> {
        if self.eat('`') {
            return match self.until('`')? {
                space @ ("" | " ") => Some(Element::Space(space.into())),
                "\n" | "\\n" => Some(Element::Space("\\n".into())),
                text if names::is_keyword(text) || PUNCTUATION.split(' ').any(|it| it == text) => {
                    Some(Element::Literal(text.into()))
                }
                _ => None,
            };
        }
        if self.eat('$') {
            return self.word('_').map(Element::Variable);
        }
        if self.eat('"') {
            while self.until('"')?.ends_with('\\') {}
            return Some(Element::Code);
        }
        if self.eat('(') {
            return self.group();
        }
        match self.word('-')?.as_str() {
            "custom" => {
                self.expect('<')?;
                Some(Element::Custom(self.until('>')?.trim().into(), self.arguments()?))
            }
            "oilist" => self.oilist(),
            word @ ("type" | "functional-type" | "qualified" | "ref" | "struct") => {
                Some(Element::Directive(word.into(), self.arguments()?))
            }
            word => Some(Element::Directive(word.into(), Vec::new())),
        }
    }

    fn arguments(&mut self) -> Option<Vec<Element>> {
        self.expect('(')?;
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if !arguments.is_empty() {
                self.expect(',')?;
            }
            arguments.push(self.element()?);
        }
        Some(arguments)
    }

    fn group(&mut self) -> Option<Element> {
        let (then, mut anchors) = self.sequence()?;
        self.expect(')')?;
        let mut otherwise = Vec::new();
        if self.eat(':') {
            self.expect('(')?;
            let (elements, more) = self.sequence()?;
            self.expect(')')?;
            anchors.extend(more.iter().map(|place| then.len() + place));
            otherwise = elements;
        }
        self.expect('?')?;
        let [anchor] = anchors[..] else { return None };
        Some(Element::Group { then, otherwise, anchor })
    }

    fn oilist(&mut self) -> Option<Element> {
        self.expect('(')?;
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat('|') {
            clauses.push(self.sequence().filter(|(_, anchors)| anchors.is_empty())?.0);
        }
        self.expect(')')?;
        Some(Element::OiList(clauses))
    }
}

/// The format as pieces, between any two of which a line may break.
pub fn write(elements: &[Element]) -> Vec<String> {
    elements.iter().flat_map(pieces).collect()
}

fn pieces(element: &Element) -> Vec<String> {
    let call = |callee: &str, arguments: &[Element]| {
        let each = arguments.iter().map(|argument| pieces(argument).join(" ") + ",");
        let mut all = enclosed(&format!("{callee}("), each.collect(), "");
        if let Some(last) = all.last_mut() {
            *last = last.trim_end_matches(',').to_owned() + ")";
        }
        all
    };
    match element {
        Element::Literal(text) | Element::Space(text) => vec![format!("`{text}`")],
        Element::Variable(name) => vec![format!("${name}")],
        Element::Directive(word, arguments) if arguments.is_empty() => vec![word.clone()],
        Element::Directive(word, arguments) => call(word, arguments),
        Element::Custom(name, arguments) => call(&format!("custom<{name}>"), arguments),
        Element::Code => Vec::new(),
        Element::OiList(clauses) => {
            let clauses: Vec<_> = clauses.iter().map(|clause| write(clause)).collect();
            enclosed("oilist(", clauses.join(&"|".to_owned()), ")")
        }
        Element::Group { then, otherwise, anchor } => {
            let branch = |elements: &[Element], first: usize| {
                let marked =
                    |(place, element)| enclosed("", pieces(element), if place == *anchor { "^" } else { "" });
                (first..).zip(elements).flat_map(marked).collect::<Vec<_>>()
            };
            if otherwise.is_empty() {
                return enclosed("(", branch(then, 0), ")?");
            }
            [
                enclosed("(", branch(then, 0), ")"),
                vec![":".into()],
                enclosed("(", branch(otherwise, then.len()), ")?"),
            ]
            .concat()
        }
    }
}

fn enclosed(open: &str, mut pieces: Vec<String>, close: &str) -> Vec<String> {
    if pieces.is_empty() {
        pieces.push(String::new());
    }
    pieces[0].insert_str(0, open);
    let last = pieces.len() - 1;
    pieces[last] += close;
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_is_written_as_it_was_read() {
        let text = "$a (`,` `` $b^) : (`none`)? oilist(`x` $x | `y` `\\n` $y) attr-dict functional-type(operands, $r) custom<A>($a)";
        assert_eq!(write(&parse(&text.replace(" $", "\n  $")).unwrap()).join(" "), text);
    }

    #[test]
    fn what_the_macros_would_refuse_is_refused() {
        let deep = "(".repeat(100_000);
        for text in
            ["`a b`", "`@`", "($a)?", "($a^ $b^)?", "$a^", "($a^)", "type($a", "`", "$", "a)", "\"", &deep]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
