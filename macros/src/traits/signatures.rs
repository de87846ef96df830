//! The rules for the methods of an interface, which must be callable through a table.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{ReceiverKind, ReturnType, Signature};

use crate::chain::Subject;
use crate::syntax::spelling;

pub fn requires_sized(signature: &Signature) -> bool {
    let mut predicates = signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    predicates.any(|predicate| {
        let text = spelling(predicate);
        text.starts_with("Self:") && text.ends_with("Sized")
    })
}

/// What keeps a method from being called through a table, and how to mend it.
pub fn obstacle(signature: &Signature, subject: Subject) -> Option<(TokenStream, &'static str)> {
    let own_lifetime = match signature.receiver() {
        None => &None,
        Some(receiver) => match &receiver.kind {
            ReceiverKind::Reference(_, lifetime, None) => lifetime,
            _ => {
                return Some((
                    receiver.to_token_stream(),
                    "it does not take `&self`; make that its first argument",
                ));
            }
        },
    };
    let has_self = signature.receiver().is_some();
    if let Some(param) =
        signature.generics.params.iter().find(|param| !matches!(param, syn::GenericParam::Lifetime(_)))
    {
        return Some((
            param.to_token_stream(),
            "it is generic; take a `&dyn` argument in place of the parameter",
        ));
    }
    if signature.asyncness.is_some() || signature.safety != syn::Safety::Default || requires_sized(signature)
    {
        return Some((
            signature.to_token_stream(),
            "it is not a plain method; remove its qualifier or bound",
        ));
    }
    let inputs = signature.inputs.iter().skip(usize::from(has_self));
    let tokens = leaves(quote!(#(#inputs)*)).into_iter().chain(leaves(signature.output.to_token_stream()));
    for token in tokens {
        match &token {
            TokenTree::Ident(word) if word == "impl" => {
                return Some((token.into(), "`impl` makes it generic; use `&dyn`, a `Box` or a `Vec`"));
            }
            TokenTree::Ident(word) if word == "Self" => {
                return Some((
                    token.into(),
                    "it mentions `Self`, which a handle does not know; use an untyped handle",
                ));
            }
            _ => {}
        }
    }
    let ReturnType::Type(_, output) = &signature.output else { return None };
    let own_lifetime = own_lifetime.as_ref().map(|lifetime| &lifetime.ident);
    if subject == Subject::Op
        && has_self
        && borrows_from_self(&leaves(output.to_token_stream()), own_lifetime)
    {
        let why = "its result borrows from `self`, which is only a handle; name a lifetime, as in \
                   `fn name<'a>(&self, ir: &'a Ir) -> &'a str`";
        return Some((output.to_token_stream(), why));
    }
    None
}

fn leaves(tokens: TokenStream) -> Vec<TokenTree> {
    let expand =
        |token| if let TokenTree::Group(group) = token { leaves(group.stream()) } else { vec![token] };
    tokens.into_iter().flat_map(expand).collect()
}

/// Whether a result type has an elided lifetime, or that of `self`.
fn borrows_from_self(output: &[TokenTree], own_lifetime: Option<&Ident>) -> bool {
    fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
        matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
    }
    // Elided lifetimes in a function type are that function's own.
    let is_function =
        |token: &TokenTree| ["fn", "Fn", "FnMut", "FnOnce"].contains(&token.to_string().as_str());
    output.iter().enumerate().take_while(|(_, token)| !is_function(token)).any(|(index, token)| {
        let next = output.get(index + 1);
        let names_self =
            matches!(next, Some(TokenTree::Ident(name)) if name == "_" || Some(name) == own_lifetime);
        (is_punct(Some(token), '&') && !is_punct(next, '\'')) || (is_punct(Some(token), '\'') && names_self)
    })
}
