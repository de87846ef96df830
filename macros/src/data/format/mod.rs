//! The format of a type, an attribute or a struct of parameters.
//!
//! Unlike an op's, it becomes code and not data, since each parameter has a Rust type of its own.

mod choices;
mod parser;
mod printer;
mod resolve;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, LitStr, Path};

pub use choices::{Analysis, Knowledge};

use super::model::{Data, Kind, Param};
use crate::errors::Errors;
use crate::format::{Directive, Place, Source, Whitespace, ambiguity};
use crate::op::table::default_value;
use crate::syntax::{split_type, unwrap_type};

/// How the parameters are read and written.
pub enum Syntax {
    Format(Format),
    Functions {
        parse: TokenStream,
        print: TokenStream,
    },
    /// A mistake in it has been reported.
    Broken,
}

impl Syntax {
    pub fn new(data: &Data, errors: &mut Errors) -> Self {
        match (&data.format, &data.parse, &data.print) {
            (_, None, None) => Format::new(data, errors).map_or(Self::Broken, Self::Format),
            (None, Some(parse), Some(print)) => {
                Self::Functions { parse: data.hook(parse), print: data.hook(print) }
            }
            _ => Self::Broken,
        }
    }
}

/// A format without mistakes.
pub struct Format {
    items: Vec<Item>,
    /// For each parameter, whether the format itself spells it, rather than a custom directive.
    pub spells: Vec<bool>,
    /// For each parameter, whether it keeps the prefix that its constraint makes needless.
    is_qualified: Vec<bool>,
    source: Source,
}

struct Item {
    kind: ItemKind,
    place: Place,
}

/// An element. Parameters go by their positions.
enum ItemKind {
    Literal(String),
    Whitespace(Whitespace),
    Param(usize),
    /// `params`: values, with commas between.
    Params(Vec<usize>),
    /// `struct(..)`: `key = value` pairs in any order.
    Struct(Vec<usize>),
    Custom(Path, Vec<Argument>),
    /// `anchor` counts through both branches.
    Group {
        then: Vec<Item>,
        anchor: usize,
        otherwise: Vec<Item>,
    },
}

enum Argument {
    Bound(usize),
    Ref(usize),
    Code(Box<Expr>),
}

impl Format {
    /// Parses and checks the format of `data`, or the one that it has by default.
    pub fn new(data: &Data, errors: &mut Errors) -> Option<Self> {
        let has_params = data.params.iter().any(|param| !param.is_self_type);
        let text = match data.kind {
            _ if !has_params => "",
            Kind::Param => "`(` params `)`",
            _ => "`<` params `>`",
        };
        let default = Source::new(LitStr::new(text, data.ident.span()));
        let source = data.format.as_ref().unwrap_or(&default);
        let elements = source.parse(Directive::OF_DATA, errors)?;
        let (format, mistakes) = resolve::resolve(data, source, &elements);
        mistakes.iter().for_each(|mistake| source.report(mistake, errors));
        format.filter(|_| mistakes.is_empty())
    }

    pub fn analyse<'a>(&self, data: &'a Data, knowledge: Knowledge) -> Analysis<'a> {
        Analysis::new(data, &self.items, knowledge)
    }

    /// The items that warn of its ambiguities.
    pub fn warnings(&self, data: &Data) -> TokenStream {
        let findings = self.analyse(data, Knowledge::All).findings;
        let consequence = "a value that would read back as another is refused when it is made";
        let warnings = ambiguity::warnings(&findings, &self.source, consequence);
        warnings.iter().map(|(warning, _)| warning.item(&data.ident, &data.attrs)).collect()
    }

    /// The literal that the format starts with.
    pub fn opening(&self) -> Option<&str> {
        if let ItemKind::Literal(text) = &self.items.first()?.kind { Some(text) } else { None }
    }
}

impl Item {
    /// The parameters that this element itself reads.
    fn params(&self) -> Vec<usize> {
        let bound =
            |argument: &Argument| if let Argument::Bound(index) = argument { Some(*index) } else { None };
        match &self.kind {
            ItemKind::Param(index) => vec![*index],
            ItemKind::Params(indices) | ItemKind::Struct(indices) => indices.clone(),
            ItemKind::Custom(_, arguments) => arguments.iter().filter_map(bound).collect(),
            _ => Vec::new(),
        }
    }

    fn is_whitespace(&self) -> bool {
        matches!(self.kind, ItemKind::Whitespace(_))
    }
}

impl Param {
    /// The default as a `Result`, where `__p` is a parser or a printer.
    fn default_result(&self, data: &Data) -> Option<TokenStream> {
        let value = self.default.as_ref()?;
        Some(default_value(&data.rt, value, &data.ident, &data.hook(&self.ty), &quote!(__p.context())))
    }

    /// The place `value` in the borrowed form that a custom directive takes.
    fn lend(&self, value: &TokenStream) -> TokenStream {
        match split_type(&self.ty) {
            _ if self.is_list() => quote!(#value.as_slice()),
            _ if unwrap_type(&self.ty, "Option").is_some() => quote!(#value.as_ref()),
            Some((name, _)) if name == "String" => quote!(#value.as_str()),
            _ => quote!(&#value),
        }
    }

    /// Whether the place `value` holds something that the text can't leave out.
    fn is_present(&self, data: &Data, index: usize, value: &TokenStream) -> TokenStream {
        let table = Data::table_name(index);
        match self.default_result(data) {
            Some(default) => quote!(!#default.is_ok_and(|__default| (#table.eq)(&#value, &__default))),
            None if self.is_list() => quote!(!#value.is_empty()),
            None if self.may_be_empty() => quote!(#value.is_some()),
            None => quote!(true),
        }
    }
}
