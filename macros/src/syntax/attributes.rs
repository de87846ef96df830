//! The Rust attributes that a user puts on a definition: docs, `cfg` and `derive`.

use darling::FromMeta;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Meta};

use super::peel;
use crate::errors::Errors;

/// Whether `attr` is a line of documentation.
pub fn is_doc(attr: &Attribute) -> bool {
    matches!(&attr.meta, Meta::NameValue(meta) if meta.path.is_ident("doc"))
}

/// The doc comments among `attrs` as one expression of type `&'static str`.
pub fn doc_text(attrs: &[Attribute]) -> TokenStream {
    let lines: Vec<_> = attrs.iter().filter(|attr| is_doc(attr)).filter_map(doc_value).collect();
    let literal = |line: &&Expr| match peel(line) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    match lines.iter().map(literal).collect::<Option<Vec<_>>>() {
        Some(lines) => {
            let lines: Vec<_> = lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
            lines.join("\n").into_token_stream()
        }
        // Some line is a macro call, which only rustc can evaluate.
        None => {
            let lines = lines.iter().map(|line| match literal(line) {
                Some(text) => text.strip_prefix(' ').unwrap_or(&text).into_token_stream(),
                None => line.into_token_stream(),
            });
            quote!(::core::concat!(#(#lines, "\n"),*).trim_ascii_end())
        }
    }
}

fn doc_value(attr: &Attribute) -> Option<&Expr> {
    attr.meta.require_name_value().ok().map(|meta| &meta.value)
}

/// Reports and removes each `#[cfg]` among the attributes of a field or a case, called `part`.
pub fn reject_cfg(attrs: &mut Vec<Attribute>, part: &str, errors: &mut Errors) {
    for attr in attrs.extract_if(.., |attr| attr.path().is_ident("cfg") || attr.path().is_ident("cfg_attr")) {
        let message = format!(
            "`#[cfg]` is not supported on a {part}; put it on the whole definition, and write one definition \
             for each configuration"
        );
        errors.at(attr, message);
    }
}

/// Whether `attrs` derive the trait called `name`.
pub fn derives(attrs: &[Attribute], name: &str) -> bool {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("derive"));
    let mut paths = lists.filter_map(|attr| darling::util::PathList::from_meta(&attr.meta).ok());
    paths.any(|list| list.iter().filter_map(|path| path.segments.last()).any(|last| last.ident == name))
}
