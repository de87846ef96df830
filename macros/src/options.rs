//! The option parser of every macro: `key = value` pairs and bare keys, separated by commas.
//!
//! A macro takes the options that it knows one by one, and what is left over is unknown. A bad option
//! costs only itself, so the rest of the declaration is still checked and expanded.

use darling::FromMeta;
use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, LitStr, Meta, Path, Token};

use crate::errors::{Errors, closest, suggestion};
use crate::syntax::{flatten_groups, peel};

/// What may stand after the `=` of an option.
pub trait OptionValue: Sized {
    /// The form of the value, for the message about any other.
    const EXPECTED: &'static str;

    /// The value that `tokens` spell, if they have the right form.
    fn from_tokens(tokens: TokenStream) -> Option<Self>;
}

struct Entry {
    key: Ident,
    value: Option<TokenStream>,
}

/// The options of one attribute.
pub struct Options<'a> {
    attribute: &'static str,
    entries: Vec<Entry>,
    known: Vec<&'static str>,
    missing: Vec<(&'static str, &'static str)>,
    /// Some text was no option at all, and may have been meant as a missing one.
    garbled: bool,
    errors: &'a mut Errors,
}

impl<'a> Options<'a> {
    /// Splits `tokens`, the arguments of `#[attribute(..)]`, into options.
    pub fn new(attribute: &'static str, tokens: TokenStream, errors: &'a mut Errors) -> Self {
        let (entries, known, missing) = Default::default();
        let mut options = Self { attribute, entries, known, missing, garbled: false, errors };
        options.add(tokens);
        options
    }

    /// Gathers the options of every `#[attribute(..)]` in `attrs`, and removes those attributes.
    pub fn of_helper(attribute: &'static str, attrs: &mut Vec<Attribute>, errors: &'a mut Errors) -> Self {
        let mut options = Self::new(attribute, TokenStream::new(), errors);
        for attr in attrs.extract_if(.., |attr| attr.path().is_ident(attribute)) {
            match attr.meta {
                Meta::List(list) => options.add(list.tokens),
                other => {
                    let message = format!("expected options in parentheses: `#[{attribute}(key = value)]`");
                    options.errors.at(other, message);
                }
            }
        }
        options
    }

    fn add(&mut self, tokens: TokenStream) {
        for piece in split_at_commas(tokens) {
            let Some(entry) = Entry::new(&piece) else {
                self.garbled = true;
                let message =
                    "expected an option, written `key = value` or `key`, with commas between options";
                self.errors.at(piece.into_iter().collect::<TokenStream>(), message);
                continue;
            };
            if self.entries.iter().any(|earlier| earlier.key == entry.key) {
                self.errors.at(&entry.key, format!("option `{}` is given twice; remove one", entry.key));
            } else {
                self.entries.push(entry);
            }
        }
    }

    /// Where `key` is written, whatever its value.
    pub fn key(&self, key: &str) -> Option<Ident> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.key.clone())
    }

    /// Counts `keys` among the options that a misspelt one may have meant.
    pub fn mention(&mut self, keys: &[&'static str]) {
        self.known.extend(keys);
    }

    /// Drops an option that has no business here, and tells where it was.
    pub fn discard(&mut self, key: &str) -> Option<Ident> {
        let position = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(position).key)
    }

    fn remove(&mut self, key: &'static str) -> Option<Entry> {
        self.known.push(key);
        let position = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(position))
    }

    fn convert<T: OptionValue>(&mut self, key: &Ident, tokens: TokenStream) -> Option<T> {
        let value = T::from_tokens(tokens.clone());
        if value.is_none() {
            if let Some(next) = next_key(&tokens) {
                self.garbled = true;
                self.errors.at(&next, format!("expected a comma before the option `{next}`"));
                return None;
            }
            let is_string = LitStr::from_tokens(tokens.clone()).is_some();
            let found = if is_string { ", not a string; remove the quotes" } else { "" };
            let place = if tokens.is_empty() { key.to_token_stream() } else { tokens };
            self.errors.at(place, format!("`{key}` takes {}{found}", T::EXPECTED));
        }
        value
    }

    /// The value of `key = value`.
    pub fn take<T: OptionValue>(&mut self, key: &'static str) -> Option<T> {
        let entry = self.remove(key)?;
        self.convert(&entry.key, entry.value.unwrap_or_default())
    }

    /// The value of an option that must be there. `example` shows a value in the message if it isn't.
    pub fn require<T: OptionValue>(&mut self, key: &'static str, example: &'static str) -> Option<T> {
        if self.key(key).is_none() {
            self.missing.push((key, example));
        }
        self.take(key)
    }

    /// An option that is written either `key` or `key = value`.
    pub fn flag_or<T: OptionValue>(&mut self, key: &'static str) -> Option<(Ident, Option<T>)> {
        let Entry { key, value } = self.remove(key)?;
        let value = value.and_then(|tokens| self.convert(&key, tokens));
        Some((key, value))
    }

    /// Where the bare `key` is written.
    pub fn flag(&mut self, key: &'static str) -> Option<Ident> {
        let Entry { key, value } = self.remove(key)?;
        if let Some(value) = value {
            self.errors.at(quote!(#key #value), format!("`{key}` takes no value; write just `{key}`"));
        }
        Some(key)
    }

    /// The value of `key = word`, for one of `choices`.
    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let word: Ident = self.take(key)?;
        let chosen = choices.iter().find(|(name, _)| word == name);
        if chosen.is_none() {
            let help = suggestion(&word.to_string(), "choices", choices.iter().map(|(name, _)| *name));
            self.errors.at(&word, format!("`{key}` can't be `{word}`; {help}"));
        }
        chosen.map(|&(_, value)| value)
    }

    /// The path of `odessa::__private`, whose start `crate = path` overrides.
    pub fn runtime(&mut self) -> TokenStream {
        self.take::<Path>("crate")
            .map_or_else(|| quote!(::odessa::__private), |root| quote!(#root::__private))
    }

    /// Reports a mistake in an option that was taken.
    pub fn errors(&mut self) -> &mut Errors {
        self.errors
    }

    /// Reports the options that were not taken, and the required ones that were not there.
    pub fn finish(mut self) {
        let attribute = self.attribute;
        self.known.sort_unstable();
        self.known.dedup();
        for Entry { key, .. } in &self.entries {
            let word = key.to_string();
            let meant = closest(&word, self.known.iter().copied());
            self.missing.retain(|&(missing, _)| Some(missing) != meant);
            let help = suggestion(&word, "options", self.known.iter().copied());
            self.errors.at(key, format!("`#[{attribute}]` has no option `{key}`; {help}"));
        }
        for (key, example) in self.missing.into_iter().filter(|_| !self.garbled) {
            self.errors
                .at_attribute(format!("`#[{attribute}]` needs the option `{key}`; add `{key} = {example}`"));
        }
    }
}

impl Entry {
    fn new(tokens: &[TokenTree]) -> Option<Self> {
        match tokens {
            [TokenTree::Ident(key)] => Some(Self { key: key.clone(), value: None }),
            [TokenTree::Ident(key), TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' => {
                Some(Self { key: key.clone(), value: Some(value.iter().cloned().collect()) })
            }
            // A key, or a whole option, that `macro_rules!` has passed on.
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::None => {
                Self::new(&group.stream().into_iter().chain(rest.iter().cloned()).collect::<Vec<_>>())
            }
            _ => None,
        }
    }
}

/// The `key` of a `key =` that has run into the value before it.
fn next_key(value: &TokenStream) -> Option<Ident> {
    let tokens: Vec<_> = value.clone().into_iter().skip(1).collect();
    tokens.windows(2).find_map(|pair| match pair {
        [TokenTree::Ident(key), TokenTree::Punct(equals)] if equals.as_char() == '=' => Some(key.clone()),
        _ => None,
    })
}

/// Splits at the commas that are not between the brackets of a `::<..>`.
fn split_at_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let mut pieces = Vec::new();
    let mut piece = Vec::new();
    let mut depth = 0_usize;
    let mut previous = None;
    for token in tokens {
        let punct = if let TokenTree::Punct(punct) = &token { Some(punct) } else { None };
        let current = punct.map(|punct| (punct.as_char(), punct.spacing()));
        match (previous, current) {
            (Some((':', _)), Some(('<', _))) => depth += 1,
            (_, Some(('<', _))) if depth > 0 => depth += 1,
            (Some(('-', Spacing::Joint)), _) => {}
            (_, Some(('>', _))) => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = current;
        if depth == 0 && matches!(current, Some((',', _))) {
            pieces.push(std::mem::take(&mut piece));
        } else {
            piece.push(token);
        }
    }
    pieces.push(piece);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

impl OptionValue for LitStr {
    const EXPECTED: &'static str = "a string in quotes";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        let expr = Expr::from_tokens(tokens)?;
        match peel(&expr) {
            Expr::Lit(literal) => Self::from_value(&literal.lit).ok(),
            Expr::Macro(call) => Some(Self::new(&evaluate_text(&expr)?, call.mac.delimiter.span().join())),
            _ => None,
        }
    }
}

/// Evaluates `concat!` and `stringify!`, which rustc leaves unexpanded in an attribute's arguments.
fn evaluate_text(expr: &Expr) -> Option<String> {
    match peel(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Str(text) => Some(text.value()),
            Lit::Char(letter) => Some(letter.value().to_string()),
            Lit::Int(number) => Some(number.base10_digits().to_owned()),
            _ => None,
        },
        Expr::Macro(call) => match call.mac.path.segments.last()?.ident.to_string().as_str() {
            "stringify" => Some(flatten_groups(call.mac.tokens.clone()).to_string()),
            "concat" => {
                let parts = call.mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
                parts.ok()?.iter().map(evaluate_text).collect()
            }
            _ => None,
        },
        _ => None,
    }
}

impl OptionValue for Expr {
    const EXPECTED: &'static str = "an expression";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(tokens).ok()
    }
}

impl OptionValue for Path {
    const EXPECTED: &'static str = "a path, such as `Name` or `Self::name`";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(flatten_groups(tokens)).ok()
    }
}

impl OptionValue for Ident {
    const EXPECTED: &'static str = "a single name";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(flatten_groups(tokens)).ok()
    }
}

impl OptionValue for Vec<Path> {
    const EXPECTED: &'static str = "a list of paths in brackets, such as `[A, B]`";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        bracketed_list(tokens)
    }
}

/// The items of `[a, b, c]`.
pub fn bracketed_list<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let list: proc_macro2::Group = syn::parse2(flatten_groups(tokens)).ok()?;
    let items = Punctuated::<T, Token![,]>::parse_terminated.parse2(list.stream()).ok()?;
    (list.delimiter() == Delimiter::Bracket).then(|| items.into_iter().collect())
}

/// How many of something there may be: `1`, `0..=1` or `1..`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub min: u32,
    pub max: Option<u32>,
}

impl Count {
    /// Whether some count is allowed by both.
    pub fn overlaps(self, other: Self) -> bool {
        self.max.is_none_or(|max| other.min <= max) && other.max.is_none_or(|max| self.min <= max)
    }

    /// The count in words, such as "at least 1 region".
    pub fn describe(self, noun: &str) -> String {
        let counted = |count| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match (self.min, self.max) {
            (_, Some(0)) => format!("no {noun}s"),
            (0, None) => format!("any number of {noun}s"),
            (0, Some(max)) => format!("at most {}", counted(max)),
            (min, None) => format!("at least {}", counted(min)),
            (min, Some(max)) if min == max => counted(min),
            (min, Some(max)) => format!("{min} to {}", counted(max)),
        }
    }
}

impl OptionValue for Count {
    const EXPECTED: &'static str = "a count, such as `1`, `0..=1` or `1..`";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        let number = |expr: &Expr| match peel(expr) {
            Expr::Lit(syn::ExprLit { lit: lit @ Lit::Int(_), .. }) => u32::from_value(lit).ok(),
            _ => None,
        };
        let expr = Expr::from_tokens(tokens)?;
        let Expr::Range(range) = peel(&expr) else {
            return number(&expr).map(|count| Self { min: count, max: Some(count) });
        };
        let min = range.start.as_deref().map_or(Some(0), number)?;
        let max = match (range.end.as_deref(), range.limits) {
            (None, _) => None,
            (Some(end), syn::RangeLimits::Closed(_)) => Some(number(end)?),
            (Some(end), syn::RangeLimits::HalfOpen(_)) => Some(number(end)?.checked_sub(1)?),
        };
        max.is_none_or(|max| min <= max).then_some(Self { min, max })
    }
}
