//! The format of a type, an attribute or a struct of parameters as the choices that its parser makes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::{Item, ItemKind};
use crate::data::model::Data;
use crate::format::Place;
use crate::format::ambiguity::{self, Finding, Follower, Follows, Node, Part, Reach, Start};
use crate::syntax::{split_type, unwrap_type};

/// How much is asked of the parameters' types.
#[derive(Clone, Copy, PartialEq)]
pub enum Knowledge {
    All,
    /// Only of those that Odessa itself gives a syntax. A definition may hold a list of its own kind, and the constants
    /// that it offers to others must not depend on themselves.
    Builtin,
}

/// What is known of a format's text.
pub struct Analysis<'a> {
    data: &'a Data,
    knowledge: Knowledge,
    nodes: Vec<Node>,
    /// The `Edges` of each parameter that the format spells.
    spelled: Vec<TokenStream>,
    has_unbalanced_brackets: bool,
    pub findings: Vec<Finding>,
}

impl<'a> Analysis<'a> {
    pub(super) fn new(data: &'a Data, items: &[Item], knowledge: Knowledge) -> Self {
        let mut analysis = Analysis {
            data,
            knowledge,
            nodes: Vec::new(),
            spelled: Vec::new(),
            has_unbalanced_brackets: false,
            findings: Vec::new(),
        };
        analysis.nodes = analysis.sequence(items, None);
        analysis.findings.extend(ambiguity::find(&data.rt, &analysis.nodes, Vec::new()));
        analysis
    }

    /// A constant expression: whether some value may read back as another.
    pub fn may_misread(&self) -> TokenStream {
        let Analysis { spelled, has_unbalanced_brackets, .. } = self;
        let is_ambiguous = ambiguity::any_possible(&self.findings);
        quote!(#has_unbalanced_brackets || #is_ambiguous #(|| #spelled.may_misread)*)
    }

    /// An expression for the `Tokens` that the parser may read past the end, if there are no brackets around it.
    pub fn continues(&self) -> TokenStream {
        let rt = &self.data.rt;
        let mut past_the_end = ambiguity::find(rt, &self.nodes, Follower::unknown());
        past_the_end.retain(|finding| finding.follows == Follows::UnknownText);
        let is_open_ended = ambiguity::any_possible(&past_the_end);
        quote!(if #is_open_ended { #rt::Tokens::UNKNOWN } else { #rt::Tokens::NONE })
    }

    /// An expression for the `Tokens` that the whole starts with.
    pub fn starts(&self) -> TokenStream {
        let rt = &self.data.rt;
        let mut literals = Vec::new();
        let mut sets = Vec::new();
        for start in ambiguity::first_tokens(&self.nodes).0 {
            match start {
                Start::Literal(text) => literals.push(text),
                other => sets.push(other.tokens(rt)),
            }
        }
        // A union of two lists of literals is not exact.
        let inexact =
            (sets.len() + usize::from(!literals.is_empty()) > 1).then(|| quote!(.or(#rt::Tokens::UNKNOWN)));
        quote!(#rt::Tokens::of(&[#(#literals),*]) #(.or(#sets))* #inexact)
    }

    /// An expression for the `Edges` of the whole.
    pub fn edges(&self) -> TokenStream {
        let rt = &self.data.rt;
        let starts = self.starts();
        let continues = self.continues();
        let (_, may_be_empty) = ambiguity::first_tokens(&self.nodes);
        let may_misread = self.may_misread();
        quote! {
            #rt::Edges { starts: #starts, continues: #continues, may_be_empty: #may_be_empty, may_misread: #may_misread }
        }
    }

    /// The nodes of `items`, which are only printed if the parameter `present` is there.
    fn sequence(&mut self, items: &[Item], present: Option<usize>) -> Vec<Node> {
        let rt = &self.data.rt;
        let mut nodes = Vec::new();
        let mut open_brackets = 0;
        for item in items {
            let place = item.place;
            match &item.kind {
                ItemKind::Literal(text) => {
                    open_brackets += i32::from("<([{".contains(text.as_str()));
                    open_brackets -= i32::from(">)]}".contains(text.as_str()));
                    nodes.push(Node::Part(Part::literal(rt, place, text)));
                }
                ItemKind::Whitespace(whitespace) => nodes.push(Node::Whitespace(*whitespace)),
                ItemKind::Param(index) => {
                    let is_optional = self.data.params[*index].may_be_empty() && present != Some(*index);
                    nodes.push(self.param(*index, place, false).into_node(is_optional));
                }
                ItemKind::Params(indices) => nodes.extend(self.params(indices, true, place)),
                ItemKind::Struct(indices) => nodes.push(self.pairs(indices, present.is_some(), place)),
                ItemKind::Custom(..) => nodes.push(Node::Part(Part::new(place, "…", Start::Unknown))),
                ItemKind::Group { then, anchor, otherwise } => {
                    nodes.push(self.group(then, *anchor, otherwise, place))
                }
            }
        }
        self.has_unbalanced_brackets |= open_brackets != 0;
        nodes
    }

    /// A parameter that prints something. A list has brackets if it `is_enclosed`.
    fn param(&mut self, index: usize, place: Place, is_enclosed: bool) -> Part {
        let rt = &self.data.rt;
        let param = &self.data.params[index];
        let edges = if self.knowledge == Knowledge::All
            || param.field.is_none()
            || (is_builtin(&param.ty) && param.constraint.is_none())
        {
            let table = Data::table_name(index);
            let member = if is_enclosed { quote!(enclosed_edges) } else { quote!(edges) };
            quote!(#table.#member)
        } else {
            quote!(#rt::Edges::UNSEEN)
        };
        self.spelled.push(edges.clone());
        if holds_options(&param.ty) {
            let message = "an absent item of this prints as nothing, so it reads back as no item";
            self.findings
                .push(Finding::certain(place.mistake(message), "give such an item a spelling, by an enum"));
        }
        let unknown_word = Start::Constant(quote!(#rt::Tokens::UNKNOWN));
        Part::new(place, format!("‹{}›", param.rust_name()), Start::Constant(quote!(#edges.starts)))
            .continuing(Reach::NextToken, Start::Constant(quote!(#edges.continues)))
            .continuing(Reach::Touching, unknown_word)
    }

    /// `params`: the list may end where all that remain are optional. It mirrors the parser's function of this name.
    fn params(&mut self, indices: &[usize], is_first: bool, place: Place) -> Vec<Node> {
        let Some((&index, rest)) = indices.split_first() else { return Vec::new() };
        let rt = &self.data.rt;
        let param = &self.data.params[index];
        let may_end = indices.iter().all(|&index| self.data.params[index].is_optional());
        let is_last = rest.is_empty();
        let may_be_blank = param.may_be_empty() && !(is_last && may_end) && (is_last || !param.is_list());

        let mut nodes = Vec::new();
        if !is_first {
            nodes.push(Node::Part(Part::literal(rt, place, ",")));
        }
        let mut own = self.param(index, place, !is_last);
        if is_first && may_end && !is_last {
            // Only a closing bracket tells the parser that there are none, and an absent first one is read by itself.
            own.opens_on = Some(Start::Constant(quote!(#rt::Tokens::ANYTHING)));
            nodes.push(Node::Part(own));
        } else {
            nodes.push(own.into_node(may_be_blank));
        }
        nodes.extend(self.params(rest, false, place));
        if may_end { vec![Node::Choice { place, then: nodes, otherwise: Vec::new() }] } else { nodes }
    }

    /// `struct(..)`, in which any pair may be the last.
    fn pairs(&mut self, indices: &[usize], is_present: bool, place: Place) -> Node {
        let rt = &self.data.rt;
        let params = || indices.iter().map(|&index| &self.data.params[index]);
        let keys: Vec<_> = params().map(|param| &param.name).collect();
        let sample = format!("{} = …", keys.first().map_or("", |key| key.as_str()));
        let mut part = Part::new(place, sample, Start::Constant(quote!(#rt::Tokens::of(&[#(#keys),*]))));
        part.opens_on = Some(Start::Constant(quote!(#rt::Tokens::WORD)));
        let is_optional = params().all(|param| param.is_optional()) && !is_present;
        if indices.len() > 1 && params().any(|param| param.is_optional()) {
            part = part.continuing(Reach::NextToken, Start::literal(","));
        }
        for (position, &index) in indices.iter().enumerate() {
            let mut value = self.param(index, place, true);
            if position + 1 < indices.len() {
                let edges = self.spelled.last().cloned();
                self.spelled.push(quote!(#rt::Edges { may_be_empty: false, ..#edges }.before_comma()));
            }
            part.continuations.append(&mut value.continuations);
        }
        part.into_node(is_optional)
    }

    fn group(&mut self, then: &[Item], anchor: usize, otherwise: &[Item], place: Place) -> Node {
        let all = || then.iter().chain(otherwise).enumerate();
        let mut others = all().filter(|&(position, _)| position != anchor);
        if let Some((item, lost)) = others.find_map(|(_, item)| Some((item, first_param(item)?))) {
            let name = self.data.params[lost].rust_name();
            let message =
                format!("`{name}` is not the anchor of its group, so a value can have it and not print it");
            self.findings.push(Finding::certain(item.place.mistake(message), "give it a group of its own"));
        }
        let present = all().nth(anchor).and_then(|(_, item)| first_param(item));
        let (in_then, in_otherwise) = if anchor < then.len() { (present, None) } else { (None, present) };
        Node::Choice {
            place,
            then: self.sequence(then, in_then),
            otherwise: self.sequence(otherwise, in_otherwise),
        }
    }
}

fn first_param(item: &Item) -> Option<usize> {
    match &item.kind {
        ItemKind::Group { then, otherwise, .. } => then.iter().chain(otherwise).find_map(first_param),
        _ => item.params().first().copied(),
    }
}

/// The `T` of an `Option<T>` or a `Vec<T>`.
fn item_type(ty: &Type) -> Option<&Type> {
    unwrap_type(ty, "Option").or_else(|| unwrap_type(ty, "Vec"))
}

/// Whether an `Option` is directly inside a `Vec` or another `Option`.
fn holds_options(ty: &Type) -> bool {
    item_type(ty).is_some_and(|item| unwrap_type(item, "Option").is_some() || holds_options(item))
}

fn is_builtin(ty: &Type) -> bool {
    const NAMES: &str =
        "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool String Text Name Type Attribute Dim";
    match item_type(ty) {
        Some(item) => is_builtin(item),
        None => split_type(ty).is_some_and(|(name, _)| NAMES.split(' ').any(|builtin| name == builtin)),
    }
}
