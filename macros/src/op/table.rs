//! An op's `OpDef`, and its registration.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Lit, Path};

use super::format::Format;
use super::model::{DefaultValue, Field, HandleRole, Op, Relation, RelationKind};
use crate::field::{Arity, Role};
use crate::syntax::{doc_text, option_tokens, peel, plain_name, replace_self, source_place, spelling};
use crate::warning::Warning;

pub fn expand(op: &Op, dialect: &Path, format: Option<&Format>, traits: &TokenStream) -> TokenStream {
    let rt = &op.rt;
    let name = &op.item.name;
    let adaptor = op.adaptor_name();
    let ir_name = op.name.as_ref().map(syn::LitStr::value).unwrap_or_default();
    let members = members(op, format.is_some()).into_iter().filter_map(|(member, value)| {
        let member = quote::format_ident!("{member}");
        let value = value?;
        Some(quote!(#member: #value))
    });
    let format = format.map(|format| format.table(op));
    let warning = op.name.as_ref().and_then(|name| Warning::repeated_prefix(rt, dialect, name));
    let warning = warning.map(|warning| warning.item(name, &op.item.attrs));
    // The imports that only the fields' types use would count as unused.
    let types = op.fields.iter().map(|field| &field.ty);
    quote! {
        const _: () = {
            type __Fields = (#(#types,)*);
            #format
            #warning
            static __DEF: #rt::OpDef = #rt::OpDef {
                #(#members,)*
                listed: #traits,
                ..#rt::OpDef::named(<#dialect as #rt::Dialect>::def, #ir_name)
            };
            #rt::submit!(#rt::Registration::Op(&__DEF));
            impl #rt::OpKind for #name {
                type Adaptor<'a, __V: 'a> = #adaptor<'a, __V>;
                #[inline]
                fn def() -> &'static #rt::OpDef {
                    &__DEF
                }
                #[inline]
                fn __wrap(op: #rt::Op) -> Self {
                    Self(op)
                }
                #[inline]
                fn __adapt<__V>(parts: #rt::Parts<'_, __V>) -> #adaptor<'_, __V> {
                    #adaptor(parts)
                }
            }
        };
    }
}

/// The members of the table. Those without a value keep that of the base.
fn members(op: &Op, has_format: bool) -> Vec<(&'static str, Option<TokenStream>)> {
    let rt = &op.rt;
    let adaptor = op.adaptor_name();
    let some = |value: TokenStream| option_tokens(Some(value));
    let fields = |role, table: fn(&Op, &Field) -> TokenStream| {
        slice(op.fields_of(role).map(|(_, field)| table(op, field)))
    };
    let relations =
        op.fields.iter().enumerate().flat_map(|(index, field)| {
            field.relations.iter().filter_map(move |each| relation(op, index, each))
        });
    let infer = op
        .hook(&op.hooks.infer)
        .map(|infer| quote!(|__parts, __ir| #rt::Inference::call((#adaptor(__parts), __ir), #infer)));
    let compatible = op.hook(&op.hooks.compatible).map(
        |compare| quote!(|__cx, __ours, __theirs| #rt::Compatibility::call((__cx, __ours, __theirs), #compare)),
    );
    vec![
        ("doc", Some(doc_text(&op.item.attrs))),
        ("place", Some(source_place(rt))),
        ("operands", fields(Role::Operand, value_field)),
        ("results", fields(Role::Result, value_field)),
        ("attrs", fields(Role::Attribute, attr_field)),
        ("regions", fields(Role::Region, region_field)),
        ("successors", fields(Role::Successor, successor_field)),
        ("relations", slice(relations)),
        ("same_size_operands", op.same_size_operands.as_ref().map(|_| quote!(true))),
        ("same_size_results", op.same_size_results.as_ref().map(|_| quote!(true))),
        ("operand_segments", op.operand_segments.then(|| quote!(true))),
        ("result_segments", op.result_segments.then(|| quote!(true))),
        ("format", op.format.as_ref().map(|source| some(source.one_line().into_token_stream()))),
        ("default_dialect", op.default_dialect.as_ref().map(|it| some(quote!(<#it as #rt::Dialect>::def)))),
        ("verifiers", verifiers(op)),
        ("infer", infer.map(some)),
        ("compatible", compatible.map(some)),
        ("hooks", slice(hooks(op, has_format))),
    ]
}

/// `&[items]`, unless there are none.
fn slice(items: impl IntoIterator<Item = TokenStream>) -> Option<TokenStream> {
    let items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| quote!(&[#(#items),*]))
}

impl Op {
    /// A function that an option names, as it is spelt outside an `impl`.
    fn hook(&self, function: &Option<Path>) -> Option<TokenStream> {
        function.as_ref().map(|function| replace_self(function, &self.item.name))
    }

    /// The `FieldRef` of a field that has a type.
    pub fn field_ref(&self, index: usize) -> TokenStream {
        let rt = &self.rt;
        let position = self.position(index);
        match self.fields[index].shape.role {
            Role::Operand => quote!(#rt::FieldRef::Operand(#position)),
            Role::Result => quote!(#rt::FieldRef::Result(#position)),
            _ => quote!(#rt::FieldRef::Attr(#position)),
        }
    }
}

impl Field {
    /// The `Arity` of an operand or a result.
    pub fn arity_tokens(&self, rt: &TokenStream) -> TokenStream {
        match (self.shape.arity, self.segments_name()) {
            (_, Some(segments)) => quote!(#rt::Arity::Nested(#segments)),
            (Arity::One, _) => quote!(#rt::Arity::Single),
            (Arity::Optional, _) => quote!(#rt::Arity::Optional),
            _ => quote!(#rt::Arity::Variadic),
        }
    }
}

fn verifiers(op: &Op) -> Option<TokenStream> {
    let rt = &op.rt;
    let name = &op.item.name;
    let hooks = &op.hooks;
    let plain = |verify| {
        op.hook(verify).map(|verify| quote!(|__op, __ir| #rt::Verifier::call(#name(__op), (__ir,), #verify)))
    };
    let uses = op.hook(&hooks.verify_uses);
    let uses = uses.map(
        |verify| quote!(|__op, __ir, __all| #rt::UsesVerifier::call(#name(__op), (__ir, __all), #verify)),
    );
    let verifiers = [plain(&hooks.verify), plain(&hooks.verify_regions), uses];
    verifiers.iter().any(Option::is_some).then(|| {
        let [own, regions, uses] = verifiers.map(option_tokens);
        quote!(#rt::Verifiers { op: #own, regions: #regions, uses: #uses, ..#rt::Verifiers::NONE })
    })
}

/// What the higher floors look for.
fn hooks(op: &Op, has_format: bool) -> Vec<TokenStream> {
    let rt = &op.rt;
    let name = &op.item.name;
    let adaptor = op.adaptor_name();
    let hooks = &op.hooks;
    let mut all = Vec::new();
    if has_format {
        all.push(quote!(&__FORMAT));
    }
    if let (Some(parse), Some(print), None) = (op.hook(&hooks.parse), op.hook(&hooks.print), &op.format) {
        all.push(quote! {
            &#rt::CustomSyntax {
                parse: |__p| #rt::OpParse::call((__p,), #parse),
                print: |__op, __p| #rt::OpPrint::call(#name(__op), (__p,), #print),
            }
        });
    }
    if let Some(fold) = op.hook(&hooks.fold) {
        let call = quote!(#rt::Fold::call(#name(__op), (#adaptor(__parts), __ir), #fold));
        all.push(quote!(&#rt::Folder(|__op, __parts, __ir| #call)));
    }
    if let Some(fold) = op.hook(&hooks.fold_in_place) {
        all.push(
            quote!(&#rt::InPlaceFolder(|__op, __ir| #rt::FoldInPlace::call(#name(__op), (__ir,), #fold))),
        );
    }
    if let Some(hint) = op.hook(&hooks.names) {
        let call = quote!(#rt::Naming::call(#name(__op), (__ir, __names), #hint));
        all.push(quote!(&#rt::NameHints(|__op, __ir, __names| #call)));
    }
    all
}

fn value_field(op: &Op, field: &Field) -> TokenStream {
    let rt = &op.rt;
    let name = field.ir_name();
    let doc = doc_text(&field.docs);
    let arity = field.arity_tokens(rt);
    let constraint = field.constraint_item(rt, quote!(__DEF));
    let hint = option_tokens(field.hint.as_ref());
    let effects = field.effects.iter().map(|(key, resource)| {
        let kind = match key.to_string().as_str() {
            "reads" => quote!(Read),
            "writes" => quote!(Write),
            "allocates" => quote!(Allocate),
            _ => quote!(Free),
        };
        let resource = resource
            .as_ref()
            .map_or_else(|| quote!(#rt::Resource::MEMORY), |it| replace_self(it, &op.item.name));
        quote!(&#rt::Effect::new(#rt::EffectKind::#kind, #resource))
    });
    let handle = field.handle.map(|role| match role {
        HandleRole::Allocates => quote!(&#rt::HandleRole::Allocates),
        HandleRole::Defines => quote!(&#rt::HandleRole::Defines),
        HandleRole::Consumes => quote!(&#rt::HandleRole::Consumes),
    });
    quote! {
        #rt::ValueField {
            name: #name,
            doc: #doc,
            arity: #arity,
            constraint: #constraint,
            hint: #hint,
            marks: &[#(#effects,)* #handle],
        }
    }
}

fn attr_field(op: &Op, field: &Field) -> TokenStream {
    let rt = &op.rt;
    let name = field.ir_name();
    let doc = doc_text(&field.docs);
    let constraint = field.constraint_item(rt, quote!(__DEF));
    let optional = !field.is_required();
    let default = option_tokens(field.default.as_ref().map(|DefaultValue { value, is_stored }| {
        let write = field.constraint_item(rt, quote!(write));
        let owned = field.constraint_item(rt, quote!(Owned));
        let value = default_value(rt, value, &op.item.name, &owned, &quote!(__cx));
        quote!(#rt::AttrDefault { __non_exhaustive: (), make: |__cx| #write(__cx, #value?), stored: #is_stored })
    }));
    quote! {
        #rt::AttrField {
            __non_exhaustive: (),
            name: #name,
            doc: #doc,
            optional: #optional,
            constraint: #constraint,
            default: #default,
        }
    }
}

/// An expression of type `Result<ty>` for a `default = value` in the definition of `owner`.
pub fn default_value(
    rt: &TokenStream,
    value: &Expr,
    owner: &syn::Ident,
    ty: &TokenStream,
    cx: &TokenStream,
) -> TokenStream {
    fn is_bare_integer(value: &Expr) -> bool {
        match peel(value) {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.suffix().is_empty(),
            Expr::Unary(negated) => is_bare_integer(&negated.expr),
            _ => false,
        }
    }
    let tokens = replace_self(value, owner);
    match peel(value) {
        Expr::Closure(_) => quote!(#rt::default_from::<#ty>(#cx, #tokens)),
        // Left to itself, it would be an `i32`, which converts to no unsigned type.
        _ if is_bare_integer(value) => {
            let span = crate::syntax::place_of(value);
            let number = quote::quote_spanned!(span=> const { let __number: i128 = #tokens; __number });
            quote!(#rt::IntegerDefault::<#ty>::convert(#number))
        }
        _ => quote!(#rt::DefaultValue::<#ty>::convert(#tokens)),
    }
}

fn region_field(op: &Op, field: &Field) -> TokenStream {
    let rt = &op.rt;
    let name = field.ir_name();
    let doc = doc_text(&field.docs);
    let variadic = field.shape.arity == Arity::Variadic;
    let graph = field.is_graph;
    let blocks = field.blocks.map_or_else(|| quote!(#rt::Count::ANY), |count| count.table(rt));
    quote!(#rt::RegionField { __non_exhaustive: (), name: #name, doc: #doc, variadic: #variadic, blocks: #blocks, graph: #graph })
}

fn successor_field(op: &Op, field: &Field) -> TokenStream {
    let rt = &op.rt;
    let name = field.ir_name();
    let doc = doc_text(&field.docs);
    let variadic = field.shape.arity == Arity::Variadic;
    quote!(#rt::SuccessorField { __non_exhaustive: (), name: #name, doc: #doc, variadic: #variadic })
}

fn relation(op: &Op, index: usize, relation: &Relation) -> Option<TokenStream> {
    let rt = &op.rt;
    let field = op.field_ref(index);
    let source = op.field_ref(op.find(&plain_name(&relation.source))?);
    let kind = match &relation.kind {
        RelationKind::SameType => quote!(SameType),
        RelationKind::SameShape => quote!(SameShape),
        RelationKind::SameElementType => quote!(SameElementType),
        RelationKind::SameRank => quote!(SameRank),
        RelationKind::SameElementCount => quote!(SameElementCount),
        RelationKind::Computed(function) => {
            let name = function.segments.last().map(|last| spelling(&last.ident));
            let function = replace_self(function, &op.item.name);
            quote!(Computed(#name, |__cx, __ty| #rt::TypeFunction::call((__cx, __ty), #function)))
        }
    };
    Some(
        quote!(#rt::Relation { __non_exhaustive: (), field: #field, source: #source, kind: #rt::RelationKind::#kind }),
    )
}
