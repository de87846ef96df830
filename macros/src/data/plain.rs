//! The impls that make a struct of parameters uniquable.
//!
//! Derives would each report a parameter of an unfit type. These impls go through one table of functions
//! for each parameter, so only that table's bound does.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Attribute;

use super::format::Syntax;
use super::model::Data;
use crate::item::Standard;
use crate::syntax::{place_of, placed, plain_name};

pub fn tables(data: &Data, syntax: &Syntax) -> TokenStream {
    let rt = &data.rt;
    let table = |(index, param): (usize, &super::model::Param)| {
        let name = Data::table_name(index);
        let ty = data.hook(&param.ty);
        match syntax {
            _ if let Some(constraint) = &param.constraint => {
                let constraint = data.hook(constraint);
                let span = place_of(&constraint);
                let rt = placed(rt, span);
                let ty = placed(&ty, span);
                quote_spanned!(span=> const #name: #rt::Spelled<#ty> = #rt::constrained::<#ty, #constraint>();)
            }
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
    let names = data.params.iter().map(|param| &param.name);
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
            #[inline]
            fn __check(&self, _cx: &#rt::Context) -> #rt::Result {
                #(#rt::in_parameter(#names, (#tables.check)(&self.#fields, _cx))?;)*
                ::core::result::Result::Ok(())
            }
        }
    }
}

/// The impl that stores a struct of parameters as a dictionary, so that it can be a property of an op.
pub fn property(data: &Data) -> TokenStream {
    let rt = &data.rt;
    let name = &data.ident;
    let text = plain_name(name);
    let fields: Vec<_> = data.params.iter().map(|param| &param.field).collect();
    let keys: Vec<_> = data.params.iter().map(|param| &param.name).collect();
    let count = keys.len();
    // Through a table, as above, so that an unfit type is reported once.
    let tables: Vec<_> = (0..count).map(|index| format_ident!("__PROPERTY_{index}")).collect();
    let types: Vec<_> = data.params.iter().map(|param| data.hook(&param.ty)).collect();
    quote! {
        #(const #tables: #rt::Stored<#types> = #rt::stored::<#types>();)*
        impl #rt::Property for #name {
            fn to_attribute(&self, cx: &#rt::Context) -> #rt::Result<#rt::Attribute> {
                #rt::property_dictionary(cx, &[#((#keys, (#tables.write)(&self.#fields, cx)?)),*])
            }
            fn from_attribute(cx: &#rt::Context, attr: #rt::Attribute) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self {
                    #(#fields: (#tables.read)(cx, #rt::dictionary_entry(cx, attr, #keys, #count)?)?),*
                })
            }
            fn describe() -> #rt::String {
                ::std::format!("a dictionary of the fields of {}", #text)
            }
        }
    }
}
