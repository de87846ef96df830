//! The end of a trait's chain, which knows the traits that it requires, excludes and groups.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, LitInt, parse_quote};

use super::model::{Body, Macro, TraitDecl, Verifier};
use crate::chain::{self, Entry, Fact, Form, Payload, SameType, Stage, Subject, TraitList};
use crate::errors::Errors;
use crate::field::Role;
use crate::options::Count;
use crate::syntax::{doc_text, option_tokens, plain_name, spelling};

pub fn finish(payload: &Payload, errors: &mut Errors) -> syn::Result<TokenStream> {
    let which: usize = payload.next::<LitInt>()?.base10_parse()?;
    let id = payload.next::<LitInt>()?.base10_parse()?;
    let arguments = payload.tokens()?;
    let item = payload.tokens()?;
    // The attribute has reported the mistakes in these.
    let decl = Macro::ALL
        .get(which)
        .and_then(|&which| TraitDecl::parse(which, arguments, item, &mut Errors::default()));
    let decl = decl.ok_or_else(|| payload.0.error("expected a trait"))?;
    let requires = payload.entries(decl.requires.clone())?;
    let excludes = payload.entries(decl.excludes.clone())?;
    let group = payload.entries(decl.group.clone())?;

    let requires = TraitList::new(&requires, decl.subject, errors);
    let excludes = TraitList::new(&excludes, decl.subject, errors);
    let group = TraitList::new(&group, decl.subject, errors);
    group.check_as_group(errors);
    let fact = own_fact(&decl, id, &requires, &excludes);
    check_stages(&decl, &requires, errors);

    let facts = Fact::encode_all(group.sorted_facts().into_iter().chain([&fact]));
    let link = chain::define_link(decl.vis(), decl.name(), id, &facts);
    let tables = tables(&decl, &fact, &group.entries);
    let named = requires.entries.iter().chain(&excludes.entries).chain(&group.entries);
    let identities = named.filter_map(|entry| entry.identity_check(&decl.rt));
    Ok(quote!(#link const _: () = { #(#identities)* #tables };))
}

fn own_fact(decl: &TraitDecl, id: u64, requires: &TraitList, excludes: &TraitList) -> Fact {
    let required =
        || requires.traits.iter().map(|listed| listed.fact).filter(|fact| fact.form != Form::Group);
    let (form, fields) = match &decl.body {
        Body::Marker(_) if decl.is_plain_group() => (Form::Group, &[][..]),
        Body::Marker(_) => (Form::Marker, &[][..]),
        Body::Fields(_, fields) => (Form::Fields, &fields[..]),
        Body::Methods(_) => (Form::Methods, &[][..]),
    };
    let some_region = decl.has_regions.then_some((Role::Region, Count { min: 1, max: None }));
    Fact {
        id,
        name: plain_name(decl.name()),
        is_generic: !decl.generics().params.is_empty(),
        subject: decl.subject,
        form,
        stages: decl.verifiers.iter().map(|verifier| verifier.stage).collect(),
        required_stage: required().filter_map(Fact::settled_stage).max(),
        requires: required().map(|fact| (fact.id, fact.name.clone())).collect(),
        excludes: excludes.entries.iter().filter_map(|entry| Some(entry.own()?.id)).collect(),
        counts: decl.counts.iter().copied().chain(some_region).collect(),
        allows_successors: decl.allows_successors,
        same_type: decl.same_type,
        fields: fields.iter().map(|field| (field.ir_name(), field.shape)).collect(),
    }
}

/// A verifier may rely on the traits that its own requires, so it can't run in an earlier stage.
fn check_stages(decl: &TraitDecl, requires: &TraitList, errors: &mut Errors) {
    let Some(Verifier { stage, key, .. }) = decl.verifiers.first() else { return };
    let stages = requires.traits.iter().filter_map(|listed| Some((listed.fact.settled_stage()?, listed)));
    if let Some((later, required)) = stages.max_by_key(|&(stage, _)| stage).filter(|(later, _)| later > stage)
    {
        let name = decl.name();
        let later = later.option();
        let message = format!(
            "`{name}` would verify before {}, which it requires and whose checks start only in the stage `{later}`; \
             use `{later}` in place of `{key}`, or remove `{}` from `requires`",
            required.describe(),
            spelling(&required.entry.path),
        );
        errors.at(key, message);
    }
}

/// The impls by which the runtime knows the trait.
fn tables(decl: &TraitDecl, fact: &Fact, group: &[&Entry]) -> TokenStream {
    let rt = &decl.rt;
    let name = decl.name();
    let mut generics = decl.generics().clone();
    for param in decl.generics().type_params().map(|param| &param.ident) {
        generics.make_where_clause().predicates.push(parse_quote!(#param: 'static));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let ty = if fact.form == Form::Methods { quote!(dyn #name) } else { quote!(#name #type_generics) };

    let id = fact.id;
    let definition = definition(decl, fact);
    let own = own_usage(decl);
    let members = |owner: &TokenStream, own: &TokenStream| {
        let members = group.iter().map(|entry| entry.usage(rt, owner));
        let own = (fact.form != Form::Group).then_some(own);
        quote!(#rt::TraitUse { members: &[#(#members,)* #own], ..#rt::TraitUse::of::<Self>() })
    };
    let owner = quote!(__Owner);
    let (declared, implemented) = match &decl.body {
        Body::Methods(interface) => (own, interface.tables(rt)),
        Body::Fields(..) => (own, super::fields::cast(rt, name)),
        Body::Marker(_) if group.is_empty() => (own, TokenStream::new()),
        Body::Marker(_) if group.iter().any(|entry| entry.has_methods()) => {
            let usage = members(&owner, &quote!(<Self as #rt::Declared>::USE));
            (own, group_with_methods(rt, &generics, &ty, group, &usage))
        }
        Body::Marker(_) => (members(&owner, &own), TokenStream::new()),
    };
    quote! {
        static __DEF: #rt::TraitDef = #definition;
        impl #impl_generics #rt::Trait for #ty #where_clause {
            #[inline]
            fn def() -> &'static #rt::TraitDef {
                &__DEF
            }
        }
        impl #impl_generics #rt::Declared for #ty #where_clause {
            const ID: u64 = #id;
            const USE: #rt::TraitUse = #declared;
        }
        #implemented
    }
}

fn group_with_methods(
    rt: &TokenStream,
    generics: &Generics,
    ty: &TokenStream,
    group: &[&Entry],
    usage: &TokenStream,
) -> TokenStream {
    let mut generics = generics.clone();
    generics.params.push(parse_quote!(__Owner));
    for member in group.iter().filter(|entry| entry.has_methods()).map(|entry| entry.trait_type()) {
        let bound = syn::parse2::<syn::WherePredicate>(quote!(#member: #rt::Implemented<__Owner>));
        generics.make_where_clause().predicates.extend(bound);
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    quote! {
        impl #impl_generics #rt::Implemented<__Owner> for #ty #where_clause {
            const USE: #rt::TraitUse = #usage;
        }
    }
}

fn definition(decl: &TraitDecl, fact: &Fact) -> TokenStream {
    let rt = &decl.rt;
    let doc = doc_text(decl.attrs());
    let Fact { id, name, allows_successors, .. } = fact;
    let is_interface = matches!(fact.form, Form::Fields | Form::Methods);
    let same_type = match fact.same_type {
        None => quote!(Nothing),
        Some(SameType::Operands) => quote!(Operands),
        Some(SameType::All) => quote!(All),
    };
    let requires = fact.requires.iter().map(|(id, name)| quote!((#id, #name)));
    let excludes = &fact.excludes;
    let counts = decl.counts.iter().map(|&(role, count)| {
        let parts = match role {
            Role::Operand => quote!(Operands),
            Role::Result => quote!(Results),
            Role::Region => quote!(Regions),
            Role::Successor | Role::Attribute => quote!(Successors),
        };
        let count = count.table(rt);
        quote!((#rt::Counted::#parts, #count))
    });
    let fields = if let Body::Fields(_, fields) = &decl.body { &fields[..] } else { &[] };
    let fields = fields.iter().map(|field| super::fields::table(rt, field));
    quote! {
        #rt::TraitDef {
            doc: #doc,
            is_interface: #is_interface,
            same_type: #rt::Implied::#same_type,
            allows_successors: #allows_successors,
            requires: &[#(#requires),*],
            excludes: &[#(#excludes),*],
            counts: &[#(#counts),*],
            fields: &[#(#fields),*],
            ..#rt::TraitDef::named(#name, #id)
        }
    }
}

/// The trait's own verifiers and data. They don't depend on the owner, so they are compiled once.
fn own_usage(decl: &TraitDecl) -> TokenStream {
    let rt = &decl.rt;
    let function = |stage| decl.verifiers.iter().find(|it| it.stage == stage).map(|it| &it.function);
    let base = quote!(#rt::TraitUse::of::<Self>());
    if decl.subject != Subject::Op {
        let check =
            if decl.subject == Subject::Type { quote!(TypeTraitVerifier) } else { quote!(AttrTraitVerifier) };
        let verify = function(Stage::Op)
            .map(|verify| quote!(|__it, __cx| #rt::#check::<Self, _>::call(__it, __cx, #verify)));
        let verify = option_tokens(verify);
        return quote!(#rt::TraitUse { verify_data: #verify, ..#base });
    }
    let call = |stage| {
        function(stage)
            .map(|verify| quote!(#rt::TraitVerifier::<Self, _, _>::call(__op, __ir, (__ir,), #verify)))
    };
    let closure = |call: Option<TokenStream>| option_tokens(call.map(|call| quote!(|__op, __ir| #call)));
    let type_checks =
        if let Body::Fields(_, fields) = &decl.body { super::fields::type_checks(rt, fields) } else { None };
    let op = closure(match (type_checks, call(Stage::Op)) {
        (Some(types), Some(own)) => Some(quote!({ #types?; #own })),
        (types, own) => types.or(own),
    });
    let structure = closure(call(Stage::Structure));
    let regions = closure(call(Stage::Regions));
    let uses = option_tokens(function(Stage::Uses).map(
        |verify| quote!(|__op, __ir, __all| #rt::TraitUsesVerifier::<Self, _, _>::call(__op, __ir, (__ir, __all), #verify)),
    ));
    let data = option_tokens(decl.data.as_ref().map(|data| quote!(&const { #data })));
    quote! {
        #rt::TraitUse {
            verifiers: #rt::Verifiers { structure: #structure, op: #op, regions: #regions, uses: #uses },
            data: #data,
            ..#base
        }
    }
}
