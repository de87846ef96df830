//! Collects the mistakes in a declaration, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// The mistakes found so far.
#[derive(Default)]
pub struct Errors(Vec<TokenStream>);

impl Errors {
    /// Reports a mistake that covers `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message).into_compile_error());
    }

    /// Reports a mistake at `import`, unless that has failed and so has rustc's own error. A constant that
    /// names a failed import is not evaluated.
    pub fn unless_unresolved(&mut self, import: &Ident, message: &str) {
        self.0.push(const_assert(import.span(), &quote!({ let _ = #import; false }), message));
    }

    /// Reports a mistake of the declaration as a whole, at its attribute.
    pub fn at_attribute(&mut self, message: impl Display) {
        self.0.push(syn::Error::new(Span::call_site(), message).into_compile_error());
    }

    /// Keeps the error of `result`, and gives its value otherwise.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error.into_compile_error())).ok()
    }

    pub fn extend(&mut self, mistakes: impl IntoIterator<Item = syn::Error>) {
        self.0.extend(mistakes.into_iter().map(syn::Error::into_compile_error));
    }

    /// How many mistakes there are. Comparing two counts tells whether a step found any.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Takes out the last mistake, as a `compile_error!`.
    pub fn pop(&mut self) -> Option<TokenStream> {
        self.0.pop()
    }

    /// A `compile_error!` for each mistake.
    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().collect()
    }
}

/// A check on constants that fails the build with `message` at `span`.
pub fn const_assert(span: Span, condition: &TokenStream, message: &str) -> TokenStream {
    let message = message.replace('{', "{{").replace('}', "}}");
    quote_spanned!(span=> const _: () = ::core::assert!(#condition, #message);)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let distances = candidates.into_iter().map(|it| (strsim::osa_distance(&word, &it.to_lowercase()), it));
    distances
        .filter(|&(distance, it)| distance <= word.len().max(it.len()) / 3)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, it)| it)
}

/// "did you mean `x`?" where `word` is near a candidate, and else the list of them all, as `plural`.
pub fn suggestion<'a>(word: &str, plural: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<_> = candidates.into_iter().collect();
    match closest(word, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => format!("there are no {plural}"),
        None => format!("the {plural} are {}", quoted_list(candidates)),
    }
}

/// "`a`, `b` and `c`".
pub fn quoted_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `noun` after "a" or "an".
pub fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {noun}")
}
