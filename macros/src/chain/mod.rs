//! The trait chain, by which a macro learns the facts of traits that are declared elsewhere.
//!
//! Each trait comes with a `macro_rules!` macro of its own name, so importing the trait imports the
//! macro. It appends the trait's [facts](Fact) to its input, as one string, and calls the next macro in
//! line. The last is a hidden procedural macro, which thus gets the facts of every trait in a list.

mod facts;
mod list;
mod table;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Path, Token, Visibility};

pub use facts::{Fact, Form, SameType, Stage, Subject};
pub use list::{Entry, Listed, TraitList};
pub use table::{finish_table, run_for_table};

use crate::syntax::{place_of, plain_name, without_arguments};

/// Calls the macros `links` in turn, and at last `end` with `payload` and then a string for each link.
fn call(
    links: impl DoubleEndedIterator<Item = TokenStream>,
    end: TokenStream,
    payload: TokenStream,
) -> TokenStream {
    // Built from the inside out: `a! { {b} { {end} {payload} } }`.
    let mut callee = end;
    let mut input = payload;
    for link in links.rev() {
        input = quote!({#callee} {#input});
        callee = link;
    }
    quote!(#callee! { #input })
}

/// Runs the chain of `traits` into `__private::end`, where the call stands, so that the end can define
/// names or be an expression. A path that names no trait gets rustc's error.
pub fn run_in_place(rt: &TokenStream, traits: &[Path], end: &str, payload: TokenStream) -> TokenStream {
    let end = Ident::new(end, Span::call_site());
    let links = traits.iter().map(|path| without_arguments(path).into_token_stream());
    call(links, quote!(#rt::#end), payload)
}

/// Runs the chain of `traits` into `__private::end`, as the value of a block. A path that names no trait
/// gives an empty string, since the inner import then leaves the outer one visible.
pub fn run_in_block(rt: &TokenStream, traits: &[Path], end: &str, payload: TokenStream) -> TokenStream {
    let end = Ident::new(end, Span::call_site());
    let links: Vec<_> = traits.iter().enumerate().map(|(index, path)| link_name(index, path)).collect();
    let paths = traits.iter().map(without_arguments);
    let chain = call(links.iter().map(ToTokens::to_token_stream), quote!(#rt::#end), payload);
    if traits.is_empty() {
        return quote!({ #chain });
    }
    quote! {{
        #[allow(unused_imports)]
        use #rt::{#(not_a_trait as #links),*};
        {
            use {#(#paths as #links),*};
            // In the imports' own block, this call might yet define a macro that they name, and they would wait.
            { #chain }
        }
    }}
}

/// The name under which [`run_in_block`] imports the path at `index` of its list.
fn link_name(index: usize, path: &Path) -> Ident {
    format_ident!("__odessa_trait_{index}", span = place_of(without_arguments(path)))
}

/// Defines the macro called `name` that appends `facts` to a chain.
pub fn define_link(vis: &Visibility, name: &Ident, id: u64, facts: &str) -> TokenStream {
    let mangled = format_ident!("__odessa_{}_{id:016x}", plain_name(name));
    let export =
        matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
    quote! {
        #[doc(hidden)]
        #[allow(unused_macros)]
        #export
        macro_rules! #mangled {
            ({$($next:tt)*} {$($input:tt)*} $($facts:tt)*) => { $($next)*! { $($input)* $($facts)* #facts } };
        }
        #[doc(hidden)]
        #[allow(unused_imports)]
        #vis use #mangled as #name;
    }
}

/// A number that no other definition has. The counter tells apart what one `macro_rules!` stamps twice.
pub fn unique_id(name: &Ident) -> u64 {
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    let mut hasher = DefaultHasher::new();
    for variable in ["CARGO_CRATE_NAME", "CARGO_PKG_VERSION"] {
        std::env::var_os(variable).hash(&mut hasher);
    }
    if proc_macro::is_available() {
        let place = proc_macro::Span::call_site();
        (place.file(), place.line(), place.column()).hash(&mut hasher);
    }
    (name.to_string(), COUNTER.fetch_add(1, Ordering::Relaxed)).hash(&mut hasher);
    hasher.finish()
}

/// Reads the payload that a macro has sent to the end of its own chain.
pub struct Payload<'a>(pub ParseStream<'a>);

impl Payload<'_> {
    pub fn next<T: Parse>(&self) -> syn::Result<T> {
        self.0.parse()
    }

    /// The next number, as a subject.
    pub fn subject(&self) -> syn::Result<Subject> {
        let index: usize = self.next::<syn::LitInt>()?.base10_parse()?;
        Subject::ALL.get(index).copied().ok_or_else(|| self.0.error("expected a subject"))
    }

    /// The contents of the next group.
    pub fn tokens(&self) -> syn::Result<TokenStream> {
        match self.next()? {
            TokenTree::Group(group) => Ok(group.stream()),
            other => Err(syn::Error::new_spanned(other, "expected a group")),
        }
    }

    /// The items of the next `[a, b]`.
    pub fn list<T: Parse>(&self) -> syn::Result<Vec<T>> {
        let items;
        syn::bracketed!(items in self.0);
        Ok(items.parse_terminated(T::parse, Token![,])?.into_iter().collect())
    }

    /// Pairs `paths` with the next strings that the chain has appended.
    pub fn entries(&self, paths: Vec<Path>) -> syn::Result<Vec<Entry>> {
        let entry = |(index, path)| {
            let text: LitStr = self.next()?;
            let facts = Fact::decode_all(&text.value());
            Ok(Entry {
                index,
                path,
                facts: facts.ok_or_else(|| syn::Error::new(text.span(), "unreadable trait facts"))?,
            })
        };
        paths.into_iter().enumerate().map(entry).collect()
    }
}
