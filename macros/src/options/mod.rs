//! The options of every macro: `key = value` pairs and bare keys, separated by commas.
//!
//! A macro declares its options as a `darling` struct, by [`options!`]. `darling` gives up on a list at its first
//! mistake, and we want a bad option to cost only itself, so that the rest of the declaration is still checked and
//! expanded. So the [`Reader`] splits the list, and reports and drops what `darling` would stop at; and each field is a
//! [`Given`], which keeps its own mistake.

mod entries;
mod values;

use darling::FromMeta;
use darling::ast::NestedMeta;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Meta, Path};

use entries::Entry;
pub use values::{Count, Flag, OptionValue};

use crate::editor;
use crate::errors::{Errors, closest, suggestion};

/// A struct of options.
pub trait Options: FromMeta + Default {
    const KEYS: &[&str];

    /// Takes out the mistakes in its values.
    fn mistakes(&mut self) -> Vec<syn::Error>;
}

/// Declares a struct of options, each with the type of its value.
macro_rules! options {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($key:ident: $value:ty,)* }) => {
        $(#[$meta])*
        #[derive(darling::FromMeta, Default)]
        $vis struct $name {
            $(#[darling(default)] pub $key: $crate::options::Given<$value>,)*
        }

        impl $crate::options::Options for $name {
            const KEYS: &[&str] = &[$(stringify!($key)),*];

            fn mistakes(&mut self) -> Vec<syn::Error> {
                std::iter::empty()$(.chain(self.$key.mistake.take()))*.collect()
            }
        }
    };
}
pub(crate) use options;

/// One option.
pub struct Given<T> {
    /// Where it is written, whatever its value.
    pub key: Option<Ident>,
    /// Its value, if that has the right form.
    pub value: Option<T>,
    pub mistake: Option<syn::Error>,
}

impl<T> Default for Given<T> {
    fn default() -> Self {
        Given { key: None, value: None, mistake: None }
    }
}

impl<T: OptionValue> FromMeta for Given<T> {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let key = meta.path().require_ident()?.clone();
        let tokens = meta.require_name_value().ok().map(|pair| pair.value.to_token_stream());
        let mut value = tokens.clone().map_or_else(T::from_bare_key, T::from_tokens);
        value.iter_mut().for_each(T::hint);
        let mistake = value.is_none().then(|| wrong_value::<T>(&key, tokens.unwrap_or_default()));
        Ok(Given { key: Some(key), value, mistake })
    }
}

fn wrong_value<T: OptionValue>(key: &Ident, tokens: TokenStream) -> syn::Error {
    if T::EXPECTED == Flag::EXPECTED {
        return syn::Error::new_spanned(
            quote!(#key #tokens),
            format!("`{key}` takes no value; write just `{key}`"),
        );
    }
    let is_string = LitStr::from_tokens(tokens.clone()).is_some();
    let found = if is_string { ", not a string; remove the quotes" } else { "" };
    let place = if tokens.is_empty() { key.to_token_stream() } else { tokens };
    syn::Error::new_spanned(place, format!("`{key}` takes {}{found}", T::EXPECTED))
}

impl<T> Given<T> {
    pub fn is_set(&self) -> bool {
        self.key.is_some()
    }
}

impl Given<Ident> {
    /// What the word stands for among `choices`.
    pub fn choose<T: Copy>(&self, choices: &[(&str, T)], errors: &mut Errors) -> Option<T> {
        let key = self.key.as_ref()?;
        let word = self.value.as_ref()?;
        let chosen = choices.iter().find(|(name, _)| word == name);
        if chosen.is_none() {
            let help = suggestion(&word.to_string(), "choices", choices.iter().map(|(name, _)| *name));
            errors.at(word, format!("`{key}` can't be `{word}`; {help}"));
        }
        chosen.map(|&(_, value)| value)
    }
}

/// The options of one attribute, on their way into a struct.
pub struct Reader<'a> {
    attribute: &'static str,
    entries: Vec<Entry>,
    /// Options of the struct that mean nothing here, and so count as unknown.
    excluded: Vec<&'static str>,
    /// Options that must be there, each with an example of a value.
    required: Vec<(&'static str, &'static str)>,
    /// Some text was no option at all, and may have been meant as a missing one.
    is_garbled: bool,
    taken: Vec<&'static str>,
    pub errors: &'a mut Errors,
}

impl<'a> Reader<'a> {
    /// Splits `tokens`, the arguments of `#[attribute(..)]`, into options.
    pub fn new(attribute: &'static str, tokens: TokenStream, errors: &'a mut Errors) -> Self {
        let mut reader = Reader {
            attribute,
            entries: Vec::new(),
            excluded: Vec::new(),
            required: Vec::new(),
            is_garbled: false,
            taken: Vec::new(),
            errors,
        };
        reader.add(tokens);
        reader
    }

    /// Gathers the options of every `#[attribute(..)]` in `attrs`, and removes those attributes.
    pub fn of_helper(attribute: &'static str, attrs: &mut Vec<Attribute>, errors: &'a mut Errors) -> Self {
        let mut reader = Self::new(attribute, TokenStream::new(), errors);
        for attr in attrs.extract_if(.., |attr| attr.path().is_ident(attribute)) {
            match attr.meta {
                Meta::List(list) => reader.add(list.tokens),
                other => {
                    let message = format!("expected options in parentheses: `#[{attribute}(key = value)]`");
                    reader.errors.at(other, message);
                }
            }
        }
        reader
    }

    fn add(&mut self, tokens: TokenStream) {
        for entry in entries::split(tokens, self.errors) {
            let Some(entry) = entry else {
                self.is_garbled = true;
                continue;
            };
            if self.has(&entry.key.to_string()) {
                self.errors.at(&entry.key, format!("option `{}` is given twice; remove one", entry.key));
            } else {
                self.entries.push(entry);
            }
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    /// Drops an option that has no business here, and tells where it was.
    pub fn discard(&mut self, key: &str) -> Option<Ident> {
        self.remove(key).map(|entry| entry.key)
    }

    fn remove(&mut self, key: &str) -> Option<Entry> {
        let position = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(position))
    }

    pub fn exclude(&mut self, keys: &[&'static str]) {
        self.excluded.extend(keys);
    }

    /// `example` shows a value in the message, if the option is missing.
    pub fn require(&mut self, key: &'static str, example: &'static str) {
        self.required.push((key, example));
    }

    /// Reads one option ahead of the struct, since it is common to all or decides which others there are.
    pub fn take<T: OptionValue>(&mut self, key: &'static str) -> Given<T> {
        self.taken.push(key);
        let given = self.remove(key).and_then(|entry| Given::from_meta(&to_meta(entry)).ok());
        let mut given: Given<T> = given.unwrap_or_default();
        self.errors.extend(given.mistake.take());
        given
    }

    /// The path of `odessa::__private`, whose start `crate = path` overrides.
    pub fn runtime(&mut self) -> TokenStream {
        let root = self.take::<Path>("crate").value;
        root.map_or_else(|| quote!(::odessa::__private), |root| quote!(#root::__private))
    }

    /// Reads the options, and reports those that are unknown, missing or of the wrong form.
    pub fn finish<T: Options>(mut self) -> T {
        self.check_keys(T::KEYS);
        let metas: Vec<_> = self.entries.into_iter().map(|entry| NestedMeta::Meta(to_meta(entry))).collect();
        let mut options =
            self.errors.keep(T::from_list(&metas).map_err(syn::Error::from)).unwrap_or_default();
        self.errors.extend(options.mistakes());
        options
    }

    fn check_keys(&mut self, keys: &[&'static str]) {
        let attribute = self.attribute;
        let mut known: Vec<&str> = keys.iter().copied().filter(|key| !self.excluded.contains(key)).collect();
        known.extend(&self.taken);
        known.sort_unstable();

        let mut missing = std::mem::take(&mut self.required);
        missing.retain(|(key, _)| !self.is_garbled && !self.has(key));
        for Entry { key, .. } in self.entries.extract_if(.., |entry| !known.iter().any(|it| entry.key == it))
        {
            editor::hint_option(&key, &known);
            let word = key.to_string();
            let meant = closest(&word, known.iter().copied());
            missing.retain(|&(missing, _)| Some(missing) != meant);
            let help = suggestion(&word, "options", known.iter().copied());
            self.errors.at(&key, format!("`#[{attribute}]` has no option `{key}`; {help}"));
        }
        for (key, example) in missing {
            self.errors
                .at_attribute(format!("`#[{attribute}]` needs the option `{key}`; add `{key} = {example}`"));
        }
    }
}

/// The value stays as it was written, for its [`OptionValue`] to read.
fn to_meta(Entry { key, value }: Entry) -> Meta {
    match value {
        None => Meta::Path(key.into()),
        Some(tokens) => Meta::NameValue(syn::MetaNameValue {
            path: key.into(),
            eq_token: Default::default(),
            value: Expr::Verbatim(tokens),
        }),
    }
}
