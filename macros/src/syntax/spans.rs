//! Places generated code at the user's tokens, so that rustc's errors in it point at the cause.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use super::{flatten_groups, replace_self};
use crate::editor;

/// The place of `tokens`, for generated code whose errors should point there. The code still counts as
/// a macro's, so lints leave it alone.
pub fn place_of(tokens: impl ToTokens) -> Span {
    let last = flatten_groups(tokens.into_token_stream()).into_iter().last();
    last.map_or_else(Span::call_site, |token| Span::call_site().located_at(token.span()))
}

/// `tokens`, all moved to `span`. An error in a generated path is reported at the path's own tokens.
pub fn placed(tokens: &TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(place).collect()
}

/// `Name::function` for a `custom<Name>` in the format of `owner`, placed at the format string.
pub fn directive_function(name: &Path, owner: &Ident, function: &str) -> TokenStream {
    let span = place_of(name);
    let name = replace_self(name, owner);
    let function = Ident::new(function, span);
    quote_spanned!(span=> #name::#function)
}

/// `inner` between `open` and `close`, which take the spans of its ends. The whole then has the span of `inner`.
pub fn around(open: TokenStream, inner: TokenStream, close: TokenStream) -> TokenStream {
    // An editor would list all that has the span of `inner` as its definition.
    if editor::is_active() {
        return quote!(#open #inner #close);
    }
    let spans: Vec<_> = flatten_groups(inner.clone()).into_iter().map(|token| token.span()).collect();
    let mut open: Vec<_> = open.into_iter().collect();
    let mut close: Vec<_> = close.into_iter().collect();
    if let (Some(&first), Some(&last)) = (spans.first(), spans.last()) {
        let leading = open.iter_mut().take_while(|token| matches!(token, TokenTree::Punct(_)));
        leading.for_each(|token| token.set_span(first));
        close.iter_mut().rev().take(1).for_each(|token| token.set_span(last));
    }
    quote!(#(#open)* #inner #(#close)*)
}
