//! `message!`: a format string whose arguments keep their handles.
//!
//! A plain placeholder passes its argument to the message, so that a type is spelled out once a context is at hand. One
//! with format options, such as `{sizes:?}`, is text at once, by `format!`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Result, Token};

pub fn expand(input: TokenStream) -> TokenStream {
    message.parse2(input).unwrap_or_else(Error::into_compile_error)
}

/// `value`, or `name = value`.
struct Argument {
    name: Option<Ident>,
    value: Expr,
}

impl Parse for Argument {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut name = None;
        if input.peek(Ident) && input.peek2(Token![=]) && !input.peek2(Token![==]) {
            name = Some(input.parse()?);
            input.parse::<Token![=]>()?;
        }
        Ok(Argument { name, value: input.parse()? })
    }
}

enum Piece {
    Text(String),
    /// What stands between the braces, before and after the `:`.
    Placeholder {
        argument: String,
        options: String,
    },
}

fn message(input: ParseStream) -> Result<TokenStream> {
    let root: TokenTree = input.parse()?;
    input.parse::<Token![,]>()?;
    let template: LitStr = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    let arguments: Vec<_> = Punctuated::<Argument, Token![,]>::parse_terminated(input)?.into_iter().collect();

    let pieces = split(&template)?;
    if let ([Piece::Text(text)], []) = (&pieces[..], &arguments[..]) {
        return Ok(quote!(#root::Message::from(#text)));
    }
    let mut binder = Binder { template: &template, arguments: &arguments, next: 0, used: Vec::new() };
    let values = pieces.iter().map(|piece| binder.value(piece)).collect::<Result<Vec<_>>>()?;
    if let Some(unused) = (0..arguments.len()).find(|index| !binder.used.contains(index)) {
        return Err(Error::new_spanned(&arguments[unused].value, "this argument has no `{}`"));
    }
    let locals = (0..arguments.len()).map(local);
    let given = arguments.iter().map(|argument| &argument.value);
    // A `match` keeps the arguments' temporaries alive, and evaluates each once.
    Ok(quote!({
        use #root::__message::Displayed as _;
        match (#(&(#given),)*) {
            (#(#locals,)*) => #root::Message::__with(&[#(#root::__message::Argument(&#values).pieces()),*]),
        }
    }))
}

/// Text and placeholders in turns, with text at both ends.
fn split(template: &LitStr) -> Result<Vec<Piece>> {
    let source = template.value();
    let mut letters = source.chars().peekable();
    let mut pieces = Vec::new();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        if !matches!(letter, '{' | '}') || letters.next_if_eq(&letter).is_some() {
            text.push(letter);
            continue;
        }
        let inside: String = std::iter::from_fn(|| letters.next_if(|&next| next != '}')).collect();
        if letter == '}' || letters.next().is_none() {
            return Err(Error::new(
                template.span(),
                "unmatched brace; write `{{` or `}}` for the brace itself",
            ));
        }
        let (argument, options) = inside.split_once(':').unwrap_or((&inside, ""));
        pieces.push(Piece::Text(std::mem::take(&mut text)));
        pieces.push(Piece::Placeholder { argument: argument.trim().to_owned(), options: options.to_owned() });
    }
    pieces.push(Piece::Text(text));
    Ok(pieces)
}

/// The variable that refers to the argument at `index`.
fn local(index: usize) -> Ident {
    format_ident!("__argument_{index}")
}

/// Gives each placeholder its argument.
struct Binder<'a> {
    template: &'a LitStr,
    arguments: &'a [Argument],
    /// The argument of the next `{}`.
    next: usize,
    used: Vec<usize>,
}

impl Binder<'_> {
    fn value(&mut self, piece: &Piece) -> Result<TokenStream> {
        let (argument, options) = match piece {
            Piece::Text(text) => return Ok(text.to_token_stream()),
            Piece::Placeholder { argument, options } => (argument, options),
        };
        // As in `format!`, the precision of `{:.*}` is the argument before the value.
        let mut counts = Vec::new();
        let mut plain_options = String::new();
        for (position, part) in options.split(".*").enumerate() {
            if position > 0 {
                plain_options += &format!(".{}$", counts.len() + 1);
                counts.push(self.argument("")?);
            }
            plain_options += &self.with_numbered_counts(part, &mut counts)?;
        }
        let value = self.argument(argument)?;
        if options.is_empty() {
            return Ok(value);
        }
        let format = LitStr::new(&format!("{{0:{plain_options}}}"), self.template.span());
        Ok(quote!(::std::format!(#format, #value, #(#counts),*)))
    }

    /// `options` with each `width$` as the number of its place in `counts`, to which it is added.
    fn with_numbered_counts(&mut self, options: &str, counts: &mut Vec<TokenStream>) -> Result<String> {
        let mut numbered = String::new();
        for part in options.split_inclusive('$') {
            let before = part.strip_suffix('$').unwrap_or_default();
            let flags = before.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
            let mut name = &before[flags.len()..];
            if name.is_empty() {
                numbered += part;
                continue;
            }
            numbered += flags;
            if let Some(padded) = name.strip_prefix('0').filter(|rest| !rest.is_empty()) {
                numbered.push('0');
                name = padded;
            }
            counts.push(self.argument(name)?);
            numbered += &format!("{}$", counts.len());
        }
        Ok(numbered)
    }

    /// What a placeholder means by `name`: the next argument, one by its number or name, or a variable in scope.
    fn argument(&mut self, name: &str) -> Result<TokenStream> {
        let span = self.template.span();
        let is_named = |argument: &Argument| argument.name.as_ref().is_some_and(|own| own == name);
        let index = if name.is_empty() {
            self.next += 1;
            self.next - 1
        } else if let Some(index) = name.parse().ok().or_else(|| self.arguments.iter().position(is_named)) {
            index
        } else {
            let mut variable: Ident = syn::parse_str(name).map_err(|_| {
                Error::new(span, "a placeholder names one variable; pass anything else as an argument")
            })?;
            variable.set_span(span);
            return Ok(variable.into_token_stream());
        };
        if index >= self.arguments.len() {
            return Err(Error::new(span, "there are more `{}` than arguments"));
        }
        self.used.push(index);
        let local = local(index);
        Ok(quote!(*#local))
    }
}
