//! `#[translation]`: a struct of options, and the `TranslationDef` that makes it an output of the tool.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;

use crate::errors::Errors;
use crate::flag_struct::FlagStruct;
use crate::item::Struct;
use crate::options::{Flag, Reader, options};

options! {
    struct TranslationOptions {
        name: LitStr,
        gives_way: Flag,
    }
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Struct::parse("translation", item, errors)?;
    item.reject_generics("translation", errors);
    let mut reader = Reader::new("translation", arguments, errors);
    reader.require("name", "\"emit-c\"");
    let rt = reader.runtime();
    let TranslationOptions { name: flag, gives_way } = reader.finish();
    let translation = FlagStruct::new("translation", item, flag.value, errors)?;
    translation.reject_statistics(errors);

    let name = translation.name();
    let item = translation.item();
    let shared_fields = translation.definition_fields(&rt);
    let registration = translation.registration("translations", gives_way.is_set(), &rt);
    let make = quote_spanned!(name.span()=> make_translation::<#name>);
    Some(quote! {
        #item
        const _: () = {
            static __DEF: #rt::TranslationDef = #rt::TranslationDef { #shared_fields make: #rt::#make };
            #registration
        };
    })
}
