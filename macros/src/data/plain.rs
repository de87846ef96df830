//! The impls that make a struct of parameters uniquable.
//!
//! Derives would each report a parameter of an unfit type. These impls go through one table of functions
//! for each parameter, so only that table's bound does.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Attribute;

use super::format::Syntax;
use super::model::Data;
use crate::item::Standard;
use crate::syntax::plain_name;

pub fn tables(data: &Data, syntax: &Syntax) -> TokenStream {
    let rt = &data.rt;
    let table = |(index, param): (usize, &super::model::Param)| {
        let name = Data::table_name(index);
        let ty = data.hook(&param.ty);
        match syntax {
            Syntax::Format(format) if format.spells[index] => {
                quote!(const #name: #rt::Spelled<#ty> = #rt::spelled::<#ty>();)
            }
            _ => quote!(const #name: #rt::Uniqued<#ty> = #rt::uniqued::<#ty>();),
        }
    };
    data.params.iter().enumerate().map(table).collect()
}

/// The impls of `Param` and its supertraits, but for those that `attrs` derive.
pub fn impls(data: &Data, attrs: &[Attribute]) -> TokenStream {
    let rt = &data.rt;
    let name = &data.ident;
    let text = plain_name(&data.ident);
    let fields: Vec<&Ident> = data.params.iter().filter_map(|param| param.field.as_ref()).collect();
    let tables: Vec<_> = (0..fields.len()).map(Data::table_name).collect();
    let labels = fields.iter().map(|field| plain_name(field));
    let clone = quote!(fn clone(&self) -> Self { Self { #(#fields: (#tables.clone)(&self.#fields)),* } });
    let eq = quote!(fn eq(&self, _other: &Self) -> bool { true #(&& (#tables.eq)(&self.#fields, &_other.#fields))* });
    let hash = quote! {
        fn hash<__H: ::core::hash::Hasher>(&self, _state: &mut __H) { #((#tables.hash)(&self.#fields, _state);)* }
    };
    let debug = quote! {
        fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
            f.debug_struct(#text) #(.field(#labels, (#tables.debug)(&self.#fields)))* .finish()
        }
    };
    let standard = Standard { clone, eq, hash, debug }.impls(name, attrs);
    quote! {
        #standard
        impl #rt::Param for #name {
            fn each_nested(&self, _visit: &mut dyn ::core::ops::FnMut(#rt::Nested)) {
                #((#tables.each_nested)(&self.#fields, _visit);)*
            }
            fn map_nested(&mut self, _map: &mut dyn ::core::ops::FnMut(#rt::Nested) -> #rt::Nested) {
                #((#tables.map_nested)(&mut self.#fields, _map);)*
            }
        }
    }
}
