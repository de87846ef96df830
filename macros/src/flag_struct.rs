//! What passes and translations share: a struct that becomes a flag of the tool, and whose fields text can set.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Field, LitStr, Meta};

use crate::errors::Errors;
use crate::item::Struct;
use crate::options::{Reader, options};
use crate::syntax::{doc_text, option_tokens, place_of, plain_name, source_place, spelling};

options! {
    /// Those of `#[option(..)]` and `#[state(..)]`.
    struct FieldOptions {
        default: Expr,
    }
}

pub struct FlagStruct {
    /// Without its fields.
    item: Struct,
    flag: String,
    fields: Vec<FlagField>,
}

/// What a field is for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Option,
    State,
    Statistic,
}

struct FlagField {
    role: Role,
    name: Ident,
    field: Field,
    default: Option<Expr>,
}

impl FlagStruct {
    /// Messages call it a `kind`.
    pub fn new(kind: &str, mut item: Struct, flag: Option<LitStr>, errors: &mut Errors) -> Option<Self> {
        if item.is_broken {
            return None;
        }
        if let Some(flag) = &flag {
            check_name(kind, flag, errors);
        }
        let flag = flag.map(|flag| flag.value()).unwrap_or_default();
        let fields = item.fields.drain(..).map(|field| FlagField::new(field, errors)).collect();
        Some(FlagStruct { item, flag, fields })
    }

    pub fn name(&self) -> &Ident {
        &self.item.name
    }

    /// The struct, with its `Default`.
    pub fn item(&self) -> TokenStream {
        let Struct { attrs, vis, name, .. } = &self.item;
        let fields = self.fields.iter().map(|field| &field.field);
        let body = if self.fields.is_empty() { quote!(;) } else { quote!({ #(#fields),* }) };
        let defaults = self.fields.iter().map(FlagField::initializer);
        quote! {
            #(#attrs)*
            #vis struct #name #body
            #[automatically_derived]
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self { #(#defaults),* }
                }
            }
        }
    }

    /// The fields `name`, `doc` and `options` of its definition.
    pub fn definition_fields(&self, rt: &TokenStream) -> TokenStream {
        let flag = &self.flag;
        let doc = doc_text(&self.item.attrs);
        let options = self.with_role(Role::Option).map(|option| option.definition(self.name(), rt));
        quote!(name: #flag, doc: #doc, options: &[#(#options),*],)
    }

    /// The definition of each field that counts something.
    pub fn statistics(&self, rt: &TokenStream) -> Vec<TokenStream> {
        self.with_role(Role::Statistic).map(|statistic| statistic.counter(self.name(), rt)).collect()
    }

    /// For what only passes have.
    pub fn reject_statistics(&self, errors: &mut Errors) {
        for statistic in self.with_role(Role::Statistic) {
            errors.at(&statistic.name, "only a pass has statistics; make this field `#[state]`");
        }
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &FlagField> {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// Registers the static `__DEF` among the `kind`, a word in the plural.
    pub fn registration(&self, kind: &str, gives_way: bool, rt: &TokenStream) -> TokenStream {
        let flag = &self.flag;
        let place = source_place(rt);
        quote! {
            #rt::submit!(#rt::Registration::Named(#rt::Named {
                kind: #kind,
                name: #flag,
                place: #place,
                def: &__DEF,
                gives_way: #gives_way,
            }));
        }
    }
}

fn check_name(kind: &str, name: &LitStr, errors: &mut Errors) {
    let text = name.value();
    let is_valid = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|each| each.is_ascii_alphanumeric() || matches!(each, '-' | '_'));
    if !is_valid {
        let help = "start with a letter, and go on with letters, digits, `-` and `_`";
        errors.at(name, format!("{text:?} is not a valid {kind} name; {help}"));
    }
}

impl FlagField {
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

    fn definition(&self, owner: &Ident, rt: &TokenStream) -> TokenStream {
        let name = &self.name;
        let ty = &self.field.ty;
        let flag = plain_name(name).replace('_', "-");
        let doc = doc_text(&self.field.attrs);
        let default = option_tokens(self.default.as_ref().map(spelling));
        quote! {
            #rt::OptionDef::new::<#ty>(#flag, #doc, #default, |owner, text| {
                #rt::set_option::<#owner, #ty>(owner, text, |owner| &mut owner.#name)
            })
        }
    }
}
