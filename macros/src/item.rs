//! The item under an attribute, and what stands in for it when it can't be expanded.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Data, DeriveInput, Fields, Generics, Path, Type, Visibility};

use crate::errors::Errors;
use crate::syntax::{derives, reject_cfg};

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
        let parsed = syn::parse2(item.clone()).or_else(|_| syn::parse2(without_unfinished_fields(item)));
        let Ok(DeriveInput { attrs, vis, ident: name, generics, data }) = parsed else {
            errors.at_attribute(format!("`#[{attribute}]` goes on a struct"));
            return None;
        };
        let before = errors.count();
        let mut fields = Vec::new();
        let mut wrong_item = |keyword: &dyn ToTokens, found| {
            errors.at(keyword, format!("`#[{attribute}]` goes on a struct, not on {found}"));
        };
        match data {
            Data::Enum(data) => wrong_item(&data.enum_token, "an enum"),
            Data::Union(data) => wrong_item(&data.union_token, "a union"),
            Data::Struct(data) => match data.fields {
                Fields::Unit => {}
                Fields::Named(braced) => {
                    fields.extend(braced.named.into_iter().filter_map(|it| Some((it.ident.clone()?, it))));
                }
                Fields::Unnamed(unnamed) => {
                    let help = format!("write `struct {name} {{ field: .. }}` or `struct {name};`");
                    errors.at(unnamed, format!("`#[{attribute}]` can't go on a tuple struct; {help}"));
                }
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

    /// Reports `errors`, and defines the struct's name as a type that holds the last of them. Rustc takes any
    /// use of such a type for granted, so nothing that mentions the struct adds an error. It names
    /// `dialect` and `fields`, or their imports would count as unused.
    pub fn stand_in(&self, dialect: Option<&Path>, fields: &[&Type], errors: &mut Errors) -> TokenStream {
        let Self { vis, name, generics, .. } = self;
        let broken = format_ident!("__Broken{name}");
        let error = errors.pop();
        let types = generics.type_params().map(|param| &param.ident);
        let dialect = dialect.iter();
        let (_, arguments, _) = generics.split_for_impl();
        quote! {
            #[doc(hidden)]
            #vis struct #broken<T, const ERROR: usize>(T);
            #[allow(missing_docs, type_alias_bounds)]
            #vis type #name #generics = #broken<(#(#types,)*), { #error }>;
            const _: () = { type _Mentioned #generics = (#(#dialect,)* #(#fields,)* #name #arguments); };
        }
    }
}

/// The name of the struct or the enum that `item` is.
pub fn name_of(item: &TokenStream) -> Option<Ident> {
    let mut words = item.clone().into_iter().filter_map(|token| match token {
        TokenTree::Ident(word) => Some(word),
        _ => None,
    });
    words.find(|word| word == "struct" || word == "enum")?;
    words.next()
}

/// `item` with only the fields that parse. An editor expands a struct while it is being typed, and reports its syntax
/// errors itself.
fn without_unfinished_fields(item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    if let Some(TokenTree::Group(body)) = tokens.last_mut()
        && body.delimiter() == Delimiter::Brace
    {
        let fields = finished_fields.parse2(body.stream()).unwrap_or_default();
        *body = Group::new(Delimiter::Brace, quote!(#(#fields),*));
    }
    tokens.into_iter().collect()
}

fn finished_fields(input: ParseStream) -> syn::Result<Vec<syn::Field>> {
    let mut fields = Vec::new();
    while !input.is_empty() {
        if syn::Field::parse_named(&input.fork()).is_ok() {
            fields.push(syn::Field::parse_named(input)?);
        } else {
            input.parse::<TokenTree>()?;
        }
    }
    Ok(fields)
}

/// The methods of the standard traits that every generated handle, type and attribute has.
pub struct Standard {
    pub clone: TokenStream,
    pub eq: TokenStream,
    pub hash: TokenStream,
    pub debug: TokenStream,
}

impl Standard {
    /// The impls for the struct `name`, but for those that its `attrs` derive.
    pub fn impls(self, name: &Ident, attrs: &[Attribute]) -> TokenStream {
        let all = [
            ("Clone", quote!(clone::Clone), self.clone),
            ("PartialEq", quote!(cmp::PartialEq), self.eq),
            ("Eq", quote!(cmp::Eq), quote!()),
            ("Hash", quote!(hash::Hash), self.hash),
            ("Debug", quote!(fmt::Debug), self.debug),
        ];
        let missing = all.into_iter().filter(|(name, ..)| !derives(attrs, name));
        missing
            .map(|(_, path, body)| quote!(#[automatically_derived] impl ::core::#path for #name { #body }))
            .collect()
    }
}
