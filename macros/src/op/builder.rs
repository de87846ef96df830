//! An op's typed builder. What every op needs is an argument of `build`; the rest is chained.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::accessors::{argument_slice, argument_type};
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
            return (field.attr_argument(rt), quote!(#value.__build(&mut #state, #position)));
        }
    };
    (argument_type(rt, arity, item), call)
}

/// The handle's `build`.
pub fn constructor(op: &Op) -> TokenStream {
    let rt = &op.rt;
    let builder = op.builder_name();
    let state = quote!(__state);
    let (parameters, calls): (Vec<_>, Vec<_>) = op
        .positioned_fields()
        .filter(|(field, _)| is_positional(field))
        .map(|(field, position)| {
            let name = &field.ident;
            let (ty, call) = input(rt, field, &position, &state, name);
            (quote!(#name: #ty), call)
        })
        .unzip();
    let mutable = (!calls.is_empty()).then(|| quote!(mut));
    let allow = (parameters.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    quote! {
        /// Starts to build this op, for `Builder::create`.
        #[inline]
        #allow
        pub fn build<'a>(#(#parameters),*) -> #builder<'a> {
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

fn methods(rt: &TokenStream, field: &Field, position: &TokenStream) -> TokenStream {
    let method = |name: &dyn ToTokens, doc: String, parameters: TokenStream, call: TokenStream| {
        quote! {
            #[doc = #doc]
            #[inline]
            pub fn #name(mut self, #parameters) -> Self { #call; self }
        }
    };
    let role = field.shape.role;
    let ir_name = field.ir_name();
    let (ty, call) = input(rt, field, position, &quote!(self.0), &quote!(value));
    let doc = if role == Role::Result {
        format!("Sets the type of `{ir_name}`.")
    } else {
        format!("Sets `{ir_name}`.")
    };
    let mut methods = method(&field.ident, doc, quote!(value: #ty), call);
    if role == Role::Attribute {
        let doc = format!("Sets `{ir_name}` to an untyped attribute, if there is one.");
        let ty = argument_type(rt, Arity::Optional, quote!(#rt::Attribute));
        let call = quote!(#rt::build_attr(&mut self.0, #position, value.into()));
        methods.extend(method(&field.raw_name(), doc, quote!(value: #ty), call));
    }
    if role == Role::Region {
        let (doc, position) = match field.shape.arity {
            Arity::One => (format!("Gives `{ir_name}` one block"), position.clone()),
            _ => (
                format!("Adds to `{ir_name}` a region of one block"),
                quote!(self.0.__next_region(#position)),
            ),
        };
        let parameters = quote! {
            types: impl ::core::iter::IntoIterator<Item = #rt::Type>,
            fill: impl ::core::ops::FnOnce(&mut #rt::Builder<'_>, &[#rt::Value]) -> #rt::Result + 'a,
        };
        let call = quote!(self.0.__fill(#position, #rt::Vec::from_iter(types), #rt::Box::new(fill)));
        methods.extend(method(
            &field.fill_name(),
            doc + " with arguments of `types`, which `fill` fills.",
            parameters,
            call,
        ));
    }
    methods
}
