//! `#[pass]`: a struct whose fields are options that text can set, and the `PassDef` that makes it a flag of the tool.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{LitStr, Path};

use crate::errors::Errors;
use crate::flag_struct::FlagStruct;
use crate::item::Struct;
use crate::options::{Flag, Reader, options};
use crate::syntax::option_tokens;

options! {
    struct PassOptions {
        name: LitStr,
        on: Path,
        gives_way: Flag,
        isolated: Flag,
        keeps: Vec<Path>,
    }
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Struct::parse("pass", item, errors)?;
    item.reject_generics("pass", errors);
    let mut reader = Reader::new("pass", arguments, errors);
    reader.require("name", "\"my-pass\"");
    let rt = reader.runtime();
    let PassOptions { name: flag, on: anchor, gives_way, isolated, keeps } = reader.finish();
    let pass = FlagStruct::new("pass", item, flag.value, errors)?;

    let name = pass.name();
    let item = pass.item();
    let shared_fields = pass.definition_fields(&rt);
    let registration = pass.registration("passes", gives_way.is_set(), &rt);
    let anchor = option_tokens(anchor.value.map(|op| quote!(<#op as #rt::OpKind>::def)));
    let statistics = pass.statistics(&rt);
    let keeps = keeps.value.unwrap_or_default();
    let share = match isolated.is_set() {
        true => quote_spanned!(name.span()=> #rt::share_pass::<#name>),
        false => quote!(|_| ::core::option::Option::None),
    };
    let make = quote_spanned!(name.span()=> make_pass::<#name>);
    Some(quote! {
        #item
        const _: () = {
            static __DEF: #rt::PassDef = #rt::PassDef {
                #shared_fields
                anchor: #anchor,
                make: #rt::#make,
                statistics: &[#(#statistics),*],
                keeps: &[#(#rt::analysis_id::<#keeps>),*],
                share: #share,
            };
            #registration
            impl #rt::DeclaredPass for #name {
                fn def(&self) -> &'static #rt::PassDef {
                    &__DEF
                }
            }
        };
    })
}
