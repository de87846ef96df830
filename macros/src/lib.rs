//! The attribute macros of Odessa. Depend on the `odessa` crate, which re-exports them.
//!
//! Each macro reads its declaration into a model, checks that, and expands it into tables and thin
//! methods over `odessa::__private`. Set `ODESSA_EXPAND=Name` while building to see one expansion.

mod attach;
mod chain;
mod data;
mod describe;
mod dialect;
mod enums;
mod errors;
mod field;
mod format;
mod item;
#[cfg(test)]
mod mangling;
mod message;
mod op;
mod options;
mod pass;
mod pattern;
mod syntax;
mod traits;
mod warning;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use syn::parse::{ParseStream, Parser};

use chain::Payload;
use data::Kind;
use errors::Errors;
use syntax::keep_precedence;
use traits::Macro;

/// Declares a dialect on a unit struct. `docs/macros.md` lists the options.
#[proc_macro_attribute]
pub fn dialect(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(dialect::expand, arguments.into(), item.into()).into()
}

/// Declares an op on a struct of fields. The struct becomes a `Copy` handle with an accessor for each, and
/// gets an adaptor and a builder. `docs/macros.md` lists the options and the kinds of field.
#[proc_macro_attribute]
pub fn op(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(op::expand, arguments.into(), item.into()).into()
}

/// Declares a trait of ops, or a group of traits, on a unit struct. `docs/macros.md` lists the options.
#[proc_macro_attribute]
pub fn op_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::OpTrait, arguments.into(), item.into()).into()
}

/// Declares a trait of types on a unit struct. `docs/macros.md` lists the options.
#[proc_macro_attribute]
pub fn type_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::TypeTrait, arguments.into(), item.into()).into()
}

/// Declares a trait of attributes on a unit struct. `docs/macros.md` lists the options.
#[proc_macro_attribute]
pub fn attr_trait(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::AttrTrait, arguments.into(), item.into()).into()
}

/// Declares an interface: on a trait, the methods that an op, a type, an attribute or a dialect implements;
/// on a struct, the fields that an op has. `docs/macros.md` lists the options.
#[proc_macro_attribute]
pub fn interface(arguments: TokenStream, item: TokenStream) -> TokenStream {
    trait_attribute(Macro::Interface, arguments.into(), item.into()).into()
}

/// Gives an op an interface that it does not list: `#[attach] impl Interface for SomeOp { .. }`. Both may
/// come from other crates.
#[proc_macro_attribute]
pub fn attach(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(attach::expand, arguments.into(), item.into()).into()
}

/// Declares a type on a struct of parameters. `docs/types-and-attributes.md` lists the options.
#[proc_macro_attribute]
pub fn type_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Type, arguments.into(), item.into()).into()
}

/// Declares an attribute on a struct of parameters. `docs/types-and-attributes.md` lists the options.
#[proc_macro_attribute]
pub fn attr_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Attribute, arguments.into(), item.into()).into()
}

/// Lets a struct be a parameter of types and attributes, with a format of its own.
/// `docs/types-and-attributes.md` has an example.
#[proc_macro_attribute]
pub fn param_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    data_attribute(Kind::Param, arguments.into(), item.into()).into()
}

/// Makes an enum, or with `flags` a set of its cases, an attribute and a parameter.
/// `docs/types-and-attributes.md` lists the options.
#[proc_macro_attribute]
pub fn enum_def(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(enums::expand, arguments.into(), item.into()).into()
}

/// Registers a function as a rewrite pattern: for canonicalisation, or for the `set` that it names.
/// `docs/rewriting.md` lists the options.
#[proc_macro_attribute]
pub fn pattern(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(pattern::expand, arguments.into(), item.into()).into()
}

/// Declares a pass on a struct of its options, which then implements `Pass`. It becomes a flag of the opt tool.
/// `docs/passes.md` lists the options.
#[proc_macro_attribute]
pub fn pass(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute(pass::expand, arguments.into(), item.into()).into()
}

macro_rules! chain_ends {
    ($($name:ident => $finish:path,)*) => {$(
        /// The end of a trait chain.
        #[doc(hidden)]
        #[proc_macro]
        pub fn $name(input: TokenStream) -> TokenStream {
            chain_end($finish, input.into()).into()
        }
    )*};
}

chain_ends! {
    finish_attach => attach::finish,
    finish_op => op::finish,
    finish_page => describe::finish,
    finish_table => chain::finish_table,
    finish_trait => traits::finish,
}

/// The implementation of `odessa::message!`.
#[doc(hidden)]
#[proc_macro]
pub fn __message(input: TokenStream) -> TokenStream {
    message::expand(keep_precedence(input.into())).into()
}

/// Expands an attribute. An item that it can't use at all stays as it is.
fn attribute(
    expand: impl FnOnce(Tokens, Tokens, &mut Errors) -> Option<Tokens>,
    arguments: Tokens,
    item: Tokens,
) -> Tokens {
    let mut errors = Errors::default();
    let item = keep_precedence(item);
    let expansion = expand(keep_precedence(arguments), item.clone(), &mut errors);
    if let Some(expansion) = &expansion {
        dump_if_asked(&item, expansion);
    }
    let mut output = errors.into_tokens();
    output.extend(expansion.unwrap_or(item));
    output
}

fn trait_attribute(which: Macro, arguments: Tokens, item: Tokens) -> Tokens {
    attribute(|arguments, item, errors| traits::expand(which, arguments, item, errors), arguments, item)
}

fn data_attribute(kind: Kind, arguments: Tokens, item: Tokens) -> Tokens {
    attribute(|arguments, item, errors| data::expand(kind, arguments, item, errors), arguments, item)
}

fn chain_end(finish: fn(&Payload, &mut Errors) -> syn::Result<Tokens>, input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let expansion = (|input: ParseStream| finish(&Payload(input), &mut errors)).parse2(input);
    let expansion = errors.keep(expansion);
    let mut output = errors.into_tokens();
    output.extend(expansion);
    output
}

fn dump_if_asked(item: &Tokens, expansion: &Tokens) {
    let Ok(wanted) = std::env::var("ODESSA_EXPAND") else { return };
    if item
        .clone()
        .into_iter()
        .any(|token| matches!(token, proc_macro2::TokenTree::Ident(name) if name == wanted))
    {
        eprintln!("{expansion}");
    }
}
