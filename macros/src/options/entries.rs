//! Splits the arguments of an attribute into options, going on after a mistake.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};

use crate::errors::Errors;

/// `key = value`, or a bare `key`.
pub struct Entry {
    pub key: Ident,
    pub value: Option<TokenStream>,
}

/// The options among `tokens`, with `None` for each stretch that is no option, which is reported.
pub fn split(tokens: TokenStream, errors: &mut Errors) -> Vec<Option<Entry>> {
    let mut entries = Vec::new();
    for between_commas in split_at_commas(tokens) {
        let mut rest = &between_commas[..];
        while let Some(start) = start_of_next_option(rest) {
            errors.at(&rest[start], format!("expected a comma before the option `{}`", rest[start]));
            entries.push(entry(&rest[..start], errors));
            rest = &rest[start..];
        }
        entries.push(entry(rest, errors));
    }
    entries
}

fn entry(tokens: &[TokenTree], errors: &mut Errors) -> Option<Entry> {
    match tokens {
        [TokenTree::Ident(key)] => Some(Entry { key: key.clone(), value: None }),
        [TokenTree::Ident(key), TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' => {
            Some(Entry { key: key.clone(), value: Some(value.iter().cloned().collect()) })
        }
        // A key, or a whole option, that `macro_rules!` has passed on.
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::None => {
            entry(&group.stream().into_iter().chain(rest.iter().cloned()).collect::<Vec<_>>(), errors)
        }
        _ => {
            let message = "expected an option, written `key = value` or `key`, with commas between options";
            errors.at(tokens.iter().cloned().collect::<TokenStream>(), message);
            None
        }
    }
}

/// Where a `key =` has run into the option before it. No value has a name right after a complete operand.
fn start_of_next_option(tokens: &[TokenTree]) -> Option<usize> {
    let ends_operand = |token: &TokenTree| match token {
        TokenTree::Punct(punct) => punct.as_char() == '>',
        TokenTree::Ident(word) => {
            !["let", "mut", "ref", "move", "return", "if", "match"].iter().any(|it| word == it)
        }
        _ => true,
    };
    let position = tokens.windows(3).position(|window| match window {
        [before, TokenTree::Ident(_), TokenTree::Punct(equals)] => {
            ends_operand(before) && equals.as_char() == '=' && equals.spacing() == Spacing::Alone
        }
        _ => false,
    });
    position.map(|before| before + 1)
}

/// Whether the option that starts with `tokens` takes a type, in which every `<` opens a bracket.
fn is_type(tokens: &[TokenTree]) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(key)) if key == "constraint")
}

/// Splits at the commas that are not between the brackets of a type or of a `::<..>`.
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
            (_, Some(('<', _))) if depth > 0 || is_type(&piece) => depth += 1,
            // The `>` of `->` closes nothing.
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
