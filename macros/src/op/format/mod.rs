//! An op's format, with its variables resolved to fields.

mod choices;
mod directive;
mod groups;
mod neighbours;
mod resolve;
mod table;

use proc_macro2::TokenStream;
use syn::{Expr, Path};

use super::model::Op;
use crate::errors::Errors;
use crate::format::ambiguity::{self, Finding};
use crate::format::{Directive, Place, Source, Whitespace};

/// A format without mistakes.
pub struct Format {
    pub items: Vec<Item>,
    /// For each field, whether its types are printed.
    pub prints_types: Vec<bool>,
    /// The checks that need to know the constraints.
    pub assertions: TokenStream,
    /// Where its text may not read back.
    findings: Vec<Finding>,
    /// Whether its parser looks out for the results of the next op.
    looks_ahead: bool,
}

/// One element of an op's format.
pub struct Item {
    pub kind: ItemKind,
    pub place: Place,
}

pub enum ItemKind {
    Literal(String),
    Whitespace(Whitespace),
    AttrDict {
        with_keyword: bool,
    },
    PropDict,
    /// An operand, attribute, region or successor, by its place among the fields.
    Field {
        index: usize,
        is_qualified: bool,
    },
    Operands,
    Regions,
    Successors,
    Types {
        of: Values,
        is_qualified: bool,
    },
    FunctionalType(Values, Values),
    Custom(Path, Vec<Argument>),
    /// `anchor` counts through both branches.
    Group {
        then: Vec<Item>,
        anchor: usize,
        otherwise: Vec<Item>,
    },
    /// The clauses, each of which starts with a literal.
    OiList(Vec<Vec<Item>>),
}

/// What a type directive applies to.
#[derive(Clone, Copy)]
pub enum Values {
    Field(usize),
    Operands,
    Results,
}

/// An argument of a custom directive.
pub enum Argument {
    /// Something that the directive parses.
    Bound(Item),
    /// Something that was parsed before.
    Ref(Item),
    Code(Box<Expr>),
}

impl Format {
    /// Parses and checks the format of `op`.
    pub fn new(op: &Op, source: &Source, errors: &mut Errors) -> Option<Self> {
        let elements = source.parse(Directive::OF_OPS, errors)?;
        let (items, prints_types, mut mistakes) = resolve::resolve(op, source, &elements);
        let mut assertions = TokenStream::new();
        // What failed to resolve is missing from `items`, so their neighbours are not the real ones.
        if let Some(items) = &items {
            groups::check(op, items, &mut mistakes);
            assertions = neighbours::check(op, source, items, &mut mistakes);
        }
        mistakes.sort_by_key(|mistake| mistake.place.start);
        mistakes.iter().for_each(|mistake| source.report(mistake, errors));
        let items = items.filter(|_| mistakes.is_empty())?;
        let (findings, looks_ahead) = choices::findings(op, &items);
        Some(Self { items, prints_types, assertions, findings, looks_ahead })
    }

    /// The items that warn of its ambiguities: with `needs_next_op` those that a terminator is spared, else the rest.
    pub fn warnings(&self, op: &Op, needs_next_op: bool) -> TokenStream {
        let Some(source) = &op.format else { return TokenStream::new() };
        let consequence = "where that would change an op, it prints in generic form";
        let mut items = TokenStream::new();
        for (warning, finding) in ambiguity::warnings(&self.findings, source, consequence) {
            if finding.needs_next_op() == needs_next_op {
                items.extend(warning.item(&op.item.name, &op.item.attrs));
            }
        }
        items
    }
}

impl Item {
    fn is_whitespace(&self) -> bool {
        matches!(self.kind, ItemKind::Whitespace(_))
    }

    fn literal(&self) -> Option<&str> {
        if let ItemKind::Literal(text) = &self.kind { Some(text) } else { None }
    }
}

impl Argument {
    /// What the directive parses.
    fn bound(arguments: &[Self]) -> impl Iterator<Item = &Item> {
        arguments
            .iter()
            .filter_map(|argument| if let Self::Bound(item) = argument { Some(item) } else { None })
    }
}
