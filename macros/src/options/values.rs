//! The forms that the value of an option may have.

use darling::FromMeta;
use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Path, Token, Type};

use crate::editor;
use crate::syntax::{flatten_groups, peel};

/// What may stand after the `=` of an option.
pub trait OptionValue: Sized {
    /// The form of the value, for the message about any other.
    const EXPECTED: &'static str;

    /// The value that `tokens` spell, if they have the right form.
    fn from_tokens(tokens: TokenStream) -> Option<Self>;

    /// The value of a key with no `=`, if it may be written so.
    fn from_bare_key() -> Option<Self> {
        None
    }

    /// Tells an editor what the names in it mean.
    fn hint(&mut self) {}
}

/// The value of an option that is only a key.
pub struct Flag;

impl OptionValue for Flag {
    const EXPECTED: &'static str = "no value";

    fn from_tokens(_: TokenStream) -> Option<Self> {
        None
    }

    fn from_bare_key() -> Option<Self> {
        Some(Flag)
    }
}

/// For an option that is written either `key` or `key = value`.
impl<T: OptionValue> OptionValue for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        T::from_tokens(tokens).map(Some)
    }

    fn from_bare_key() -> Option<Self> {
        Some(None)
    }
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

    fn hint(&mut self) {
        editor::hint_value(self);
    }

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(flatten_groups(tokens)).ok()
    }
}

impl OptionValue for Type {
    const EXPECTED: &'static str = "a type, such as `AnyFloat`";

    fn hint(&mut self) {
        editor::hint_type(self);
    }

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(tokens).ok()
    }
}

impl OptionValue for Ident {
    const EXPECTED: &'static str = "a single name";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        syn::parse2(flatten_groups(tokens)).ok()
    }
}

impl OptionValue for Vec<LitStr> {
    const EXPECTED: &'static str = "a list of strings in brackets";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        bracketed_list(tokens)
    }
}

impl OptionValue for Vec<Path> {
    const EXPECTED: &'static str = "a list of paths in brackets, such as `[A, B]`";

    fn hint(&mut self) {
        self.iter_mut().for_each(editor::hint_trait);
    }

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        bracketed_list(tokens)
    }
}

/// The items of `[a, b, c]`.
fn bracketed_list<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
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

    /// The count as the runtime has it.
    pub fn table(self, rt: &TokenStream) -> TokenStream {
        let min = self.min as usize;
        let max = self.max.map_or_else(|| quote!(usize::MAX), |max| (max as usize).into_token_stream());
        quote!(#rt::Count { min: #min, max: #max })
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
