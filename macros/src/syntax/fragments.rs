//! Token streams as `macro_rules!` hands them on, with an invisible group around each fragment.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::{Expr, Type};

use super::place_of;

/// Removes the invisible groups that `macro_rules!` puts around the fragments it passes on.
pub fn flatten_groups(tokens: TokenStream) -> TokenStream {
    let mut flat = TokenStream::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(flatten_groups(group.stream()));
            }
            TokenTree::Group(group) => flat.extend([with_stream(&group, flatten_groups(group.stream()))]),
            other => flat.extend([other]),
        }
    }
    flat
}

fn with_stream(group: &Group, stream: TokenStream) -> TokenTree {
    let mut rebuilt = Group::new(group.delimiter(), stream);
    rebuilt.set_span(group.span());
    rebuilt.into()
}

/// Writes `name` for each `Self`, so that `tokens` can stand outside an `impl`.
pub fn replace_self(tokens: impl ToTokens, name: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(word) if word == "Self" => {
            let mut name = name.clone();
            name.set_span(name.span().located_at(word.span()));
            name.into()
        }
        TokenTree::Group(group) => with_stream(&group, replace_self(group.stream(), name)),
        other => other,
    };
    tokens.into_token_stream().into_iter().map(replace).collect()
}

/// Puts parentheses around the `$e:expr` fragments that need them. Rustc ignores the invisible group around a fragment
/// once a procedural macro has passed it on, so `$e * 2` would become `1 + 2 * 2`.
pub fn keep_precedence(tokens: TokenStream) -> TokenStream {
    let mut kept = TokenStream::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let TokenTree::Group(group) = token else {
            kept.extend([token]);
            continue;
        };
        let inner = keep_precedence(group.stream());
        if group.delimiter() == Delimiter::None && needs_parentheses(&inner, tokens.peek()) {
            // As a macro's tokens, they get no `unused_parens`.
            kept.extend(quote_spanned!(place_of(&group)=> (#inner)));
        } else {
            kept.extend([with_stream(&group, inner)]);
        }
    }
    kept
}

fn needs_parentheses(fragment: &TokenStream, next: Option<&TokenTree>) -> bool {
    // `-1` and `&T` are also generic arguments, where they must stay bare. Only a postfix binds more tightly.
    let has_postfix = match next {
        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), '.' | '?'),
        Some(TokenTree::Group(group)) => {
            matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
        }
        _ => false,
    };
    match syn::parse2(fragment.clone()) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_)) => true,
        Ok(Expr::Unary(_) | Expr::Reference(_) | Expr::Lit(_)) => {
            has_postfix && fragment.clone().into_iter().count() > 1
        }
        _ => false,
    }
}

/// Whether the name `word` is anywhere in `tokens`.
pub fn mentions(tokens: impl ToTokens, word: &str) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        _ => false,
    })
}

/// `expr` without the invisible groups and parentheses around it.
pub fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => peel(&group.expr),
        Expr::Paren(paren) => peel(&paren.expr),
        other => other,
    }
}

/// `ty` without the invisible groups and parentheses around it.
pub fn peel_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel_type(&group.elem),
        Type::Paren(paren) => peel_type(&paren.elem),
        other => other,
    }
}
