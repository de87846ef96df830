//! The closures that call the `parse` and `print` of a custom directive with typed arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Path;

use super::{Argument, Item, ItemKind, Values};
use crate::field::{Arity, Role};
use crate::op::model::{Field, Op};
use crate::syntax::{directive_function, replace_self};

/// A field that is passed, or whose types are. `attr-dict` passes nothing.
struct Passed<'a> {
    op: &'a Op,
    index: usize,
    field: &'a Field,
    is_types: bool,
}

impl<'a> Passed<'a> {
    fn new(op: &'a Op, item: &Item) -> Option<Self> {
        let (index, is_types) = match item.kind {
            ItemKind::Field { index, .. } => (index, false),
            ItemKind::Types { of: Values::Field(index), .. } => (index, true),
            _ => return None,
        };
        Some(Self { op, index, field: &op.fields[index], is_types })
    }

    /// The type in which `parse` gives it.
    fn parsed_type(&self) -> TokenStream {
        let rt = &self.op.rt;
        let item = match self.field.shape.role {
            _ if self.is_types => quote!(#rt::Type),
            Role::Attribute => self.field.constraint_item(rt, quote!(Owned)),
            Role::Region => quote!(#rt::Region),
            Role::Successor => quote!(#rt::Block),
            Role::Operand | Role::Result => quote!(#rt::UnresolvedOperand),
        };
        match self.field.shape.arity {
            Arity::One => item,
            Arity::Flag => quote!(bool),
            Arity::Optional => quote!(::core::option::Option<#item>),
            Arity::Variadic => quote!(#rt::Vec<#item>),
            Arity::Lists => quote!(#rt::Vec<#rt::Vec<#item>>),
        }
    }

    /// Stores `value`, which `parse` gave.
    fn store(&self, value: &Ident) -> TokenStream {
        let rt = &self.op.rt;
        let position = self.op.position(self.index);
        let arity = self.field.shape.arity;
        let slice = match arity {
            Arity::One | Arity::Flag => quote!(&[#value]),
            Arity::Optional | Arity::Variadic => quote!(#value.as_slice()),
            Arity::Lists => quote!(&#value.concat()),
        };
        match self.field.shape.role {
            _ if self.is_types => {
                let field = self.op.field_ref(self.index);
                quote!(__bound.set_types(#field, #slice))
            }
            Role::Attribute => {
                let constraint = self.field.constraint(rt);
                let value = match arity {
                    Arity::One => quote!(::core::option::Option::Some(#value)),
                    Arity::Flag => quote!(#value.then_some(())),
                    _ => quote!(#value),
                };
                quote!(__bound.set_attr::<#constraint>(__p.context(), #position, #value)?)
            }
            Role::Region => quote!(__bound.set_regions(#position, #slice)),
            Role::Successor => quote!(__bound.set_successors(#position, #slice)),
            _ if arity == Arity::Lists => quote!(__bound.set_operand_lists(#position, &#value)),
            Role::Operand | Role::Result => quote!(__bound.set_operands(#position, #slice)),
        }
    }

    /// What was parsed for it earlier.
    fn earlier(&self) -> TokenStream {
        let rt = &self.op.rt;
        let position = self.op.position(self.index);
        let arity = self.field.shape.arity;
        let list = match self.field.shape.role {
            _ if self.is_types => {
                let field = self.op.field_ref(self.index);
                quote!(__bound.types(#field))
            }
            Role::Attribute => {
                let constraint = self.field.constraint(rt);
                quote!(__bound.attr::<#constraint>(&__cx, #position)?)
            }
            Role::Region => quote!(__bound.regions(#position)),
            Role::Successor => quote!(__bound.successors(#position)),
            Role::Operand | Role::Result => quote!(__bound.operands(#position)),
        };
        let first = if self.field.shape.role == Role::Attribute {
            list.clone()
        } else {
            quote!(#list.first().copied())
        };
        let name = self.field.ir_name();
        match arity {
            Arity::One => quote!(#rt::parsed_earlier(#first, #name)?),
            Arity::Flag => quote!(#first.is_some()),
            Arity::Optional => first,
            Arity::Variadic | Arity::Lists => list,
        }
    }

    /// What `print` gets for it.
    fn printed(&self) -> TokenStream {
        let rt = &self.op.rt;
        let name = &self.field.ident;
        let value = quote!(__op.#name(__ir));
        match self.field.shape.arity {
            _ if !self.is_types => value,
            Arity::One | Arity::Flag => quote!(#value.ty(__ir)),
            Arity::Optional => quote!(#value.map(|value| value.ty(__ir))),
            Arity::Variadic => quote!(#rt::types_of(#value, __ir).as_slice()),
            Arity::Lists => {
                quote!(#rt::Vec::from_iter(#value.map(|list| #rt::types_of(list, __ir))).as_slice())
            }
        }
    }
}

pub fn parser(op: &Op, name: &Path, arguments: &[Argument]) -> TokenStream {
    let rt = &op.rt;
    let parse = directive_function(name, &op.item.name, "parse");
    let outputs: Vec<_> = Argument::bound(arguments).filter_map(|item| Passed::new(op, item)).collect();
    let names: Vec<_> = (0..outputs.len()).map(|index| format_ident!("__value_{index}")).collect();
    let types = outputs.iter().map(Passed::parsed_type);
    let (pattern, output) = match outputs.len() {
        1 => (quote!(#(#names)*), quote!(#(#types)*)),
        _ => (quote!((#(#names),*)), quote!((#(#types),*))),
    };
    let stores = outputs.iter().zip(&names).map(|(output, name)| output.store(name));

    let mut context = None;
    let inputs: Vec<_> = arguments
        .iter()
        .filter_map(|argument| match argument {
            Argument::Bound(_) => None,
            Argument::Code(code) => Some(replace_self(code, &op.item.name)),
            Argument::Ref(item) => Passed::new(op, item).map(|passed| {
                if passed.field.shape.role == Role::Attribute {
                    // An attribute's value borrows the context, and the parser is lent at the same time.
                    context = Some(quote!(let __cx = ::core::clone::Clone::clone(__p.context());));
                }
                passed.earlier()
            }),
        })
        .collect();
    quote! {
        |__p, __bound| {
            #context
            let #pattern = #rt::DirectiveParser::<_, #output, _>::call((&mut *__p, #(#inputs,)*), #parse)?;
            #(#stores;)*
            ::core::result::Result::Ok(())
        }
    }
}

pub fn printer(op: &Op, name: &Path, arguments: &[Argument]) -> TokenStream {
    let rt = &op.rt;
    let handle = &op.item.name;
    let print = directive_function(name, &op.item.name, "print");
    let inputs = arguments.iter().filter_map(|argument| match argument {
        Argument::Bound(item) | Argument::Ref(item) => Passed::new(op, item).map(|passed| passed.printed()),
        Argument::Code(code) => Some(replace_self(code, handle)),
    });
    quote! {
        |__op, __p| {
            let __op = #handle(__op);
            let __ir = __p.ir();
            #rt::DirectivePrinter::call((__p, #(#inputs,)*), #print);
        }
    }
}
