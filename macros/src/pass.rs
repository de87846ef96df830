//! `#[pass]`: a struct whose fields are options that text can set, and the `PassDef` that makes it a flag of the tool.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Field, LitStr, Path};

use crate::errors::Errors;
use crate::item::Struct;
use crate::options::{Flag, Reader, options};
use crate::syntax::{doc_text, option_tokens, place_of, plain_name, source_place, spelling};

options! {
    struct PassOptions {
        name: LitStr,
        on: Path,
        gives_way: Flag,
    }
}

options! {
    /// Those of `#[option(..)]`.
    struct FieldOptions {
        default: Expr,
    }
}

/// A field of the pass.
struct PassOption {
    name: Ident,
    field: Field,
    default: Option<Expr>,
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Struct::parse("pass", item, errors)?;
    item.reject_generics("pass", errors);
    let mut reader = Reader::new("pass", arguments, errors);
    reader.require("name", "\"my-pass\"");
    let rt = reader.runtime();
    let PassOptions { name: flag, on: anchor, gives_way } = reader.finish();
    let gives_way = gives_way.is_set();
    if item.is_broken {
        return None;
    }
    let flag =
        flag.value.inspect(|flag| check_name(flag, errors)).map(|flag| flag.value()).unwrap_or_default();

    let Struct { attrs, vis, name, fields, .. } = item;
    let options: Vec<_> = fields.into_iter().map(|field| PassOption::new(field, errors)).collect();
    let fields = options.iter().map(|option| &option.field);
    let body = if options.is_empty() { quote!(;) } else { quote!({ #(#fields),* }) };
    let defaults = options.iter().map(PassOption::initializer);
    let table = options.iter().map(|option| option.definition(&name, &rt));
    let anchor = option_tokens(anchor.value.map(|op| quote!(<#op as #rt::OpKind>::def)));
    let doc = doc_text(&attrs);
    let place = source_place(&rt);
    let make = quote_spanned!(name.span()=> make_pass::<#name>);
    Some(quote! {
        #(#attrs)*
        #vis struct #name #body
        const _: () = {
            static __DEF: #rt::PassDef = #rt::PassDef {
                name: #flag,
                doc: #doc,
                anchor: #anchor,
                options: &[#(#table),*],
                make: #rt::#make,
            };
            #rt::submit!(#rt::Registration::Named(#rt::Named {
                kind: "passes",
                name: #flag,
                place: #place,
                def: &__DEF,
                gives_way: #gives_way,
            }));
            impl #rt::DeclaredPass for #name {
                fn def(&self) -> &'static #rt::PassDef {
                    &__DEF
                }
            }
            #[automatically_derived]
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self { #(#defaults),* }
                }
            }
        };
    })
}

fn check_name(name: &LitStr, errors: &mut Errors) {
    let text = name.value();
    let is_valid = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|each| each.is_ascii_alphanumeric() || matches!(each, '-' | '_'));
    if !is_valid {
        let help = "start with a letter, and go on with letters, digits, `-` and `_`";
        errors.at(name, format!("{text:?} is not a valid pass name; {help}"));
    }
}

impl PassOption {
    fn new((name, mut field): (Ident, Field), errors: &mut Errors) -> Self {
        let options: FieldOptions = Reader::of_helper("option", &mut field.attrs, errors).finish();
        Self { name, field, default: options.default.value }
    }

    fn initializer(&self) -> TokenStream {
        let name = &self.name;
        match &self.default {
            Some(default) => quote!(#name: #default),
            None => quote_spanned!(place_of(&self.field.ty)=> #name: ::core::default::Default::default()),
        }
    }

    fn definition(&self, pass: &Ident, rt: &TokenStream) -> TokenStream {
        let name = &self.name;
        let ty = &self.field.ty;
        let flag = plain_name(name).replace('_', "-");
        let doc = doc_text(&self.field.attrs);
        let default = option_tokens(self.default.as_ref().map(spelling));
        quote! {
            #rt::OptionDef::new::<#ty>(#flag, #doc, #default, |pass, text| {
                #rt::set_option::<#pass, #ty>(pass, text, |pass| &mut pass.#name)
            })
        }
    }
}
