//! `#[op_trait]`, `#[type_trait]`, `#[attr_trait]` and `#[interface]`.
//!
//! The attribute emits the item, and runs the chain of the traits that it names. The end of that chain
//! emits the tables and the trait's own link.

mod fields;
mod finish;
pub mod methods;
mod model;
mod signatures;
mod statics;

use proc_macro2::TokenStream;
use quote::quote;
use syn::GenericParam;

pub use finish::finish;
pub use model::Macro;
use model::{Body, TraitDecl};

use crate::chain;
use crate::errors::Errors;
use crate::item::Struct;

pub fn expand(
    which: Macro,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let decl = TraitDecl::parse(which, arguments.clone(), item.clone(), errors)?;
    let id = chain::unique_id(decl.name());
    let definition = match &decl.body {
        Body::Marker(item) => marker(item),
        Body::Fields(item, fields) => fields::handle(&decl.rt, item, fields),
        Body::Methods(interface) => interface.definition(&decl.rt, id),
    };
    let named: Vec<_> =
        [&decl.requires, &decl.excludes, &decl.group].into_iter().flatten().cloned().collect();
    let which = which as usize;
    let chain =
        chain::run_in_place(&decl.rt, &named, "finish_trait", quote!(#which #id (#arguments) {#item}));
    Some(quote!(#definition #chain))
}

fn marker(Struct { attrs, vis, name, generics, .. }: &Struct) -> TokenStream {
    let where_clause = &generics.where_clause;
    let types: Vec<_> = generics
        .params
        .iter()
        .filter_map(|param| if let GenericParam::Type(param) = param { Some(&param.ident) } else { None })
        .collect();
    let fields = (!types.is_empty()).then(|| quote!((::core::marker::PhantomData<fn(#(&#types),*)>)));
    quote! {
        #(#attrs)*
        #[allow(dead_code)]
        #vis struct #name #generics #fields #where_clause;
    }
}
