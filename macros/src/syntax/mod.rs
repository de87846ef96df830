//! Small readers and writers of Rust syntax that several macros share.

mod attributes;
mod fragments;
mod names;
mod spans;
mod types;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub use attributes::*;
pub use fragments::*;
pub use names::*;
pub use spans::*;
pub use types::*;

/// The `Place` of the definition that is being expanded.
pub fn source_place(rt: &TokenStream) -> TokenStream {
    quote!(#rt::Place { file: ::core::file!(), line: ::core::line!() })
}

/// `Some(value)` or `None`, as code.
pub fn option_tokens(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
