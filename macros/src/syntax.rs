//! Small readers of Rust syntax that several macros share.

use darling::FromMeta;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, GenericArgument, LitStr, Meta, Path, PathArguments, Type};

use crate::errors::Errors;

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

/// `expr` without the invisible groups around it.
pub fn peel(expr: &Expr) -> &Expr {
    if let Expr::Group(group) = expr { peel(&group.expr) } else { expr }
}

/// `ty` without the invisible groups and parentheses around it.
pub fn peel_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel_type(&group.elem),
        Type::Paren(paren) => peel_type(&paren.elem),
        other => other,
    }
}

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

/// A name without its `r#`.
pub fn plain_name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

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

/// A check on constants that fails the build with `message` at `span`.
pub fn const_assert(span: Span, condition: &TokenStream, message: &str) -> TokenStream {
    let message = message.replace('{', "{{").replace('}', "}}");
    quote_spanned!(span=> const _: () = ::core::assert!(#condition, #message);)
}

/// The `Place` of the definition that is being expanded.
pub fn source_place(rt: &TokenStream) -> TokenStream {
    quote!(#rt::Place { file: ::core::file!(), line: ::core::line!() })
}

/// `Some(value)` or `None`, as code.
pub fn option_tokens(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// Whether `attr` is a line of documentation.
pub fn is_doc(attr: &Attribute) -> bool {
    matches!(&attr.meta, Meta::NameValue(meta) if meta.path.is_ident("doc"))
}

/// The doc comments among `attrs` as one expression of type `&'static str`.
pub fn doc_text(attrs: &[Attribute]) -> TokenStream {
    let lines: Vec<_> = attrs.iter().filter(|attr| is_doc(attr)).filter_map(doc_value).collect();
    let literal = |line: &&Expr| match peel(line) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    match lines.iter().map(literal).collect::<Option<Vec<_>>>() {
        Some(lines) => {
            let lines: Vec<_> = lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
            lines.join("\n").into_token_stream()
        }
        // Some line is a macro call, which only rustc can evaluate.
        None => {
            let lines = lines.iter().map(|line| match literal(line) {
                Some(text) => text.strip_prefix(' ').unwrap_or(&text).into_token_stream(),
                None => line.into_token_stream(),
            });
            quote!(::core::concat!(#(#lines, "\n"),*).trim_ascii_end())
        }
    }
}

fn doc_value(attr: &Attribute) -> Option<&Expr> {
    attr.meta.require_name_value().ok().map(|meta| &meta.value)
}

/// Reports and removes each `#[cfg]` among the attributes of a field or a case, called `part`.
pub fn reject_cfg(attrs: &mut Vec<Attribute>, part: &str, errors: &mut Errors) {
    for attr in attrs.extract_if(.., |attr| attr.path().is_ident("cfg") || attr.path().is_ident("cfg_attr")) {
        let message = format!(
            "`#[cfg]` is not supported on a {part}; put it on the whole definition, and write one definition \
             for each configuration"
        );
        errors.at(attr, message);
    }
}

/// Whether `word` is a bare identifier in MLIR's text.
pub fn is_bare_id(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$.".contains(letter))
}

/// Checks the `name` of an op, a type or an attribute, called `noun`.
pub fn check_ir_name(name: &LitStr, noun: &str, errors: &mut Errors) {
    let text = name.value();
    if !is_bare_id(&text) || text.split('.').any(str::is_empty) {
        let message = format!(
            "{text:?} is not a valid {noun} name; start with a letter or `_`, and go on with letters, digits, \
             `_`, `$` and single dots between them"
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

/// Whether `attrs` derive the trait called `name`.
pub fn derives(attrs: &[Attribute], name: &str) -> bool {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("derive"));
    let mut paths = lists.filter_map(|attr| darling::util::PathList::from_meta(&attr.meta).ok());
    paths.any(|list| list.iter().filter_map(|path| path.segments.last()).any(|last| last.ident == name))
}

/// `Name::function` for a `custom<Name>` in the format of `owner`, placed at the format string.
pub fn directive_function(name: &Path, owner: &Ident, function: &str) -> TokenStream {
    let span = place_of(name);
    let (name, function) = (replace_self(name, owner), Ident::new(function, span));
    quote_spanned!(span=> #name::#function)
}

/// `inner` between `open` and `close`, which take the spans of its ends. The whole then has the span of `inner`.
pub fn around(open: TokenStream, inner: TokenStream, close: TokenStream) -> TokenStream {
    let spans: Vec<_> = flatten_groups(inner.clone()).into_iter().map(|token| token.span()).collect();
    let (mut open, mut close): (Vec<_>, Vec<_>) = (open.into_iter().collect(), close.into_iter().collect());
    if let (Some(&first), Some(&last)) = (spans.first(), spans.last()) {
        let leading = open.iter_mut().take_while(|token| matches!(token, TokenTree::Punct(_)));
        leading.for_each(|token| token.set_span(first));
        close.iter_mut().rev().take(1).for_each(|token| token.set_span(last));
    }
    quote!(#(#open)* #inner #(#close)*)
}
