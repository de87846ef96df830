//! An op's typed builder. What every op needs is an argument of `build`; the rest is chained.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::accessors::{argument_slice, argument_type, marker};
use super::model::{Field, Op};
use crate::field::{Arity, Role};

fn is_positional(field: &Field) -> bool {
    match field.shape.role {
        Role::Operand => field.shape.arity != Arity::Optional,
        Role::Attribute => field.is_required(),
        Role::Successor => true,
        Role::Result | Role::Region => false,
    }
}

/// The type in which the builder takes `field`, and the call that hands `value` to `state`.
fn input(
    rt: &TokenStream,
    field: &Field,
    position: &TokenStream,
    state: &TokenStream,
    value: &impl ToTokens,
    marker: &Ident,
) -> (TokenStream, TokenStream) {
    let arity = field.shape.arity;
    let slice = argument_slice(rt, arity, value);
    let (item, call) = match (field.shape.role, arity) {
        (Role::Operand, Arity::Lists) => {
            (quote!(#rt::Value), quote!(#state.__operand_lists(#position, #slice)))
        }
        (Role::Operand, _) => (quote!(#rt::Value), quote!(#state.__operands(#position, #slice))),
        (Role::Result, _) => (quote!(#rt::Type), quote!(#state.__results(#position, #slice))),
        (Role::Successor, _) => (quote!(#rt::Block), quote!(#state.__successors(#slice))),
        (Role::Region, Arity::One) => (quote!(#rt::Region), quote!(#state.__region(#position, #value))),
        (Role::Region, _) => (quote!(#rt::Region), quote!(#state.__regions(#position, #slice))),
        (Role::Attribute, Arity::Flag) => (quote!(), quote!(#rt::build_flag(&mut #state, #position, #value))),
        (Role::Attribute, _) => {
            return (field.attr_argument(rt, marker), quote!(#state.__attr(#position, #value.__deferred())));
        }
    };
    (argument_type(rt, arity, item, marker), call)
}

/// The handle's `build`.
pub fn constructor(op: &Op) -> TokenStream {
    let rt = &op.rt;
    let builder = op.builder_name();
    let state = quote!(__state);
    let mut markers = Vec::new();
    let mut parameters = Vec::new();
    let mut calls = Vec::new();
    for (field, position) in op.positioned_fields().filter(|(field, _)| is_positional(field)) {
        let name = &field.ident;
        let marker = marker(markers.len());
        let (ty, call) = input(rt, field, &position, &state, name, &marker);
        markers.extend(field.needs_marker().then_some(marker));
        parameters.push(quote!(#name: #ty));
        calls.push(call);
    }
    let mutable = (!calls.is_empty()).then(|| quote!(mut));
    let allow = (parameters.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    quote! {
        /// Starts to build this op, for `Builder::create`.
        #[inline]
        #allow
        pub fn build<'a, #(#markers),*>(#(#parameters),*) -> #builder<'a> {
            let #mutable #state = #rt::OpState::new(<Self as #rt::OpKind>::def());
            #(#calls;)*
            #builder(#state)
        }
    }
}

pub fn expand(op: &Op) -> TokenStream {
    let rt = &op.rt;
    let vis = &op.item.vis;
    let name = &op.item.name;
    let builder = op.builder_name();
    let doc = format!("A [`{name}`] that is about to be created.");
    let fields = op.positioned_fields().filter(|(field, _)| !is_positional(field));
    let methods = fields.map(|(field, position)| methods(rt, field, &position));
    quote! {
        #[doc = #doc]
        #[must_use = "nothing happens until it is given to `Builder::create`"]
        #vis struct #builder<'a>(#rt::OpState<'a>);
        impl ::core::fmt::Debug for #builder<'_> {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.0, f)
            }
        }
        #[allow(dead_code)]
        impl<'a> #builder<'a> { #(#methods)* }
        impl<'a> #rt::Build<'a> for #builder<'a> {
            type Op = #name;
            #[inline]
            fn __state(&mut self) -> &mut #rt::OpState<'a> {
                &mut self.0
            }
        }
    }
}

/// The builder's methods for a field that `build` does not take.
fn methods(rt: &TokenStream, field: &Field, position: &TokenStream) -> TokenStream {
    let ir_name = field.ir_name();
    let marker = marker(0);
    let (ty, call) = input(rt, field, position, &quote!(self.0), &quote!(value), &marker);
    let what = if field.shape.role == Role::Result { "the type of " } else { "" };
    let doc = format!("Sets {what}`{ir_name}`.");
    let mut methods =
        method(&field.ident, &doc, field.needs_marker().then_some(&marker), &quote!(value: #ty), &call);
    match field.shape.role {
        Role::Attribute => {
            let doc = format!("Sets `{ir_name}` to an untyped attribute, if there is one.");
            let ty = argument_type(rt, Arity::Optional, quote!(#rt::Attribute), &marker);
            let call = quote!(#rt::build_attr(&mut self.0, #position, value.into()));
            methods.extend(method(&field.raw_name(), &doc, None, &quote!(value: #ty), &call));
        }
        Role::Region => methods.extend(region_filler(rt, field, position)),
        _ => {}
    }
    methods
}

fn region_filler(rt: &TokenStream, field: &Field, position: &TokenStream) -> TokenStream {
    let ir_name = field.ir_name();
    let marker = marker(0);
    let (start, position) = match field.shape.arity {
        Arity::One => (format!("Gives `{ir_name}` one block"), position.clone()),
        _ => (format!("Adds to `{ir_name}` a region of one block"), quote!(self.0.__next_region(#position))),
    };
    let doc = start + " with arguments of `types`, which `fill` fills.";
    let parameters = quote! {
        types: impl #rt::List<#rt::Type, #marker>,
        fill: impl ::core::ops::FnOnce(&mut #rt::Builder<'_>, &[#rt::Value]) -> #rt::Result + 'a,
    };
    let call = quote!(self.0.__fill(#position, #rt::List::items(types).into_vec(), #rt::Box::new(fill)));
    method(&field.fill_name(), &doc, Some(&marker), &parameters, &call)
}

fn method(
    name: &Ident,
    doc: &str,
    marker: Option<&Ident>,
    parameters: &TokenStream,
    call: &TokenStream,
) -> TokenStream {
    quote! {
        #[doc = #doc]
        #[inline]
        pub fn #name<#marker>(mut self, #parameters) -> Self { #call; self }
    }
}
