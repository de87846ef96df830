//! `#[op]`.
//!
//! The attribute emits the handle, the adaptor, the builder and the table. Only the table's list of traits
//! comes from the end of the trait chain, so a mistake there causes no others.
//!
//! `model` reads the declaration, and `check` and `format` find its mistakes. `accessors`, `builder` and `table` expand it.
//! `finish` is the end of the chain.

pub mod accessors;
mod builder;
pub mod check;
mod finish;
mod format;
pub mod model;
pub mod table;
mod types;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

pub use finish::finish;
use format::Format;
use model::Op;

use crate::describe;
use crate::errors::Errors;
use crate::field::Role;
use crate::item::Struct;
use crate::syntax::{mentions, spelling};

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut op = Op::parse(arguments, item, errors)?;
    let is_usable = check::check(&mut op, errors);
    let source = op.format.as_ref().filter(|_| !op.item.is_broken);
    let format = source.and_then(|source| Format::new(&op, source, errors));
    let traits = finish::run_chain(&op, format.as_ref().filter(|_| errors.count() == 0));
    Some(match &op.dialect {
        Some(dialect) if is_usable => {
            let handle = handle(&op);
            let adaptor = adaptor(&op);
            let builder = builder::expand(&op);
            let table = table::expand(&op, dialect, format.as_ref(), &traits);
            quote!(#handle #adaptor #builder #table)
        }
        _ => stand_ins(&op, &traits, errors),
    })
}

impl Op {
    fn adaptor_name(&self) -> Ident {
        format_ident!("{}Adaptor", self.item.name)
    }

    fn builder_name(&self) -> Ident {
        format_ident!("{}Builder", self.item.name)
    }

    /// The place of a field among those of its role, by which the runtime knows it.
    fn position(&self, index: usize) -> usize {
        let role = self.fields[index].shape.role;
        self.fields[..index].iter().filter(|field| field.shape.role == role).count()
    }

    fn positioned_fields(&self) -> impl Iterator<Item = (&model::Field, TokenStream)> {
        let position = |index| quote::ToTokens::into_token_stream(self.position(index));
        self.fields.iter().enumerate().map(move |(index, field)| (field, position(index)))
    }
}

fn handle(op: &Op) -> TokenStream {
    let accessors =
        op.positioned_fields().map(|(field, position)| accessors::of_handle(&op.rt, field, &position));
    let build = builder::constructor(op);
    accessors::handle(&op.rt, &op.item, &documentation(op), &quote!(#(#accessors)* #build))
}

fn documentation(op: &Op) -> TokenStream {
    let rows = Role::ALL.into_iter().flat_map(|role| op.fields_of(role)).map(|(_, field)| {
        let constraint = field.constraint.as_ref().map(|ty| format!("`{}`", spelling(ty)));
        [format!("`{}`", field.ir_name()), field.shape.describe(), constraint.unwrap_or_default()]
    });
    let page = describe::Page {
        sigil: "",
        dialect: op.dialect.as_ref(),
        name: op.name.as_ref(),
        format: op.format.as_ref(),
        table: describe::table(["Field", "Kind", "Constraint"], rows),
        traits: &op.traits,
    };
    page.attribute(&op.rt)
}

/// The name of the adaptor's type parameter: `V`, unless that would shadow a type which the fields name.
fn operand_parameter(op: &Op) -> Ident {
    let is_taken = op.item.name == "V" || op.fields.iter().any(|field| mentions(&field.ty, "V"));
    Ident::new(if is_taken { "__V" } else { "V" }, Span::call_site())
}

fn adaptor(op: &Op) -> TokenStream {
    let rt = &op.rt;
    let Struct { vis, name, .. } = &op.item;
    let adaptor = op.adaptor_name();
    let operand = operand_parameter(op);
    let doc =
        format!("The parts of a [`{name}`] by field, with a `{operand}` for each operand. It needs no op.");
    let accessors =
        op.positioned_fields().map(|(field, position)| accessors::of_adaptor(rt, field, &operand, &position));
    quote! {
        #[doc = #doc]
        #[allow(dead_code)]
        #vis struct #adaptor<'a, #operand = #rt::Value>(#rt::Parts<'a, #operand>);
        #[automatically_derived]
        impl<#operand> ::core::clone::Clone for #adaptor<'_, #operand> {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<#operand> ::core::marker::Copy for #adaptor<'_, #operand> {}
        impl<#operand> ::core::fmt::Debug for #adaptor<'_, #operand> {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.0, f)
            }
        }
        impl<'a> #adaptor<'a> {
            /// Checks all about `parts` that needs no op: counts, segment sizes and attributes.
            #[inline]
            pub fn verify(parts: &'a mut #rt::OpState<'_>, ir: &'a mut #rt::Ir) -> #rt::Result<Self> {
                parts.verify(ir, <#name as #rt::OpKind>::def()).map(Self)
            }
        }
        #[allow(dead_code)]
        impl<'a, #operand: ::core::marker::Copy> #adaptor<'a, #operand> { #(#accessors)* }
    }
}

/// What takes the place of an op that can't be expanded. Its traits are still checked.
fn stand_ins(op: &Op, traits: &TokenStream, errors: &mut Errors) -> TokenStream {
    let rt = &op.rt;
    let Struct { vis, name, generics, .. } = &op.item;
    let types: Vec<_> = op.fields.iter().map(|field| &field.ty).collect();
    let handle = op.item.stand_in(op.dialect.as_ref(), &types, errors);
    let adaptor = op.adaptor_name();
    let builder = op.builder_name();
    let others = generics.params.is_empty().then(|| {
        quote! {
            #[allow(missing_docs)] #vis type #adaptor<'a, V = ()> = (#name, V);
            #[allow(missing_docs)] #vis type #builder<'a> = #name;
            const _: &[#rt::TraitUse] = #traits;
        }
    });
    quote!(#handle #others)
}
