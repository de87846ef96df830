//! Names, in Rust and in the IR.

use proc_macro2::Ident;
use syn::LitStr;
use syn::ext::IdentExt;

use crate::errors::Errors;

/// A name without its `r#`.
pub fn plain_name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Whether `word` is a bare identifier in MLIR's text.
pub fn is_bare_id(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$.".contains(letter))
}

/// Checks the `name` of an op, a type or an attribute, called `noun`.
pub fn check_ir_name(name: &LitStr, noun: &str, errors: &mut Errors) {
    let text = name.value();
    // An op's name is read in one token with its dialect's, so it may start with a digit.
    let (word, start) = match noun {
        "op" => (format!("dialect.{text}"), "use"),
        _ => (text.clone(), "start with a letter or `_`, and go on with"),
    };
    if !is_bare_id(&word) || text.split('.').any(str::is_empty) {
        let message = format!(
            "{text:?} is not a valid {noun} name; {start} letters, digits, `_`, `$` and single dots between them"
        );
        errors.at(name, message);
    }
}

/// `CamelCase` as `camel_case`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| letters[index]);
        let starts_word = previous.is_some_and(|previous| {
            let next_is_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            previous.is_lowercase() || (previous != '_' && next_is_lower)
        });
        if letter.is_uppercase() && starts_word {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
