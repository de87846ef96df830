//! Gives any text to `#[op]` and `#[attr_def]` as their format. Each must answer with an error or valid Rust.

#![no_main]
#![allow(dead_code, unused_imports, reason = "two macros use only a part of the modules")]

extern crate proc_macro;

// A proc-macro crate can't be linked, so its modules are compiled into this one.
#[path = "../../src/chain/mod.rs"]
mod chain;
#[path = "../../src/data/mod.rs"]
mod data;
#[path = "../../src/describe.rs"]
mod describe;
#[path = "../../src/editor.rs"]
mod editor;
#[path = "../../src/errors.rs"]
mod errors;
#[path = "../../src/field.rs"]
mod field;
#[path = "../../src/format/mod.rs"]
mod format;
#[path = "../../src/item.rs"]
mod item;
#[path = "../../src/op/mod.rs"]
mod op;
#[path = "../../src/options/mod.rs"]
mod options;
#[path = "../../src/syntax/mod.rs"]
mod syntax;
#[path = "../../src/warning.rs"]
mod warning;

use errors::Errors;
use proc_macro2::TokenStream;
use quote::quote;

fn check(expand: impl FnOnce(&mut Errors) -> Option<TokenStream>) {
    let mut errors = Errors::default();
    let expansion = expand(&mut errors);
    if errors.into_tokens().is_empty() {
        let expansion = expansion.expect("a macro that gives up says why");
        syn::parse2::<syn::File>(expansion).expect("an expansion is valid Rust");
    }
}

libfuzzer_sys::fuzz_target!(|format: &str| {
    let arguments = quote!(dialect = D, name = "x", format = #format);
    let op = quote! {
        struct X {
            a: Operand<T>,
            #[field(same_type = a)] b: Option<Operand>,
            v: Vec<Operand>,
            l: Vec<Vec<Operand>>,
            flag: Attr<UnitAttr>,
            #[field(default = 1)] n: Attr<I>,
            o: Option<Attr<I>>,
            r: Region,
            s: Vec<Successor>,
            t: Vec<OpResult>,
        }
    };
    let attribute = quote! {
        struct A { #[field(default = 1)] a: u8, b: Vec<B>, c: Option<C>, #[field(self_type)] t: Type }
    };
    check(|errors| op::expand(arguments.clone(), op, errors));
    check(|errors| data::expand(data::Kind::Attribute, arguments, attribute, errors));
});
