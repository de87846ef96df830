//! `#[attach]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ImplItem, ImplItemFn, ItemImpl, Path, Type};

use crate::chain::{self, Form, Payload, Subject};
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
    let Ok(ItemImpl { attrs, generics, trait_: Some((interface, _)), self_ty: op, items, .. }) =
        syn::parse2(item)
    else {
        errors.at_attribute("`#[attach]` goes on an `impl Interface for SomeOp { .. }`");
        return None;
    };
    if !generics.params.is_empty() {
        errors.at(generics, "`#[attach]` can't go on a generic impl; write one for each op");
        return None;
    }
    let methods = items.iter().filter(|item| {
        let is_method = matches!(item, ImplItem::Fn(_));
        if !is_method {
            errors.at(item, "an interface holds only methods; remove this");
        }
        is_method
    });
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
    let op = payload.list::<Type>()?;
    let methods = syn::parse::Parser::parse2(parse_methods, payload.tokens()?)?;
    let entries = payload.entries(interface)?;
    let ([entry], [op]) = (&entries[..], &op[..]) else {
        return Err(payload.0.error("expected one interface"));
    };
    if !entry.check(Subject::Op, errors) {
        return Ok(TokenStream::new());
    }
    let interface = &entry.path;
    let implementation = match (entry.own().map(|own| own.form), methods.first()) {
        (Some(Form::Methods), _) => implementation(
            &rt,
            interface,
            op,
            &entry.facts.iter().map(|it| it.id).collect::<Vec<_>>(),
            &methods,
        ),
        (Some(Form::Fields), None) => TokenStream::new(),
        (Some(Form::Fields), Some(method)) => {
            errors.at(
                &method.sig,
                format!("`{}` has no methods to implement; leave the impl empty", spelling(interface)),
            );
            TokenStream::new()
        }
        _ => {
            let message = "is not an interface, and only those can be attached; list it in the op's `traits`";
            errors.at(interface, format!("`{}` {message}", spelling(interface)));
            return Ok(TokenStream::new());
        }
    };
    let usage = entry.usage(&rt, &quote!(__Attached));
    Ok(quote! {
        #implementation
        #rt::submit!(#rt::Registration::Attachment(#rt::Attachment {
            op: <#op as #rt::OpKind>::def,
            entry: &#usage,
            place: #place,
        }));
    })
}

fn parse_methods(input: syn::parse::ParseStream) -> syn::Result<Vec<ImplItemFn>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

/// The orphan rule lets only a local newtype implement the interface. The bodies go on the op itself,
/// through a local trait, so that their `self` has the op's accessors.
fn implementation(
    rt: &TokenStream,
    interface: &Path,
    op: &Type,
    ids: &[u64],
    methods: &[ImplItemFn],
) -> TokenStream {
    let (declarations, forwarders): (Vec<_>, Vec<_>) = methods
        .iter()
        .map(|method| {
            let cfgs: Vec<_> = method.attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
            let (signature, arguments) = with_plain_arguments(&method.sig);
            let name = &signature.ident;
            (
                quote!(#(#cfgs)* #signature;),
                quote!(#(#cfgs)* #signature { __Bodies::#name(&<#op as #rt::OpKind>::__wrap(self.0), #(#arguments),*) }),
            )
        })
        .unzip();
    quote! {
        #[allow(dead_code)]
        trait __Bodies { #(#declarations)* }
        impl __Bodies for #op { #(#methods)* }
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
        #(impl #rt::Lists<#ids> for __Attached {})*
        impl #interface for __Attached { #(#forwarders)* }
    }
}
