//! Turns a list of traits into the `&[TraitUse]` of a definition.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use super::{Entry, Form, Payload, Subject, TraitList, run_in_block};
use crate::errors::Errors;
use crate::syntax::{place_of, placed, spelling};

impl Entry {
    /// The type that stands for the trait.
    pub fn trait_type(&self) -> TokenStream {
        let path = &self.path;
        match self.own() {
            Some(own) if own.form == Form::Methods => quote_spanned!(place_of(path)=> dyn #path),
            _ => path.to_token_stream(),
        }
    }

    /// Whether its table holds methods, and so differs from one owner to the next.
    pub fn has_methods(&self) -> bool {
        self.facts.iter().any(|fact| fact.form == Form::Methods)
    }

    /// A statement that fails to build if the path is an alias of another trait. A path names a macro and a type, and
    /// an alias sets the two apart where a glob has imported the macro.
    fn identity_assertion(&self, rt: &TokenStream) -> TokenStream {
        let ty = self.trait_type();
        let id = self.own().map_or(0, |own| own.id);
        let message = format!(
            "`{}` is an alias that hides an imported trait of this name, and an alias can't stand for a trait; list what \
             it stands for, or rename that with `use … as`",
            spelling(&self.path).replace('{', "{{").replace('}', "}}")
        );
        let span = place_of(&self.path);
        quote_spanned!(span=> if <#ty as #rt::Declared>::ID != #id { ::core::panic!(#message) })
    }

    /// The same for the traits that another names. `requires` and `excludes` name a generic trait without arguments, and so no type to check.
    pub fn identity_check(&self, rt: &TokenStream) -> Option<TokenStream> {
        self.own().filter(|own| !own.is_generic).map(|_| self.identity_assertion(rt))
    }

    /// The `TraitUse` by which `owner` lists the trait.
    pub fn usage(&self, rt: &TokenStream, owner: &impl ToTokens) -> TokenStream {
        let ty = self.trait_type();
        if !self.has_methods() {
            return quote!(<#ty as #rt::Declared>::USE);
        }
        let span = place_of(&self.path);
        let rt = placed(rt, span);
        let owner = placed(&owner.to_token_stream(), span);
        quote_spanned!(span=> <#ty as #rt::Implemented<#owner>>::USE)
    }
}

impl TraitList<'_> {
    /// The statements of a block whose value is the list's table. They also tell each interface that
    /// `owner` lists it.
    pub fn table(&self, rt: &TokenStream, owner: &Ident) -> TokenStream {
        let interfaces = self.traits.iter().filter(|listed| listed.fact.form == Form::Methods);
        let ids = interfaces.map(|listed| listed.fact.id);
        let usages = self.entries.iter().map(|entry| entry.usage(rt, owner));
        let identities = self.entries.iter().map(|entry| entry.identity_assertion(rt));
        quote! {
            #(#identities)*
            #(#[allow(non_local_definitions)] impl #rt::Lists<#ids> for #owner {})*
            &[#(#usages),*]
        }
    }
}

/// An expression for the table of the `traits` of `owner`, a type, an attribute or a dialect.
pub fn run_for_table(rt: &TokenStream, subject: Subject, owner: &Ident, traits: &[Path]) -> TokenStream {
    if traits.is_empty() {
        return quote!(&[]);
    }
    let subject = subject as usize;
    run_in_block(rt, traits, "finish_table", quote!((#rt) #subject #owner [#(#traits),*]))
}

/// The end of the chain that [`run_for_table`] starts.
pub fn finish_table(payload: &Payload, errors: &mut Errors) -> syn::Result<TokenStream> {
    let rt = payload.tokens()?;
    let subject = payload.subject()?;
    let owner = payload.next()?;
    let entries = payload.entries(payload.list()?)?;
    let list = TraitList::new(&entries, subject, errors);
    list.check(errors);
    Ok(list.table(&rt, &owner))
}
