//! An op's format as the data that the runtime interprets.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Argument, Format, Item, ItemKind, Values, directive};
use crate::field::Role;
use crate::format::Whitespace;
use crate::op::model::Op;

impl Format {
    /// The items that define `FORMAT`, the op's hook.
    pub fn table(&self, op: &Op) -> TokenStream {
        let (rt, elements, assertions) = (&op.rt, sequence(op, &self.items), &self.assertions);
        quote! {
            static FORMAT: #rt::Format = #rt::Format::new(#elements);
            #assertions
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
            let (inputs, outputs) = (typed(op, *inputs), typed(op, *outputs));
            quote!(FunctionalType(#inputs, #outputs))
        }
        ItemKind::Group { then, anchor, otherwise } => {
            let inverted = *anchor >= then.len();
            let anchor = then.iter().chain(otherwise).nth(*anchor).map(|anchor| element(op, anchor));
            let (then, otherwise) = (sequence(op, then), sequence(op, otherwise));
            quote!(Optional(&#rt::Optional { anchor: #anchor, inverted: #inverted, then: #then, otherwise: #otherwise }))
        }
        ItemKind::OiList(clauses) => {
            let clauses = clauses.iter().filter_map(|clause| clause.split_first()).map(|(keyword, rest)| {
                let (keyword, elements) = (keyword.literal(), sequence(op, rest));
                quote!(#rt::Clause { keyword: #keyword, elements: #elements })
            });
            quote!(Oilist(&[#(#clauses),*]))
        }
        ItemKind::Custom(name, arguments) => {
            let binds = sequence(op, Argument::bound(arguments));
            let (parse, print) =
                (directive::parser(op, name, arguments), directive::printer(op, name, arguments));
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
