//! An op's format as the data that the runtime interprets.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Argument, Format, Item, ItemKind, Values, directive};
use crate::field::Role;
use crate::format::Whitespace;
use crate::format::ambiguity::any_possible;
use crate::op::model::Op;

impl Format {
    /// The items that define `__FORMAT`, the op's hook.
    pub fn table(&self, op: &Op) -> TokenStream {
        let rt = &op.rt;
        let elements = sequence(op, &self.items);
        let assertions = &self.assertions;
        let warnings = self.warnings(op, false);
        let looks_ahead = self.looks_ahead;
        let within = any_possible(self.findings.iter().filter(|finding| !finding.needs_next_op()));
        let before_next_op = any_possible(self.findings.iter().filter(|finding| finding.needs_next_op()));
        quote! {
            static __FORMAT: #rt::Format = #rt::Format::new(#elements, #rt::Choices {
                are_ambiguous: #within,
                are_ambiguous_before_op: #before_next_op,
                look_ahead: #looks_ahead,
            });
            #assertions
            #warnings
        }
    }
}

fn sequence<'a>(op: &Op, items: impl IntoIterator<Item = &'a Item>) -> TokenStream {
    let elements = items.into_iter().map(|item| element(op, item));
    quote!(&[#(#elements),*])
}

fn element(op: &Op, item: &Item) -> TokenStream {
    let rt = &op.rt;
    let variant = match &item.kind {
        ItemKind::Literal(text) => quote!(Literal(#text)),
        ItemKind::Whitespace(Whitespace::Space) => quote!(Space),
        ItemKind::Whitespace(Whitespace::NoSpace) => quote!(NoSpace),
        ItemKind::Whitespace(Whitespace::Newline) => quote!(Newline),
        ItemKind::AttrDict { with_keyword: false } => quote!(AttrDict),
        ItemKind::AttrDict { with_keyword: true } => quote!(AttrDictWithKeyword),
        ItemKind::PropDict => quote!(PropDict),
        ItemKind::Operands => quote!(Operands),
        ItemKind::Regions => quote!(Regions),
        ItemKind::Successors => quote!(Successors),
        ItemKind::Field { index, is_qualified } => {
            let position = op.position(*index);
            match op.fields[*index].shape.role {
                Role::Attribute if *is_qualified => quote!(QualifiedAttr(#position)),
                Role::Attribute => quote!(Attr(#position)),
                Role::Region => quote!(Region(#position)),
                Role::Successor => quote!(Successor(#position)),
                Role::Operand | Role::Result => quote!(Operand(#position)),
            }
        }
        ItemKind::Types { of, is_qualified } => {
            let of = typed(op, *of);
            if *is_qualified { quote!(QualifiedType(#of)) } else { quote!(Type(#of)) }
        }
        ItemKind::FunctionalType(inputs, outputs) => {
            let inputs = typed(op, *inputs);
            let outputs = typed(op, *outputs);
            quote!(FunctionalType(#inputs, #outputs))
        }
        ItemKind::Group { then, anchor, otherwise } => {
            let inverted = *anchor >= then.len();
            let anchor = then.iter().chain(otherwise).nth(*anchor).map(|anchor| element(op, anchor));
            let then = sequence(op, then);
            let otherwise = sequence(op, otherwise);
            quote!(Optional(&#rt::Optional { anchor: #anchor, inverted: #inverted, then: #then, otherwise: #otherwise }))
        }
        ItemKind::OiList(clauses) => {
            let clauses = clauses.iter().filter_map(|clause| clause.split_first()).map(|(keyword, rest)| {
                let keyword = keyword.literal();
                let elements = sequence(op, rest);
                quote!(#rt::Clause { keyword: #keyword, elements: #elements })
            });
            quote!(Oilist(&[#(#clauses),*]))
        }
        ItemKind::Custom(name, arguments) => {
            let binds = sequence(op, Argument::bound(arguments));
            let parse = directive::parser(op, name, arguments);
            let print = directive::printer(op, name, arguments);
            quote!(Custom(&#rt::Directive { binds: #binds, parse: #parse, print: #print }))
        }
    };
    quote!(#rt::Element::#variant)
}

fn typed(op: &Op, values: Values) -> TokenStream {
    let rt = &op.rt;
    match values {
        Values::Field(index) => {
            let field = op.field_ref(index);
            quote!(#rt::Typed::Field(#field))
        }
        Values::Operands => quote!(#rt::Typed::Operands),
        Values::Results => quote!(#rt::Typed::Results),
    }
}
