//! `#[enum_def]`: an enum or a set of flags, as an attribute of a dialect or as an integer attribute.

mod model;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::{ItemEnum, Path, parse_quote};

use crate::data::format::Syntax;
use crate::data::model::{Data, DataOptions, Param};
use crate::data::{Kind, definition, plain};
use crate::errors::Errors;
use crate::options::Reader;
use crate::syntax::{derives, option_tokens, plain_name};
use model::Case;

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let Ok(mut item) = syn::parse2::<ItemEnum>(item) else {
        errors.at_attribute("`#[enum_def]` goes on an enum");
        return None;
    };
    if !item.generics.params.is_empty() {
        errors.at(&item.generics, "`#[enum_def]` can't go on a generic enum; remove the parameters");
    }
    if item.variants.is_empty() {
        errors.at(&item.ident, "an enum needs at least one case");
    }
    let mut reader = Reader::new("enum_def", arguments, errors);
    reader.exclude(&["property", "camel_case"]);
    let is_of_dialect =
        DataOptions::OF_DEFINITIONS.iter().chain(DataOptions::OF_SYNTAX).any(|key| reader.has(key));
    if is_of_dialect {
        DataOptions::require_name(&mut reader);
    }
    let rt = reader.runtime();
    let options: DataOptions = reader.finish();
    let width = width(is_of_dialect, &options, errors);
    let separator = separator(&options, errors);
    let is_quoted = options.quoted.is_set();
    if let Some(key) = options.quoted.key.as_ref().filter(|_| separator.is_none()) {
        errors.at(key, "`quoted` joins flags in one string; add `flags`, or remove it");
    }
    if let Some(key) = options.convert.key.as_ref().filter(|_| is_of_dialect) {
        errors.at(key, "`convert` is for an enum that is stored as an integer; remove it, or the `dialect`");
    }
    let convert = options.convert.value.clone();
    let data = Data::new(Kind::Attribute, rt.clone(), &item.ident, &item.attrs, options, errors);
    let cases = model::cases(item.variants.iter_mut(), separator.is_some(), width, errors);

    let name = &item.ident;
    let page = definition::page(&data);
    let (definition, conversions) = match separator {
        Some(_) => flags(&rt, &item, &page, &cases),
        None => plain_enum(&item, &page, &cases),
    };
    let table = table(&rt, name, &cases, separator.as_deref(), is_quoted);
    let is_flags = separator.is_some();
    let keywords = spellings(&cases, is_flags).into_iter().map(|(keyword, _)| keyword);
    let keywords = keywords.chain(cases.iter().flat_map(|case| &case.aliases).map(String::as_str));
    let goes_on = is_flags && !is_quoted;
    let attribute = if data.dialect.is_some() {
        dialect_attribute(data, errors)
    } else {
        integer_attribute(&rt, name, width, convert.as_ref())
    };
    Some(quote! {
        #definition
        const _: () = {
            impl #rt::EnumKind for #name {
                const __EDGES: #rt::Edges = #rt::Edges::of_enum(&[#(#keywords),*], #goes_on);
                fn cases() -> &'static #rt::EnumDef {
                    &#table
                }
                #conversions
            }
            impl #rt::Param for #name {}
            impl ::core::fmt::Display for #name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #rt::display_enum(*self, f)
                }
            }
            #attribute
        };
    })
}

/// How many bits the value of a case may have.
fn width(is_of_dialect: bool, options: &DataOptions, errors: &mut Errors) -> u32 {
    if let Some(key) = options.int.key.as_ref().filter(|_| is_of_dialect) {
        errors.at(key, "an enum is either an attribute of a `dialect` or an `int` attribute; keep one");
    }
    let width = options.int.choose(&[("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64)], errors);
    if is_of_dialect { 64 } else { width.unwrap_or(32) }
}

/// What is printed between flags, if this is a set of flags.
fn separator(options: &DataOptions, errors: &mut Errors) -> Option<String> {
    let is_flags = options.flags.is_set();
    let Some(text) = &options.separator.value else { return is_flags.then(|| "|".into()) };
    if !is_flags {
        errors.at(text, "`separator` stands between flags; add `flags`, or remove it");
    } else if !matches!(text.value().trim_matches(' '), "," | "|") {
        errors.at(text, "a separator is `,` or `|`, with any spaces around it");
    }
    is_flags.then(|| text.value())
}

/// The attributes of `item`, and a derive of what they leave out.
fn attributes(item: &ItemEnum, page: &TokenStream, more: &[(&str, TokenStream)]) -> TokenStream {
    let standard = [
        ("Clone", quote!(clone::Clone)),
        ("Copy", quote!(marker::Copy)),
        ("PartialEq", quote!(cmp::PartialEq)),
        ("Eq", quote!(cmp::Eq)),
        ("Hash", quote!(hash::Hash)),
    ];
    let attrs = &item.attrs;
    let paths = standard.iter().chain(more).filter(|(name, _)| !derives(attrs, name)).map(|(_, path)| path);
    quote!(#(#attrs)* #page #[derive(#(::core::#paths),*)])
}

/// The enum itself, and the methods of `EnumKind` that convert it.
fn plain_enum(item: &ItemEnum, page: &TokenStream, cases: &[Case]) -> (TokenStream, TokenStream) {
    let vis = &item.vis;
    let name = &item.ident;
    let attributes = attributes(item, page, &[("Debug", quote!(fmt::Debug))]);
    let idents: Vec<_> = cases.iter().map(|case| &case.ident).collect();
    let values: Vec<_> = cases.iter().map(|case| Literal::u64_unsuffixed(case.value)).collect();
    let attrs = cases.iter().map(|case| &case.attrs);
    let has_repr = item.attrs.iter().any(|attr| attr.path().is_ident("repr"));
    let repr = (!has_repr && cases.iter().any(|case| i32::try_from(case.value).is_err()))
        .then(|| quote!(#[repr(u64)]));
    let definition = quote!(#attributes #repr #vis enum #name { #(#(#attrs)* #idents = #values),* });
    let conversions = quote! {
        #[inline]
        fn to_u64(self) -> u64 {
            match self { #(Self::#idents => #values,)* }
        }
        #[inline]
        fn from_u64(value: u64) -> ::core::option::Option<Self> {
            match value {
                #(#values => ::core::option::Option::Some(Self::#idents),)*
                _ => ::core::option::Option::None,
            }
        }
    };
    (definition, conversions)
}

/// A struct of bits with a constant for each case, and the methods of `EnumKind` that convert it.
fn flags(
    rt: &TokenStream,
    item: &ItemEnum,
    page: &TokenStream,
    cases: &[Case],
) -> (TokenStream, TokenStream) {
    let vis = &item.vis;
    let name = &item.ident;
    let attributes = attributes(item, page, &[("Default", quote!(default::Default))]);
    let constants = cases
        .iter()
        .map(|Case { attrs, ident, value, .. }| quote!(#(#attrs)* pub const #ident: Self = Self(#value);));
    let debug = (!derives(&item.attrs, "Debug")).then(|| {
        let text = format!("{}({{}})", plain_name(name));
        quote! {
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::write!(f, #text, self)
                }
            }
        }
    });
    let definition = quote! {
        #attributes
        #vis struct #name(u64);
        #[allow(non_upper_case_globals, dead_code)]
        impl #name { #(#constants)* }
        #rt::flag_operations!(#name);
        #debug
    };
    let all = cases.iter().fold(0, |all, case| all | case.value);
    let conversions = quote! {
        #[inline]
        fn to_u64(self) -> u64 {
            self.0
        }
        #[inline]
        fn from_u64(value: u64) -> ::core::option::Option<Self> {
            (value & !#all == 0).then_some(Self(value))
        }
    };
    (definition, conversions)
}

/// Each keyword, with its value.
fn spellings(cases: &[Case], is_flags: bool) -> Vec<(&str, u64)> {
    let mut cases: Vec<_> = cases.iter().map(|case| (case.keyword.as_str(), case.value)).collect();
    if is_flags && cases.iter().all(|&(_, value)| value != 0) {
        // The empty set needs a spelling.
        cases.insert(0, (if cases.iter().any(|&(keyword, _)| keyword == "none") { "" } else { "none" }, 0));
    }
    cases
}

fn table(
    rt: &TokenStream,
    name: &Ident,
    cases: &[Case],
    separator: Option<&str>,
    is_quoted: bool,
) -> TokenStream {
    let aliases = cases
        .iter()
        .flat_map(|Case { aliases, value, .. }| aliases.iter().map(move |alias| quote!((#alias, #value))));
    let cases = spellings(cases, separator.is_some());
    let cases = cases.iter().map(
        |(keyword, value)| quote!(#rt::EnumCase { __non_exhaustive: (), keyword: #keyword, value: #value }),
    );
    let name = plain_name(name);
    let separator = option_tokens(separator);
    quote!(#rt::EnumDef {
        __non_exhaustive: (),
        name: #name,
        cases: &[#(#cases),*],
        separator: #separator,
        __aliases: &[#(#aliases),*],
        __is_quoted: #is_quoted,
    })
}

fn dialect_attribute(mut data: Data, errors: &mut Errors) -> TokenStream {
    let name = &data.ident;
    data.params.push(Param {
        field: None,
        name: "value".into(),
        doc: quote!(""),
        ty: parse_quote!(#name),
        default: None,
        constraint: None,
        is_self_type: false,
        is_body: false,
        is_unbracketed: false,
    });
    let syntax = Syntax::new(&data, errors);
    [
        plain::tables(&data, &syntax),
        definition::expand(&data, &syntax),
        definition::attr_constraint(&data, true),
    ]
    .into_iter()
    .collect()
}

fn integer_attribute(rt: &TokenStream, name: &Ident, width: u32, convert: Option<&Path>) -> TokenStream {
    let constant = quote::format_ident!("I{width}");
    let ty = quote!(#rt::Type::#constant);
    let convert = convert.map(|convert| {
        quote! {
            const __CONVERT: ::core::option::Option<fn(&#rt::Context, #rt::Attribute) -> #rt::Attribute> =
                ::core::option::Option::Some(|cx, attr| #convert(cx, attr).map_or(attr, |value: Self| #rt::write_enum(cx, value, #ty)));
        }
    });
    quote! {
        impl #rt::AttrConstraint for #name {
            type Value<'a> = Self;
            type Owned = Self;
            const SYNTAX: #rt::AttrSyntax = #rt::AttrSyntax::Keyword(<Self as #rt::EnumKind>::cases, |_| #ty);
            const __STARTS: #rt::Tokens = <Self as #rt::EnumKind>::__EDGES.starts;
            const __CONTINUES: #rt::Tokens = <Self as #rt::EnumKind>::__EDGES.continues;
            #convert
            #[inline]
            fn read(cx: &#rt::Context, attr: #rt::Attribute) -> ::core::option::Option<Self> {
                #rt::read_enum(cx, attr, #ty)
            }
            fn write(cx: &#rt::Context, value: Self) -> #rt::Result<#rt::Attribute> {
                ::core::result::Result::Ok(#rt::write_enum(cx, value, #ty))
            }
            fn describe() -> #rt::String {
                #rt::describe_enum(<Self as #rt::EnumKind>::cases(), #width)
            }
        }
    }
}
