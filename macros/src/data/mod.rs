//! `#[type_def]`, `#[attr_def]` and `#[param_def]`: plain structs whose fields are parameters.
//!
//! `model` reads the declaration, and `format` checks its syntax and turns that into code. `plain` makes the struct
//! uniquable, and `definition` gives it its table.

pub mod definition;
pub mod format;
pub mod model;
pub mod plain;

use proc_macro2::TokenStream;
use quote::quote;

use format::Syntax;
use model::Data;
pub use model::Kind;

use crate::errors::Errors;
use crate::item::Struct;

pub fn expand(
    kind: Kind,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let mut item = Struct::parse(kind.attribute(), item, errors)?;
    item.reject_generics(kind.attribute(), errors);
    let data = Data::parse(kind, &mut item, arguments, errors);
    let lacks_dialect = kind != Kind::Param && data.dialect.is_none();
    if item.is_broken || lacks_dialect {
        let types: Vec<_> = data.params.iter().map(|param| &param.ty).collect();
        return Some(item.stand_in(data.dialect.as_ref(), &types, errors));
    }
    let syntax = Syntax::new(&data, errors);
    let tables = plain::tables(&data, &syntax);
    let impls = plain::impls(&data, &item.attrs);
    let definition = match kind {
        Kind::Type => [definition::expand(&data, &syntax), definition::type_constraint(&data)],
        Kind::Attribute => [definition::expand(&data, &syntax), definition::attr_constraint(&data, false)],
        Kind::Param => {
            let property = data.is_property.then(|| plain::property(&data));
            [definition::param_syntax(&data, &syntax), property.unwrap_or_default()]
        }
    };

    let Struct { attrs, vis, name, fields, .. } = &item;
    let fields = fields.iter().map(|(_, field)| field);
    let body = if data.params.is_empty() { quote!(;) } else { quote!({ #(#fields),* }) };
    let page = definition::page(&data);
    Some(quote! {
        #(#attrs)*
        #page
        #vis struct #name #body
        const _: () = { #tables #impls #(#definition)* };
    })
}
