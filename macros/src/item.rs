//! The item under an attribute, and what stands in for it when it can't be expanded.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Fields, Generics, Visibility};

use crate::errors::Errors;
use crate::syntax::reject_cfg;

/// A struct with named fields, or with none.
pub struct Struct {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub generics: Generics,
    pub fields: Vec<(Ident, syn::Field)>,
    /// The item has a form that the macro can't use, which has been reported.
    pub is_broken: bool,
}

impl Struct {
    /// Reads the item under `#[attribute]`. Gives `None` only for one that has no stand-in.
    pub fn parse(attribute: &str, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let Ok(DeriveInput { attrs, vis, ident: name, generics, data }) = syn::parse2(item) else {
            errors.at_attribute(format!("`#[{attribute}]` goes on a struct"));
            return None;
        };
        let before = errors.count();
        let mut fields = Vec::new();
        let mut wrong_item = |keyword: &dyn quote::ToTokens, found| {
            errors.at(keyword, format!("`#[{attribute}]` goes on a struct, not on {found}"));
        };
        match data {
            Data::Enum(data) => wrong_item(&data.enum_token, "an enum"),
            Data::Union(data) => wrong_item(&data.union_token, "a union"),
            Data::Struct(data) => match data.fields {
                Fields::Unit => {}
                Fields::Named(named) => fields.extend(named.named.into_iter().filter_map(|it| Some((it.ident.clone()?, it)))),
                Fields::Unnamed(unnamed) => errors.at(
                    unnamed,
                    format!("`#[{attribute}]` can't go on a tuple struct; write `struct {name} {{ field: .. }}` or `struct {name};`"),
                ),
            },
        }
        let is_broken = errors.count() > before;
        for (_, field) in &mut fields {
            reject_cfg(&mut field.attrs, "field", errors);
        }
        Some(Self { attrs, vis, name, generics, fields, is_broken })
    }

    /// Reports generic parameters.
    pub fn reject_generics(&mut self, attribute: &str, errors: &mut Errors) {
        if !self.is_broken && !self.generics.params.is_empty() {
            let message = format!(
                "`#[{attribute}]` can't go on a generic struct; remove the parameters, and stamp out a family with \
                 `macro_rules!`"
            );
            errors.at(&self.generics, message);
            self.is_broken = true;
        }
    }

    /// Reports fields, for the macros that take a unit struct.
    pub fn reject_fields(&mut self, attribute: &str, errors: &mut Errors) {
        if let Some((_, field)) = self.fields.first() {
            errors.at(
                field,
                format!("`#[{attribute}]` goes on a struct without fields; write `struct {};`", self.name),
            );
        }
        self.fields.clear();
    }

    /// Reports `errors`, and defines the struct's name as the type of the last `compile_error!`. Rustc takes
    /// any use of such a type for granted, so nothing that mentions the struct adds an error.
    pub fn stand_in(&self, errors: &mut Errors) -> TokenStream {
        let Self { vis, name, generics, .. } = self;
        let error = errors.pop();
        let others = std::mem::take(errors).into_tokens();
        quote!(#others #[allow(missing_docs, type_alias_bounds)] #vis type #name #generics = #error;)
    }
}
