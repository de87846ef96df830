//! The methods of an interface that take no `self`.
//!
//! `dyn Name` can't have such methods, so the trait has them only `where Self: Sized`. They are reached through
//! `NameStatics`, a struct of function pointers that each definition's entry for the interface holds.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{FnArg, ItemTrait, TraitItemFn};

use super::methods::with_plain_arguments;
use crate::syntax::{is_doc, plain_name};

pub fn name(interface: &Ident) -> Ident {
    format_ident!("{}Statics", plain_name(interface), span = interface.span())
}

fn cfgs(method: &TraitItemFn) -> impl Iterator<Item = &syn::Attribute> {
    method.attrs.iter().filter(|attr| attr.path().is_ident("cfg"))
}

/// The struct, with a method for each of `methods`.
pub fn definition(rt: &TokenStream, interface: &ItemTrait, methods: &[TraitItemFn]) -> TokenStream {
    let ItemTrait { vis, ident: interface, .. } = interface;
    let name = name(interface);
    let doc = format!(
        "The methods of [`{interface}`] that take no `self`, for one definition. `statics` gives it."
    );
    let mut fields = Vec::new();
    let mut callers = Vec::new();
    for method in methods {
        let (signature, arguments) = with_plain_arguments(&method.sig);
        let syn::Signature { ident, generics, inputs, output, .. } = &signature;
        let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
        let types =
            inputs.iter().filter_map(|input| if let FnArg::Typed(it) = input { Some(&it.ty) } else { None });
        let cfgs: Vec<_> = cfgs(method).collect();
        let docs = method.attrs.iter().filter(|attr| is_doc(attr));
        fields.push(quote!(#(#cfgs)* #ident: for<#(#lifetimes),*> fn(#(#types),*) #output));
        callers.push(quote! {
            #(#cfgs)* #(#docs)* pub fn #ident #generics(self, #inputs) #output { (self.#ident)(#(#arguments),*) }
        });
    }
    quote! {
        #[doc = #doc]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #vis struct #name { #(#fields),* }
        #[allow(dead_code, missing_docs)]
        impl #name { #(#callers)* }
        impl #rt::StaticInterface for dyn #interface {
            type Statics = #name;
        }
    }
}

/// The value of the struct for `__Owner`.
pub fn table(interface: &Ident, methods: &[TraitItemFn]) -> TokenStream {
    let name = name(interface);
    let fields = methods.iter().map(|method| {
        let cfgs = cfgs(method);
        let method = &method.sig.ident;
        quote!(#(#cfgs)* #method: <__Owner as #interface>::#method)
    });
    quote!(&#name { #(#fields),* })
}
