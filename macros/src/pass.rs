//! `#[pass]`: a struct whose fields are options that text can set, and the `PassDef` that makes it a flag of the tool.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Field, LitStr, Meta, Path};

use crate::errors::Errors;
use crate::item::Struct;
use crate::options::{Flag, Reader, options};
use crate::syntax::{doc_text, option_tokens, place_of, plain_name, source_place, spelling};

options! {
    struct PassOptions {
        name: LitStr,
        on: Path,
        gives_way: Flag,
        isolated: Flag,
        keeps: Vec<Path>,
    }
}

options! {
    /// Those of `#[option(..)]` and `#[state(..)]`.
    struct FieldOptions {
        default: Expr,
    }
}

/// What a field of the pass is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Option,
    State,
    Statistic,
}

/// A field of the pass.
struct PassField {
    role: Role,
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
    let PassOptions { name: flag, on: anchor, gives_way, isolated, keeps } = reader.finish();
    let gives_way = gives_way.is_set();
    if item.is_broken {
        return None;
    }
    let flag =
        flag.value.inspect(|flag| check_name(flag, errors)).map(|flag| flag.value()).unwrap_or_default();

    let Struct { attrs, vis, name, fields, .. } = item;
    let options: Vec<_> = fields.into_iter().map(|field| PassField::new(field, errors)).collect();
    let fields = options.iter().map(|option| &option.field);
    let body = if options.is_empty() { quote!(;) } else { quote!({ #(#fields),* }) };
    let defaults = options.iter().map(PassField::initializer);
    let with_role = |role| options.iter().filter(move |field| field.role == role);
    let table = with_role(Role::Option).map(|option| option.definition(&name, &rt));
    let statistics = with_role(Role::Statistic).map(|statistic| statistic.counter(&name, &rt));
    let keeps = keeps.value.unwrap_or_default();
    let share = match isolated.is_set() {
        true => quote_spanned!(name.span()=> #rt::share_pass::<#name>),
        false => quote!(|_| ::core::option::Option::None),
    };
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
                statistics: &[#(#statistics),*],
                keeps: &[#(#rt::analysis_id::<#keeps>),*],
                share: #share,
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

impl PassField {
    fn new((name, mut field): (Ident, Field), errors: &mut Errors) -> Self {
        let roles = [("option", Role::Option), ("state", Role::State), ("statistic", Role::Statistic)];
        let mut found = None;
        for (helper, role) in roles {
            let Some(attr) = field.attrs.iter().find(|attr| attr.path().is_ident(helper)).cloned() else {
                continue;
            };
            let default = match attr.meta {
                Meta::Path(_) if role != Role::Option => None,
                _ => {
                    Reader::of_helper(helper, &mut field.attrs, errors).finish::<FieldOptions>().default.value
                }
            };
            field.attrs.retain(|attr| !attr.path().is_ident(helper));
            if found.replace((role, default)).is_some() {
                errors.at(
                    attr.path(),
                    "a field is an option, state or a statistic; keep one of its attributes",
                );
            }
        }
        let (role, default) = found.unwrap_or((Role::Option, None));
        Self { role, name, field, default }
    }

    fn counter(&self, pass: &Ident, rt: &TokenStream) -> TokenStream {
        let name = &self.name;
        let flag = plain_name(name).replace('_', "-");
        let doc = doc_text(&self.field.attrs);
        let counter = quote_spanned!(place_of(&self.field.ty)=> &pass.#name);
        let pass_variable = Ident::new("pass", place_of(&self.field.ty));
        quote! {
            #rt::StatisticDef {
                name: #flag,
                doc: #doc,
                read: |pass| pass.downcast_ref::<#pass>().map(|#pass_variable| -> &#rt::Statistic { #counter }),
            }
        }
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
