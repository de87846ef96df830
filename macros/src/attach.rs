//! `#[attach]`: gives a definition an interface that it does not list.
//!
//! Both may come from other crates, and the orphan rule then lets only a local newtype, `__Attached`, implement the
//! interface. The bodies go on the definition itself, through a local trait, so that their `self` is what the user
//! wrote; the newtype forwards to them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ImplItem, ImplItemFn, ItemImpl, Path, Type};

use crate::chain::{self, Entry, Form, Payload, Subject};
use crate::editor;
use crate::errors::Errors;
use crate::options::{Reader, options};
use crate::syntax::{source_place, spelling};
use crate::traits::methods::with_plain_arguments;

options! {
    struct AttachOptions {}
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut reader = Reader::new("attach", arguments, errors);
    let rt = reader.runtime();
    let AttachOptions {} = reader.finish();
    let Ok(ItemImpl { attrs, generics, trait_: Some((mut interface, _)), self_ty: op, items, .. }) =
        syn::parse2(item)
    else {
        errors.at_attribute("`#[attach]` goes on an `impl Interface for SomeOp { .. }`");
        return None;
    };
    if !generics.params.is_empty() {
        errors.at(generics, "`#[attach]` can't go on a generic impl; write one for each definition");
        return None;
    }
    let methods = items.iter().filter(|item| {
        let is_method = matches!(item, ImplItem::Fn(_));
        if !is_method {
            errors.at(item, "an interface holds only methods; remove this");
        }
        is_method
    });
    editor::hint_trait(&mut interface);
    let place = source_place(&rt);
    let payload = quote!((#rt) (#place) [#interface] [#op] {#(#methods)*});
    let chain = chain::run_in_block(&rt, &[interface], "finish_attach", payload);
    Some(quote!(#(#attrs)* const _: () = #chain;))
}

/// The end of the chain, which knows what kind of trait is attached.
pub fn finish(payload: &Payload, errors: &mut Errors) -> syn::Result<TokenStream> {
    let rt = payload.tokens()?;
    let place = payload.tokens()?;
    let interface = payload.list::<Path>()?;
    let owner = payload.list::<Type>()?;
    let methods = syn::parse::Parser::parse2(parse_methods, payload.tokens()?)?;
    let entries = payload.entries(interface)?;
    let ([entry], [owner]) = (&entries[..], &owner[..]) else {
        return Err(payload.0.error("expected one interface"));
    };
    let subject = entry.own().map(|own| own.subject).unwrap_or_default();
    if !entry.check(subject, errors) {
        return Ok(TokenStream::new());
    }
    let attachment = Attachment { rt: &rt, subject, entry, owner };
    let interface = &entry.path;
    let implementation = match (entry.own().map(|own| own.form), methods.first()) {
        (Some(Form::Methods), _) => attachment.implementation(&methods),
        (Some(Form::Fields), None) => TokenStream::new(),
        (Some(Form::Fields), Some(method)) => {
            let message =
                format!("`{}` has no methods to implement; leave the impl empty", spelling(interface));
            errors.at(&method.sig, message);
            TokenStream::new()
        }
        _ => {
            let message = format!(
                "`{}` is not an interface, and only those can be attached; list it in the {}'s `traits`",
                spelling(interface),
                subject.noun()
            );
            errors.at(interface, message);
            return Ok(TokenStream::new());
        }
    };
    let (owner, usage) = attachment.registration();
    Ok(quote! {
        #implementation
        #rt::submit!(#rt::Registration::Attachment(#rt::Attachment { owner: #owner, entry: &#usage, place: #place }));
    })
}

fn parse_methods(input: syn::parse::ParseStream) -> syn::Result<Vec<ImplItemFn>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

struct Attachment<'a> {
    rt: &'a TokenStream,
    subject: Subject,
    entry: &'a Entry,
    owner: &'a Type,
}

impl Attachment<'_> {
    /// The `AttachedTo` and the `TraitUse`.
    fn registration(&self) -> (TokenStream, TokenStream) {
        let Attachment { rt, owner, entry, .. } = self;
        let usage = entry.usage(rt, &quote!(__Attached));
        let of_data = |kind| {
            let wrap = quote!(::core::option::Option::Some(|data| #rt::wrap_attached(data, __Attached)));
            (
                quote!(#rt::AttachedTo::Data(<#owner as #rt::#kind>::def)),
                quote!(#rt::TraitUse { wrap: #wrap, ..#usage }),
            )
        };
        match self.subject {
            Subject::Op => (quote!(#rt::AttachedTo::Op(<#owner as #rt::OpKind>::def)), usage.clone()),
            Subject::Type => of_data(quote!(TypeKind)),
            Subject::Attribute => of_data(quote!(AttrKind)),
            Subject::Dialect => {
                // A dialect has one value, so its newtype is a constant.
                let interface = entry.trait_type();
                let caster =
                    quote!(&#rt::Caster::<#interface>(|_| ::core::option::Option::Some(&__Attached(#owner))));
                let usage = quote!(#rt::TraitUse { data: ::core::option::Option::Some(#caster), ..#usage });
                (quote!(#rt::AttachedTo::Dialect(<#owner as #rt::Dialect>::def)), usage)
            }
        }
    }

    fn implementation(&self, methods: &[ImplItemFn]) -> TokenStream {
        let Attachment { rt, owner, entry, .. } = self;
        let (newtype, receiver) = match self.subject {
            Subject::Op => (op_newtype(rt), quote!(&<#owner as #rt::OpKind>::__wrap(self.0))),
            _ => (quote!(struct __Attached(#owner);), quote!(&self.0)),
        };
        let mut declarations = Vec::new();
        let mut forwarders = Vec::new();
        for method in methods {
            let cfgs: Vec<_> = method.attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
            let (signature, arguments) = with_plain_arguments(&method.sig);
            let name = &signature.ident;
            let receiver = signature.receiver().map(|_| &receiver).into_iter();
            declarations.push(quote!(#(#cfgs)* #signature;));
            forwarders.push(
                quote!(#(#cfgs)* #signature { <#owner as __Bodies>::#name(#(#receiver,)* #(#arguments),*) }),
            );
        }
        let interface = &entry.path;
        let ids = entry.facts.iter().map(|fact| fact.id);
        quote! {
            #[allow(dead_code)]
            trait __Bodies { #(#declarations)* }
            impl __Bodies for #owner { #(#methods)* }
            #[allow(dead_code)]
            #newtype
            #(impl #rt::Lists<#ids> for __Attached {})*
            impl #interface for __Attached { #(#forwarders)* }
        }
    }
}

fn op_newtype(rt: &TokenStream) -> TokenStream {
    quote! {
        struct __Attached(#rt::Op);
        impl ::core::ops::Deref for __Attached {
            type Target = #rt::Op;
            fn deref(&self) -> &#rt::Op {
                &self.0
            }
        }
        impl #rt::OpHandle for __Attached {
            fn wrap(op: #rt::Op) -> Self {
                Self(op)
            }
        }
    }
}
