//! `#[pattern]`: leaves a function as it is, and registers it under the sets that it belongs to.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, FnArg, ItemFn, Path, ReturnType, Signature, Type};

use crate::errors::Errors;
use crate::options::{OptionValue, Reader, options};
use crate::syntax::{place_of, plain_name, source_place};

options! {
    struct PatternOptions {
        set: Sets,
        benefit: Expr,
    }
}

/// `Name`, or `[A, B]`.
struct Sets(Vec<Path>);

impl OptionValue for Sets {
    const EXPECTED: &'static str = "a type, such as the pass that applies the pattern, or a list of types";

    fn from_tokens(tokens: TokenStream) -> Option<Self> {
        Path::from_tokens(tokens.clone()).map(|one| vec![one]).or_else(|| Vec::from_tokens(tokens)).map(Sets)
    }
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let Ok(function) = syn::parse2::<ItemFn>(item) else {
        errors.at_attribute("`#[pattern]` goes on a function");
        return None;
    };
    let mut reader = Reader::new("pattern", arguments, errors);
    let rt = reader.runtime();
    let options: PatternOptions = reader.finish();
    let Some(root) = root_type(&function.sig, errors) else {
        return Some(quote!(#[allow(dead_code)] #function));
    };

    let sets = match options.set.value {
        Some(Sets(sets)) => sets.iter().map(Path::to_token_stream).collect(),
        None => vec![quote!(#rt::Canonicalize)],
    };
    let benefit = options.benefit.value.iter();
    let name = &function.sig.ident;
    let place = source_place(&rt);
    let text = plain_name(name);
    let make = match function.sig.inputs.len() {
        2 => quote_spanned!(place_of(root)=> new::<#root>(#text, #name)),
        _ if takes_lists(&function.sig) => quote_spanned!(place_of(root)=> expanding::<#root>(#text, #name)),
        _ => quote_spanned!(place_of(root)=> converting::<#root>(#text, #name)),
    };
    Some(quote! {
        #function
        #rt::submit!(#rt::PatternDef {
            sets: &[#(::core::any::TypeId::of::<#sets>),*],
            place: #place,
            make: || #rt::Pattern::#make #(.with_benefit(#benefit))*,
        });
    })
}

/// Whether the second parameter is spelt `Expanded<MyOp>`.
fn takes_lists(signature: &Signature) -> bool {
    let Some(FnArg::Typed(second)) = signature.inputs.get(1) else { return false };
    let mut ty = &*second.ty;
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    let Type::Path(path) = ty else { return false };
    path.path.segments.last().is_some_and(|last| last.ident == "Expanded" && !last.arguments.is_none())
}

/// The type of the first parameter, if the signature has a pattern's outline.
fn root_type<'a>(signature: &'a Signature, errors: &mut Errors) -> Option<&'a Type> {
    let problem = match (signature.inputs.first(), signature.inputs.len()) {
        _ if signature.generics.type_params().next().is_some() => {
            "a pattern can't be generic; take an `Op` or a `Dyn<dyn Interface>` to match many kinds of op"
        }
        (Some(FnArg::Receiver(_)), _) => {
            "a pattern is a free function; take the op as `op: MyOp`, not as `self`"
        }
        (Some(FnArg::Typed(_)), 2 | 3) if matches!(signature.output, ReturnType::Default) => {
            "a pattern says whether it applied; add `-> Rewrite`"
        }
        (Some(FnArg::Typed(first)), 2 | 3) => return Some(&first.ty),
        _ => {
            "a pattern takes `(op: MyOp, rw: &mut Rewriter)`, or in a conversion \
             `(op: MyOp, converted: MyOpAdaptor, rw: &mut Rewriter)`"
        }
    };
    errors.at(&signature.ident, problem);
    None
}
