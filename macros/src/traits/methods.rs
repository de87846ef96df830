//! An interface on a trait: its rules, and the dispatch of its methods from an untyped handle.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, Generics, ItemTrait, ReceiverKind, ReturnType, Signature, TraitItem, parse_quote};

use crate::chain::Subject;
use crate::errors::Errors;
use crate::syntax::{plain_name, spelling};

pub struct Interface {
    pub item: ItemTrait,
    subject: Subject,
    /// The names of the methods that were reported.
    broken: Vec<Ident>,
}

impl Interface {
    /// Checks `item`, and mends what it reports so that `dyn Name` is still a type.
    pub fn new(mut item: ItemTrait, subject: Subject, errors: &mut Errors) -> Self {
        if !item.generics.params.is_empty() {
            errors.at(&item.generics, "an interface can't be generic; remove the parameters");
            item.generics = Generics::default();
        }
        if subject == Subject::Op && !item.supertraits.is_empty() {
            let message =
                "an interface of ops takes no supertraits; name other interfaces in `requires = [..]`";
            errors.at(std::mem::take(&mut item.supertraits), message);
        }
        let mut broken = Vec::new();
        item.items.retain_mut(|member| {
            let TraitItem::Fn(method) = member else {
                errors.at(member, "an interface holds only methods; make this a method that takes `&self`");
                return false;
            };
            // Such a helper is not dispatched: a handle runs its body.
            let is_helper = method.default.is_some() && requires_sized(&method.sig);
            if let Some((tokens, why)) = obstacle(&method.sig, subject).filter(|_| !is_helper) {
                errors.at(tokens, format!("`{}` can't be called through a handle: {why}", method.sig.ident));
                method
                    .sig
                    .generics
                    .make_where_clause()
                    .predicates
                    .push(parse_quote!(Self: ::core::marker::Sized));
                broken.push(method.sig.ident.clone());
            }
            true
        });
        Self { item, subject, broken }
    }

    /// The trait, with a supertrait that only those have who list it.
    pub fn definition(&self, rt: &TokenStream, id: u64) -> TokenStream {
        let ItemTrait { attrs, vis, ident: name, generics, supertraits, items, .. } = &self.item;
        let text = plain_name(name);
        let noun = self.subject.noun();
        let listing = format_ident!("Lists{text}Interface");
        let unlisted = format!("`{{Self}}` implements the interface `{text}` but does not list it");
        let mut how_to_list = format!("add `{text}` to `traits = [..]` in the definition of `{{Self}}`");
        if self.subject == Subject::Op {
            how_to_list.push_str(", or put `#[attach]` on this impl");
        }
        let unimplemented = format!("`{{Self}}` does not implement the interface `{text}`");
        let how_to_implement = format!("each {noun} that lists `{text}` needs an `impl {text} for {{Self}}`");
        // With `'static`, a verifier's `&dyn Name` is the very type that the table has.
        let handle = match self.subject {
            Subject::Op => quote!(::core::ops::Deref<Target = #rt::Op> +),
            _ => quote!('static+),
        };
        let where_clause = &generics.where_clause;
        let (inner, outer): (Vec<_>, Vec<_>) =
            attrs.iter().partition(|attr| matches!(attr.style, syn::AttrStyle::Inner(_)));
        quote! {
            #(#outer)*
            #[diagnostic::on_unimplemented(
                message = #unimplemented, label = "not implemented", note = #how_to_implement,
            )]
            #vis trait #name: #listing + #handle #supertraits #where_clause {
                #(#inner)*
                #(#items)*
            }
            #[doc(hidden)]
            #[diagnostic::on_unimplemented(message = #unlisted, label = "not listed", note = #how_to_list)]
            #vis trait #listing {}
            #[diagnostic::do_not_recommend]
            impl<__T: #rt::Lists<#id>> #listing for __T {}
        }
    }

    /// The impls that cast to the interface.
    pub fn tables(&self, rt: &TokenStream) -> TokenStream {
        let name = &self.item.ident;
        let (owner_bound, data, cast) = match self.subject {
            Subject::Op => (
                quote!(#rt::OpHandle),
                quote!(&(&::core::marker::PhantomData::<fn(__Owner)> as &dyn __Methods)),
                self.op_dispatch(rt),
            ),
            _ => (
                quote!('static),
                quote!(&#rt::Caster::<Self>(|any| ::core::option::Option::Some(any.downcast_ref::<__Owner>()?))),
                quote!(impl #rt::DataInterface for dyn #name {}),
            ),
        };
        quote! {
            #cast
            impl<__Owner: #name + #owner_bound> #rt::Implemented<__Owner> for dyn #name {
                const USE: #rt::TraitUse =
                    #rt::TraitUse { data: ::core::option::Option::Some(#data), ..<Self as #rt::Declared>::USE };
            }
        }
    }

    /// An op's handle is made on the spot, so `&dyn Name` has nothing to point to. The table of methods is
    /// that of a second trait, whose methods also take the op.
    fn op_dispatch(&self, rt: &TokenStream) -> TokenStream {
        let name = &self.item.ident;
        let mut declarations = Vec::new();
        let mut dispatchers = Vec::new();
        let mut callers = Vec::new();
        for member in &self.item.items {
            let TraitItem::Fn(method) = member else { continue };
            let cfgs: Vec<_> = method.attrs.iter().filter(|attr| attr.path().is_ident("cfg")).collect();
            let (signature, arguments) = with_plain_arguments(&method.sig);
            let method_name = &signature.ident;
            if self.broken.contains(method_name) {
                callers
                    .extend(method.default.is_none().then(|| quote!(#signature { ::core::unreachable!() })));
            } else if !requires_sized(&signature) {
                let mut with_op = signature.clone();
                with_op.inputs.insert(1, parse_quote!(op: #rt::Op));
                declarations.push(quote!(#(#cfgs)* #with_op;));
                dispatchers.push(quote! {
                    #(#cfgs)* #with_op { #name::#method_name(&<__Owner as #rt::OpHandle>::wrap(op), #(#arguments),*) }
                });
                callers.push(quote! {
                    #(#cfgs)* #[inline] #signature {
                        __Methods::#method_name(*self.__methods::<&dyn __Methods>(), **self, #(#arguments),*)
                    }
                });
            }
        }
        quote! {
            #[allow(clippy::too_many_arguments)]
            trait __Methods: ::core::marker::Send + ::core::marker::Sync { #(#declarations)* }
            #[allow(deprecated)]
            impl<__Owner: #name + #rt::OpHandle> __Methods for ::core::marker::PhantomData<fn(__Owner)> {
                #(#dispatchers)*
            }
            impl #name for #rt::Dyn<dyn #name> { #(#callers)* }
            impl #rt::OpInterface for dyn #name {
                type Handle = #rt::Dyn<Self>;
                #[inline]
                fn __handle(op: #rt::Op, data: ::core::option::Option<#rt::Hook>) -> ::core::option::Option<Self::Handle> {
                    ::core::option::Option::Some(#rt::Dyn::__new(op, data?))
                }
            }
        }
    }
}

/// `signature` with a plain name in place of each argument's pattern, and those names.
pub fn with_plain_arguments(signature: &Signature) -> (Signature, Vec<Ident>) {
    let mut signature = signature.clone();
    // The `self` of generated bodies must have the hygiene of the one in the signature.
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first_mut() {
        receiver.self_token.span = Span::call_site();
    }
    let typed = signature
        .inputs
        .iter_mut()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    let rename = |(index, typed): (usize, &mut syn::PatType)| {
        let name = format_ident!("argument_{index}");
        *typed.pat = parse_quote!(#name);
        name
    };
    let arguments = typed.enumerate().map(rename).collect();
    (signature, arguments)
}

fn requires_sized(signature: &Signature) -> bool {
    let mut predicates = signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    predicates.any(|predicate| {
        let text = spelling(predicate);
        text.starts_with("Self:") && text.ends_with("Sized")
    })
}

/// What keeps a method from being called through a table, and how to mend it.
fn obstacle(signature: &Signature, subject: Subject) -> Option<(TokenStream, &'static str)> {
    let receiver = signature.receiver().map(|receiver| &receiver.kind);
    let Some(ReceiverKind::Reference(_, own_lifetime, None)) = receiver else {
        let place =
            signature.receiver().map_or_else(|| signature.ident.to_token_stream(), ToTokens::to_token_stream);
        return Some((place, "it does not take `&self`; make that its first argument"));
    };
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
    let inputs = signature.inputs.iter().skip(1);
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
    (subject == Subject::Op && borrows_from_self(&leaves(output.to_token_stream()), own_lifetime)).then(
        || {
            let why = "its result borrows from `self`, which is only a handle; name a lifetime, as in \
                   `fn name<'a>(&self, ir: &'a Ir) -> &'a str`";
            (output.to_token_stream(), why)
        },
    )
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
