//! `message!`: a format string whose arguments keep their handles.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Result, Token};

pub fn expand(input: TokenStream) -> TokenStream {
    message.parse2(input).unwrap_or_else(Error::into_compile_error)
}

fn message(input: ParseStream) -> Result<TokenStream> {
    let krate: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let template: LitStr = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    let mut arguments = Punctuated::<Expr, Token![,]>::parse_terminated(input)?.into_iter();
    let fail = |problem: &str| Error::new(template.span(), problem);

    let (mut pieces, mut literal) = (Vec::new(), String::new());
    let text = template.value();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if !matches!(c, '{' | '}') || chars.next_if_eq(&c).is_some() {
            literal.push(c);
            continue;
        }
        let name: String = std::iter::from_fn(|| chars.next_if(|&c| c != '}')).collect();
        if c == '}' || chars.next().is_none() {
            return Err(fail("unmatched brace; write `{{` or `}}` for the brace itself"));
        }
        pieces.push(std::mem::take(&mut literal).into_token_stream());
        pieces.push(if name.is_empty() {
            arguments.next().ok_or_else(|| fail("there are more `{}` than arguments"))?.into_token_stream()
        } else {
            let mut ident: Ident = syn::parse_str(&name)
                .map_err(|_| fail("a placeholder is `{}` or `{name}`, with no format options"))?;
            ident.set_span(template.span());
            ident.into_token_stream()
        });
    }
    if let Some(extra) = arguments.next() {
        return Err(Error::new_spanned(extra, "this argument has no `{}`"));
    }
    if pieces.is_empty() {
        return Ok(quote!(#krate::Message::from(#literal)));
    }
    pieces.push(literal.into_token_stream());
    Ok(quote!({
        use #krate::__message::Displayed as _;
        #krate::Message::__with(&[#(#krate::__message::Argument(&(#pieces)).pieces()),*])
    }))
}
