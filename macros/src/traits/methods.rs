//! An interface on a trait: the trait itself, and the dispatch of its methods from an untyped handle.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{FnArg, Generics, ItemTrait, Signature, TraitItem, TraitItemFn, parse_quote};

use super::signatures::{obstacle, requires_sized};
use super::statics;
use crate::chain::Subject;
use crate::errors::Errors;
use crate::syntax::{option_tokens, plain_name};

pub struct Interface {
    pub item: ItemTrait,
    subject: Subject,
    /// The names of the methods that were reported.
    broken: Vec<Ident>,
    /// Those that take no `self`, as they were written.
    statics: Vec<TraitItemFn>,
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
        let mut statics = Vec::new();
        item.items.retain_mut(|member| {
            let TraitItem::Fn(method) = member else {
                errors.at(member, "an interface holds only methods; make this a method that takes `&self`");
                return false;
            };
            // Such a helper is not dispatched: a handle runs its body.
            let is_helper = method.default.is_some() && requires_sized(&method.sig);
            if is_helper {
                return true;
            }
            if let Some((tokens, why)) = obstacle(&method.sig, subject) {
                errors.at(tokens, format!("`{}` can't be called through a handle: {why}", method.sig.ident));
                broken.push(method.sig.ident.clone());
            } else if method.sig.receiver().is_none() {
                statics.push(method.clone());
            } else {
                return true;
            }
            method
                .sig
                .generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(Self: ::core::marker::Sized));
            true
        });
        Self { item, subject, broken, statics }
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
        let statics = (!self.statics.is_empty()).then(|| statics::definition(rt, &self.item, &self.statics));
        quote! {
            #statics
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
                self.data_cast(rt),
            ),
        };
        let statics = option_tokens((!self.statics.is_empty()).then(|| statics::table(name, &self.statics)));
        quote! {
            #cast
            impl<__Owner: #name + #owner_bound> #rt::Implemented<__Owner> for dyn #name {
                const USE: #rt::TraitUse = #rt::TraitUse {
                    data: ::core::option::Option::Some(#data),
                    statics: #statics,
                    ..<Self as #rt::Declared>::USE
                };
            }
        }
    }

    /// For an interface of types or attributes, this also makes it a constraint.
    fn data_cast(&self, rt: &TokenStream) -> TokenStream {
        let name = &self.item.ident;
        let constraint = match self.subject {
            Subject::Type => quote! {
                impl #rt::TypeConstraint for dyn #name {
                    fn accepts(cx: &#rt::Context, ty: #rt::Type) -> bool {
                        ty.has::<Self>(cx)
                    }
                    fn describe() -> #rt::String {
                        <#rt::Has<Self> as #rt::TypeConstraint>::describe()
                    }
                }
            },
            Subject::Attribute => quote! {
                impl #rt::AttrConstraint for dyn #name {
                    type Value<'a> = &'a Self;
                    type Owned = #rt::Attribute;
                    fn read(cx: &#rt::Context, attr: #rt::Attribute) -> ::core::option::Option<&Self> {
                        attr.interface::<Self>(cx)
                    }
                    fn write(_: &#rt::Context, attr: #rt::Attribute) -> #rt::Result<#rt::Attribute> {
                        ::core::result::Result::Ok(attr)
                    }
                    fn describe() -> #rt::String {
                        <#rt::Has<Self> as #rt::AttrConstraint>::describe()
                    }
                }
            },
            Subject::Op | Subject::Dialect => TokenStream::new(),
        };
        quote!(impl #rt::DataInterface for dyn #name {} #constraint)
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
            } else if self.statics.iter().any(|it| it.sig.ident == *method_name) {
                let message =
                    format!("a `Dyn` stands for any op; call `{method_name}` on what `OpDef::statics` gives");
                callers.push(
                    quote!(#(#cfgs)* #[allow(unused_variables)] #signature { ::core::panic!(#message) }),
                );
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
