//! MLIR's assembly format language, as far as ops, types and attributes share it: its grammar, and
//! errors that point into the string. What the elements mean is up to the macro that uses them.

pub mod ambiguity;
mod lexer;
mod parser;

use std::fmt::Display;

use syn::LitStr;

use crate::errors::Errors;

/// A range of bytes in a format string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub start: usize,
    pub end: usize,
}

/// A mistake in a format string.
#[derive(Debug)]
pub struct Mistake {
    pub place: Place,
    pub message: String,
}

impl Place {
    /// A mistake here.
    pub fn mistake(self, message: impl Display) -> Mistake {
        Mistake { place: self, message: message.to_string() }
    }
}

/// One element of a format.
#[derive(Debug)]
pub struct Element {
    pub kind: Kind,
    pub place: Place,
    /// The place of the `^` that makes this the anchor of its group.
    pub anchor: Option<Place>,
}

/// What an [`Element`] is.
#[derive(Debug)]
pub enum Kind {
    /// A keyword or punctuation in backticks.
    Literal(String),
    Whitespace(Whitespace),
    /// `$name`.
    Variable(String),
    /// `"expression"`: Rust code, as an argument of a custom directive.
    Code(String),
    /// Any directive but the two below, with its arguments.
    Directive(Directive, Vec<Element>),
    /// `custom<Name>(arguments)`.
    Custom(String, Vec<Element>),
    /// `oilist(clause | clause)`.
    OiList(Vec<Vec<Element>>),
    /// `(then)?` or `(then):(otherwise)?`.
    Group {
        then: Vec<Element>,
        otherwise: Vec<Element>,
    },
}

/// A literal that only steers the printer's spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whitespace {
    Space,
    NoSpace,
    Newline,
}

/// A directive that is spelt as a word, and perhaps arguments in parentheses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Directive {
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Operands,
    Results,
    Regions,
    Successors,
    Params,
    Type,
    FunctionalType,
    Qualified,
    Ref,
    Struct,
}

impl Directive {
    /// The directives of an op's format.
    pub const OF_OPS: &[Self] = &[
        Self::AttrDict,
        Self::AttrDictWithKeyword,
        Self::PropDict,
        Self::Operands,
        Self::Results,
        Self::Regions,
        Self::Successors,
        Self::Type,
        Self::FunctionalType,
        Self::Qualified,
        Self::Ref,
    ];

    /// The directives of a type's or an attribute's format.
    pub const OF_DATA: &[Self] = &[Self::Params, Self::Struct, Self::Qualified, Self::Ref];

    pub fn word(self) -> &'static str {
        match self {
            Self::AttrDict => "attr-dict",
            Self::AttrDictWithKeyword => "attr-dict-with-keyword",
            Self::PropDict => "prop-dict",
            Self::Operands => "operands",
            Self::Results => "results",
            Self::Regions => "regions",
            Self::Successors => "successors",
            Self::Params => "params",
            Self::Type => "type",
            Self::FunctionalType => "functional-type",
            Self::Qualified => "qualified",
            Self::Ref => "ref",
            Self::Struct => "struct",
        }
    }
}

/// A format string, and where it is written.
#[derive(Clone)]
pub struct Source {
    pub literal: LitStr,
    pub text: String,
}

impl Source {
    pub fn new(literal: LitStr) -> Self {
        Self { text: literal.value(), literal }
    }

    /// The elements of the format, which may use `directives`.
    pub fn parse(&self, directives: &[Directive], errors: &mut Errors) -> Option<Vec<Element>> {
        parser::parse(&self.text, directives).map_err(|mistake| self.report(&mistake, errors)).ok()
    }

    /// The place just after the last element, where something missing could go.
    pub fn end(&self) -> Place {
        let end = self.text.trim_end().len();
        Place { start: end, end }
    }

    /// The text at `place`.
    pub fn text_at(&self, place: Place) -> &str {
        self.text.get(place.start..place.end).unwrap_or_default()
    }

    /// Parses Rust code from the format. Its names resolve, and its errors show, where the string is.
    pub fn rust<T: syn::parse::Parse>(&self, code: &str) -> Option<T> {
        LitStr::new(code, self.literal.span()).parse().ok()
    }

    /// The format on one line, for documentation.
    pub fn one_line(&self) -> String {
        let lines: Vec<_> = self.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines.join(" ")
    }

    pub fn report(&self, mistake: &Mistake, errors: &mut Errors) {
        errors.at(&self.literal, self.render(mistake));
    }

    /// The message, then the line of the format with carets under the place. Stable Rust has no spans
    /// within a literal.
    pub fn render(&self, Mistake { place, message }: &Mistake) -> String {
        let (before, after) = self.text.split_at_checked(place.start).unwrap_or((&self.text, ""));
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let after = after.lines().next().unwrap_or_default();
        let marked = after.char_indices().take_while(|&(offset, _)| place.start + offset < place.end).count();
        let indent = " ".repeat(before.chars().count());
        format!("{message}\n  {before}{after}\n  {indent}{}", "^".repeat(marked.max(1)))
    }
}

/// The position of the one element of an optional group that is marked `^`, counted through both branches.
pub fn find_anchor(then: &[Element], otherwise: &[Element], group: Place) -> Result<usize, Mistake> {
    let mut anchors = then
        .iter()
        .chain(otherwise)
        .enumerate()
        .filter_map(|(index, element)| Some((index, element.anchor?)));
    match (anchors.next(), anchors.next()) {
        (Some((index, _)), None) => Ok(index),
        (_, Some((_, second))) => {
            Err(second.mistake("this optional group has two anchors; keep `^` on only one element"))
        }
        (None, _) => Err(group.mistake(
            "this optional group has no anchor; put `^` after the element whose presence decides whether the \
             group is printed",
        )),
    }
}
