//! What the macros do differently for a language server.
//!
//! For a build, a definition with a mistake becomes a stand-in, so that nothing which mentions it adds an error. In an
//! editor every definition has a mistake while it is being typed, so there as much as possible is expanded.
//!
//! A server completes or looks up a token by where it first finds it in the expansion. Options and field types would
//! only reach it through the trait chain, or not at all. So an expansion starts with hints: plain items that mention
//! each such token where it means what it does in the definition.

use std::cell::RefCell;
use std::sync::LazyLock;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Path;

use crate::syntax::{placed, replace_self};

/// Whether this is the macro server of rust-analyzer, which other editors use too, and not rustc.
pub fn is_active() -> bool {
    static IS_ACTIVE: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
    });
    *IS_ACTIVE
}

/// In an editor, a dialect for a definition that names none yet.
pub fn missing_dialect(rt: &TokenStream) -> Option<Path> {
    is_active().then(|| syn::parse_quote!(#rt::Builtin))
}

thread_local! {
    /// The statements for the definition that is being expanded.
    static HINTS: RefCell<TokenStream> = RefCell::default();
}

fn add(statement: impl FnOnce() -> TokenStream) {
    if is_active() {
        HINTS.with_borrow_mut(|hints| hints.extend(statement()));
    }
}

/// `key` is being typed, and may become one of `options`.
pub fn hint_option(key: &Ident, options: &[&str]) {
    add(|| {
        let options = options.iter().filter(|&&it| it != "crate").map(|it| Ident::new(it, Span::call_site()));
        quote!({ enum Options { #(#options),* } use Options::#key; })
    });
}

pub fn hint_type(ty: &impl ToTokens) {
    add(|| quote!({ type Hint = #ty; }));
}

/// A function, a dialect or the like, as the value of an option.
pub fn hint_value(value: &impl ToTokens) {
    add(|| quote!(let _ = #value;));
}

/// After this, `path` no longer has the user's place. A server lists a definition for each token at that place, and the
/// trait chain makes many of them.
pub fn hint_trait(path: &mut Path) {
    if is_active() {
        hint_type(path);
        *path =
            syn::parse2(placed(&path.to_token_stream(), Span::call_site())).unwrap_or_else(|_| path.clone());
    }
}

/// Takes the hints so far, as an item. `Self` in them is `owner`.
pub fn take_hints(owner: Option<&Ident>) -> TokenStream {
    let hints = HINTS.take();
    if hints.is_empty() {
        return hints;
    }
    let hints = owner.map_or_else(|| hints.clone(), |owner| replace_self(&hints, owner));
    quote!(#[allow(warnings)] const _: fn() = || { #hints };)
}
