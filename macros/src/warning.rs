//! Warnings in the user's crate.
//!
//! Stable Rust lets a macro warn only by using something that is deprecated. Most of our warnings also depend on
//! constants, such as what a constraint's text starts with. So a warning calls a function of `__Warning<CONDITION>`, which
//! is deprecated only where the condition is true. `#[allow(deprecated)]` on the definition silences it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, LitStr, Path};

/// Something that builds, and is likely a mistake.
pub struct Warning {
    /// Shown as the name of what is deprecated.
    pub kind: &'static str,
    pub span: Span,
    /// A constant expression: whether to warn.
    pub condition: TokenStream,
    /// What is wrong, and how to mend it.
    pub message: String,
}

impl Warning {
    /// An item that gives the warning for the definition `owner`, whose attributes are `attrs`.
    pub fn item(&self, owner: &Ident, attrs: &[Attribute]) -> TokenStream {
        let Warning { span, condition, .. } = self;
        let note = format!("{}\nto accept this, put `#[allow(deprecated)]` on `{owner}`", self.message);
        let levels =
            attrs.iter().filter(|attr| ["allow", "warn", "deny"].iter().any(|it| attr.path().is_ident(it)));
        let function = Ident::new(self.kind, *span);
        let call = quote_spanned!(*span=> __Warning::<__IS_DUE>::#function());
        quote! {
            #(#levels)*
            const _: () = {
                const __IS_DUE: bool = #condition;
                struct __Warning<const IS_DUE: bool>;
                #[allow(dead_code)]
                impl __Warning<true> {
                    #[deprecated(note = #note)]
                    const fn #function() {}
                }
                #[allow(dead_code)]
                impl __Warning<false> {
                    const fn #function() {}
                }
                #call
            };
        }
    }

    /// For a `name` such as "my.add", which is a mistake if its dialect is "my".
    pub fn repeated_prefix(rt: &TokenStream, dialect: &Path, name: &LitStr) -> Option<Warning> {
        let text = name.value();
        let (prefix, rest) = text.split_once('.')?;
        Some(Warning {
            kind: "repeated_prefix",
            span: name.span(),
            condition: quote!(#rt::same_text(<#dialect as #rt::Dialect>::__NAME, #prefix)),
            message: format!(
                "the dialect's prefix is put before this name, which makes it `{prefix}.{text}`; write `name = {rest:?}`"
            ),
        })
    }
}
