//! Types and paths, which a macro knows only by how they are spelt.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{GenericArgument, Path, PathArguments, Type};

use super::{flatten_groups, peel_type};

/// The last name in the path of `ty`, and its type arguments: `Vec` and `[T]` for `std::vec::Vec<T>`.
pub fn split_type(ty: &Type) -> Option<(&Ident, Vec<&Type>)> {
    let Type::Path(path) = peel_type(ty) else { return None };
    let last = path.path.segments.last()?;
    let arguments = match &last.arguments {
        PathArguments::None => Vec::new(),
        PathArguments::AngleBracketed(list) => list
            .args
            .iter()
            .map(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None })
            .collect::<Option<_>>()?,
        PathArguments::Parenthesized(_) => return None,
    };
    Some((&last.ident, arguments))
}

/// The `T` of a `ty` that is spelt `wrapper<T>`.
pub fn unwrap_type<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    match split_type(ty)? {
        (name, arguments) if name == wrapper && arguments.len() == 1 => arguments.first().copied(),
        _ => None,
    }
}

/// `path` as a `use` or a macro call takes it.
pub fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}

/// A type or a path as a person would write it.
pub fn spelling(tokens: impl ToTokens) -> String {
    let text = flatten_groups(tokens.into_token_stream()).to_string();
    let mut tidy = String::with_capacity(text.len());
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    for piece in text.split_whitespace() {
        if tidy.ends_with([',', ';']) || (tidy.ends_with(is_word) && piece.starts_with(is_word)) {
            tidy.push(' ');
        }
        tidy.push_str(piece);
    }
    tidy
}
