//! The handle of an op or of an interface on a struct, and the methods that read and set its fields.
//!
//! Each method is one call into the runtime. `position` is the field's place among those of its role.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::model::Field;
use crate::field::{Arity, Role};
use crate::item::{Standard, Struct};
use crate::syntax::{around, derives, place_of};

/// A `Copy` wrapper of an `Op` with `methods`.
pub fn handle(
    rt: &TokenStream,
    item: &Struct,
    more_docs: &TokenStream,
    methods: &TokenStream,
) -> TokenStream {
    let Struct { attrs, vis, name, .. } = item;
    let text = item.name.to_string();
    let eq = quote!(#[inline] fn eq(&self, other: &Self) -> bool { #rt::Op::eq(&self.0, &other.0) });
    let hash = quote! {
        #[inline] fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) { ::core::hash::Hash::hash(&self.0, state) }
    };
    let debug = quote! {
        #[inline]
        fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #rt::debug_handle(#text, self.0, f) }
    };
    // Derives would cost every op more to compile.
    let clone = quote!(
        #[inline]
        fn clone(&self) -> Self {
            *self
        }
    );
    let standard = Standard { clone, eq, hash, debug }.impls(name, attrs);
    let copy = (!derives(attrs, "Copy")).then(|| quote!(impl ::core::marker::Copy for #name {}));
    quote! {
        #(#attrs)*
        #more_docs
        #vis struct #name(#rt::Op);
        #standard
        #copy
        impl ::core::ops::Deref for #name {
            type Target = #rt::Op;
            #[inline]
            fn deref(&self) -> &#rt::Op {
                &self.0
            }
        }
        #[allow(dead_code)]
        impl #name { #methods }
    }
}

impl Field {
    /// The constraint, also where none is written.
    pub fn constraint(&self, rt: &TokenStream) -> TokenStream {
        match (&self.constraint, self.shape.role) {
            (Some(constraint), _) => constraint.to_token_stream(),
            (None, Role::Attribute) => quote!(#rt::AnyAttr),
            (None, _) => quote!(#rt::AnyType),
        }
    }

    /// An associated item of the constraint. Each is spanned alike, so that rustc shows the errors of a wrong
    /// constraint as one.
    pub fn constraint_item(&self, rt: &TokenStream, item: TokenStream) -> TokenStream {
        let constraint = self.constraint(rt);
        let kind =
            if self.shape.role == Role::Attribute { quote!(AttrConstraint) } else { quote!(TypeConstraint) };
        let open = quote!(<);
        let close = quote!(as #rt::#kind>::#item);
        around(open, constraint, close)
    }

    /// The type in which a setter or a builder takes an attribute.
    pub fn attr_argument(&self, rt: &TokenStream, marker: &Ident) -> TokenStream {
        let constraint = self.constraint(rt);
        quote!(impl #rt::IntoAttr<#constraint, #marker>)
    }

    /// Whether a function that takes this field needs a type parameter, by which rustc picks the conversion.
    pub fn needs_marker(&self) -> bool {
        match self.shape.arity {
            Arity::Variadic | Arity::Lists => true,
            Arity::Flag => false,
            Arity::One | Arity::Optional => self.shape.role == Role::Attribute,
        }
    }

    /// The field's doc comment, or a line that says what it is.
    pub fn documentation(&self) -> TokenStream {
        let docs = &self.docs;
        if docs.is_empty() {
            let doc = format!("The {} `{}`.", self.shape.describe(), self.ir_name());
            return quote!(#[doc = #doc]);
        }
        quote!(#(#docs)*)
    }

    fn derived_name(&self, prefix: &str, suffix: &str) -> Ident {
        format_ident!("{prefix}{}{suffix}", self.name(), span = place_of(&self.ident))
    }

    pub fn raw_name(&self) -> Ident {
        self.derived_name("", "_attr")
    }

    pub fn fill_name(&self) -> Ident {
        self.derived_name("", "_with")
    }

    /// The names of all methods that the field gives the handle, the adaptor and the builder.
    pub fn method_names(&self) -> Vec<String> {
        let name = self.name();
        let mut names = match self.shape.role {
            Role::Operand | Role::Successor => vec![format!("set_{name}")],
            Role::Attribute => vec![format!("set_{name}"), format!("{name}_attr")],
            Role::Region => vec![format!("{name}_with")],
            Role::Result => Vec::new(),
        };
        if self.shape.role == Role::Attribute && self.shape.arity == Arity::Optional {
            names.push(format!("remove_{name}"));
        }
        names.push(name);
        names
    }
}

/// The type and the code of a read from `parts`, in which operands are of type `value`.
fn read(
    rt: &TokenStream,
    field: &Field,
    value: &TokenStream,
    parts: &TokenStream,
    position: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (item, list) = match field.shape.role {
        Role::Attribute => {
            let ty = field.constraint_item(rt, quote!(Value<'a>));
            let read = field.constraint_item(rt, quote!(read));
            return match field.shape.arity {
                Arity::Flag => (quote!(bool), quote!(#parts.attr(#position).is_some())),
                Arity::One => (ty, quote!(#parts.__required(#position, #read))),
                _ => (
                    around(quote!(::core::option::Option<), ty, quote!(>)),
                    quote!(#parts.__optional(#position, #read)),
                ),
            };
        }
        Role::Region => (quote!(#rt::Region), quote!(#parts.regions(#position))),
        Role::Successor => (quote!(#rt::Block), quote!(#parts.successors(#position))),
        Role::Operand | Role::Result => (value.clone(), quote!(#parts.operands(#position))),
    };
    match field.shape.arity {
        Arity::Lists => (quote!(#rt::OperandLists<'a, #item>), quote!(#parts.operand_lists(#position))),
        arity => from_list(arity, item, list),
    }
}

fn from_list(arity: Arity, item: TokenStream, list: TokenStream) -> (TokenStream, TokenStream) {
    match arity {
        Arity::One => (item, quote!(#list[0])),
        Arity::Optional => (quote!(::core::option::Option<#item>), quote!(#list.first().copied())),
        _ => (quote!(&'a [#item]), list),
    }
}

/// The accessor of an attribute as it is stored, which takes `parameters`.
fn raw_attribute(
    rt: &TokenStream,
    field: &Field,
    parameters: TokenStream,
    parts: &TokenStream,
    position: &TokenStream,
) -> Option<TokenStream> {
    let (ty, body) = match (field.shape.role, field.shape.arity) {
        (Role::Attribute, Arity::One) => {
            (quote!(#rt::Attribute), quote!(#rt::required_attr(#parts, #position)))
        }
        (Role::Attribute, _) => {
            (quote!(::core::option::Option<#rt::Attribute>), quote!(#parts.attr(#position)))
        }
        _ => return None,
    };
    let name = field.raw_name();
    let doc = format!("`{}` as an untyped attribute.", field.ir_name());
    Some(quote!(#[doc = #doc] #[inline] pub fn #name(#parameters) -> #ty { #body }))
}

pub fn of_adaptor(
    rt: &TokenStream,
    field: &Field,
    operand: &Ident,
    position: &TokenStream,
) -> Option<TokenStream> {
    if field.shape.role == Role::Result {
        return None;
    }
    let name = &field.ident;
    let doc = field.documentation();
    let parts = quote!(self.0);
    let (ty, body) = read(rt, field, &quote!(#operand), &parts, position);
    let raw = raw_attribute(rt, field, quote!(self), &parts, position);
    Some(quote!(#doc #[inline] pub fn #name(self) -> #ty { #body } #raw))
}

pub fn of_handle(rt: &TokenStream, field: &Field, position: &TokenStream) -> TokenStream {
    let name = &field.ident;
    let doc = field.documentation();
    let value = quote!(#rt::Value);
    let parts = match field.shape.role {
        Role::Attribute => quote!(self.0.__attr_parts(ir)),
        _ => quote!(self.0.parts(ir)),
    };
    let (ty, body) = match (field.shape.role, field.shape.arity) {
        (Role::Operand, Arity::One) => (value, quote!(self.0.__operand(ir, #position))),
        (Role::Result, Arity::One) => (value, quote!(self.0.__result(ir, #position))),
        (Role::Operand, arity) if arity != Arity::Lists => {
            from_list(arity, value, quote!(self.0.__operands(ir, #position)))
        }
        (Role::Result, arity) => from_list(arity, value, quote!(self.0.__results(ir, #position))),
        _ => read(rt, field, &value, &parts, position),
    };
    let borrows = matches!(field.shape.arity, Arity::Variadic | Arity::Lists)
        || (field.shape.role == Role::Attribute && field.shape.arity != Arity::Flag);
    let parameters = if borrows { quote!(<'a>(self, ir: &'a #rt::Ir)) } else { quote!((self, ir: &#rt::Ir)) };
    let raw = raw_attribute(rt, field, quote!(self, ir: &#rt::Ir), &parts, position);
    let setter = setter(rt, field, position);
    quote!(#doc #[inline] pub fn #name #parameters -> #ty { #body } #raw #setter)
}

/// The type parameter for the argument at `index`; see [`Field::needs_marker`].
pub fn marker(index: usize) -> Ident {
    format_ident!("__How{index}")
}

/// The type in which a setter or a builder takes the `item`s of a field. A list needs a `marker`.
pub fn argument_type(rt: &TokenStream, arity: Arity, item: TokenStream, marker: &Ident) -> TokenStream {
    match arity {
        Arity::One => item,
        Arity::Flag => quote!(bool),
        Arity::Optional => quote!(impl ::core::convert::Into<::core::option::Option<#item>>),
        Arity::Variadic => quote!(impl #rt::List<#item, #marker>),
        Arity::Lists => quote!(impl #rt::List<#rt::Vec<#item>, #marker>),
    }
}

/// `value`, of the [`argument_type`], as a slice.
pub fn argument_slice(rt: &TokenStream, arity: Arity, value: &impl ToTokens) -> TokenStream {
    match arity {
        Arity::One | Arity::Flag => quote!(&[#value]),
        Arity::Optional => quote!(::core::convert::Into::into(#value).as_slice()),
        Arity::Variadic | Arity::Lists => quote!(&#rt::List::items(#value)),
    }
}

fn setter(rt: &TokenStream, field: &Field, position: &TokenStream) -> Option<TokenStream> {
    let arity = field.shape.arity;
    let fallible = quote!(-> #rt::Result);
    let slice = argument_slice(rt, arity, &quote!(value));
    let marker = marker(0);
    let generics = field.needs_marker().then(|| quote!(<#marker>));
    let argument = |item| argument_type(rt, arity, item, &marker);
    let mut remover = None;
    let (ty, output, body) = match (field.shape.role, arity) {
        (Role::Operand, Arity::One) => {
            (quote!(#rt::Value), quote!(), quote!(self.0.__set_operand(ir, #position, value)))
        }
        (Role::Operand, Arity::Lists) => (
            argument(quote!(#rt::Value)),
            fallible,
            quote!(self.0.__set_operand_lists(ir, #position, #slice)),
        ),
        (Role::Operand, _) => {
            (argument(quote!(#rt::Value)), fallible, quote!(self.0.set_operand_field(ir, #position, #slice)))
        }
        (Role::Successor, Arity::One) => {
            (quote!(#rt::Block), quote!(), quote!(self.0.set_successor(ir, #position, value)))
        }
        (Role::Successor, _) => {
            (argument(quote!(#rt::Block)), quote!(), quote!(self.0.__set_successors(ir, #position, #slice)))
        }
        (Role::Attribute, Arity::Flag) => {
            (quote!(bool), quote!(), quote!(#rt::set_flag(self.0, ir, #position, value)))
        }
        (Role::Attribute, _) => {
            remover = (arity == Arity::Optional).then(|| {
                let name = field.derived_name("remove_", "");
                let doc = format!("Removes `{}`.", field.ir_name());
                let body = quote!(#rt::set_flag(self.0, ir, #position, false));
                quote!(#[doc = #doc] #[inline] pub fn #name(self, ir: &mut #rt::Ir) { #body })
            });
            let body = quote!(self.0.__set_attr(ir, #position, value.__deferred()));
            (field.attr_argument(rt, &marker), fallible, body)
        }
        (Role::Result | Role::Region, _) => return None,
    };
    let name = field.derived_name("set_", "");
    let doc = format!("Sets `{}`.", field.ir_name());
    Some(
        quote!(#[doc = #doc] #[inline] pub fn #name #generics(self, ir: &mut #rt::Ir, value: #ty) #output { #body } #remover),
    )
}
