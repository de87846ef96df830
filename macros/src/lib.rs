//! The attribute macros of Odessa.

mod message;

/// The implementation of `odessa::message!`.
#[doc(hidden)]
#[proc_macro]
pub fn __message(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    message::expand(input.into()).into()
}
