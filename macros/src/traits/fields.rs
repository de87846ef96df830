//! An interface on a struct: a handle whose accessors find their fields by name.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::errors::Errors;
use crate::field::{Arity, Role};
use crate::item::Struct;
use crate::op::model::Field;
use crate::op::{accessors, check};

/// Takes the fields out of `item`.
pub fn parse(item: &mut Struct, errors: &mut Errors) -> Vec<Field> {
    let fields = std::mem::take(&mut item.fields).into_iter();
    let mut fields: Vec<_> =
        fields.filter_map(|(ident, field)| Field::parse_bare(ident, field, errors)).collect();
    if !check::check_names(&fields, &[], errors) {
        fields.clear();
    }
    fields
}

/// How the runtime knows the field.
pub fn table(rt: &TokenStream, field: &Field) -> TokenStream {
    let name = field.ir_name();
    let arity = field.arity_tokens(rt);
    let is_variadic = field.shape.arity == Arity::Variadic;
    match field.shape.role {
        Role::Operand => quote!(#rt::InterfaceField::Operand(#name, #arity)),
        Role::Result => quote!(#rt::InterfaceField::Result(#name, #arity)),
        Role::Attribute => {
            let constraint = field.constraint_item(rt, quote!(__DEF));
            let is_needed = field.shape.arity == Arity::One;
            quote!(#rt::InterfaceField::Attr(#name, #constraint, #is_needed))
        }
        Role::Region => quote!(#rt::InterfaceField::Region(#name, #is_variadic)),
        Role::Successor => quote!(#rt::InterfaceField::Successor(#name, #is_variadic)),
    }
}

pub fn handle(rt: &TokenStream, item: &Struct, fields: &[Field]) -> TokenStream {
    let name = &item.name;
    let accessors = fields.iter().enumerate().map(|(index, field)| {
        accessors::of_handle(rt, field, &quote!(#rt::field_position::<#name>(self.0, ir, #index)))
    });
    let types = fields.iter().map(|field| &field.ty);
    let handle = accessors::handle(rt, item, &quote!(#[allow(dead_code)]), &quote!(#(#accessors)*));
    quote!(#handle const _: ::core::marker::PhantomData<(#(#types,)*)> = ::core::marker::PhantomData;)
}

/// The impl that casts to the interface.
pub fn cast(rt: &TokenStream, name: &Ident) -> TokenStream {
    quote! {
        impl #rt::OpInterface for #name {
            type Handle = Self;
            #[inline]
            fn __handle(op: #rt::Op, _: ::core::option::Option<#rt::Hook>) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self(op))
            }
        }
    }
}

/// A call that checks the constraints which the interface puts on operands and results, if there are any.
pub fn type_checks(rt: &TokenStream, fields: &[Field]) -> Option<TokenStream> {
    let constrained = fields.iter().enumerate().filter(|(_, field)| field.shape.role.is_value());
    let checks: Vec<_> = constrained
        .filter_map(|(index, field)| {
            field.constraint.as_ref().map(|ty| quote!((#index, #rt::TypeConstraintDef::of::<#ty>())))
        })
        .collect();
    (!checks.is_empty()).then(|| quote!(#rt::check_field_types(__op, __ir, &__DEF, &[#(#checks),*])))
}
