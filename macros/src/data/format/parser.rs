//! The code that parses by a format. Each parameter has a local `Option`, filled once it is read.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Path;

use super::{Argument, Format, Item, ItemKind};
use crate::data::model::Data;
use crate::syntax::directive_function;

fn slot(index: usize) -> Ident {
    format_ident!("__slot_{index}")
}

impl Format {
    /// Statements that read from `__p`, and end in a `Result` of the struct.
    pub fn parser(&self, data: &Data) -> TokenStream {
        let name = &data.ident;
        let emitter = Emitter { data };
        let slots = data.params.iter().enumerate().map(|(index, param)| {
            let slot = slot(index);
            let ty = data.hook(&param.ty);
            let start =
                if param.is_self_type { quote!(__self_type) } else { quote!(::core::option::Option::None) };
            quote!(#[allow(unused_assignments)] let mut #slot: ::core::option::Option<#ty> = #start;)
        });
        let body = emitter.sequence(&self.items, None);
        let values: Vec<_> = (0..data.params.len()).map(|index| emitter.value(index)).collect();
        let value = match data.params.iter().map(|param| param.field.as_ref()).collect::<Option<Vec<_>>>() {
            Some(fields) => quote!(#name { #(#fields: #values),* }),
            None => quote!(#(#values)*),
        };
        quote!(#(#slots)* #body let __parsed = #value; ::core::result::Result::Ok(__parsed))
    }
}

struct Emitter<'a> {
    data: &'a Data,
}

impl Emitter<'_> {
    /// The value of a parameter, taken out of its slot or made up for one that was left out.
    fn value(&self, index: usize) -> TokenStream {
        let rt = &self.data.rt;
        let param = &self.data.params[index];
        let slot = slot(index);
        let name = &param.name;
        match param.default_result(self.data) {
            Some(default) => quote!(#slot.take().map_or_else(|| #default, ::core::result::Result::Ok)?),
            None if param.is_self_type => quote!(#slot.take().unwrap_or(#rt::Type::NONE)),
            None if param.may_be_empty() => quote!(#slot.take().unwrap_or_default()),
            None => quote!(#slot.take().ok_or_else(|| #rt::missing_parameter(__p, #name))?),
        }
    }

    /// Reads `items`. The one at `anchor` is known to be there.
    fn sequence(&self, items: &[Item], anchor: Option<usize>) -> TokenStream {
        items.iter().enumerate().map(|(position, item)| self.item(item, Some(position) == anchor)).collect()
    }

    fn item(&self, item: &Item, is_anchor: bool) -> TokenStream {
        match &item.kind {
            ItemKind::Literal(text) => quote!(__p.expect(#text)?;),
            ItemKind::Whitespace(_) => TokenStream::new(),
            ItemKind::Param(index) => self.bare(*index, is_anchor),
            ItemKind::Params(indices) => self.params(indices, true),
            ItemKind::Struct(indices) => self.pairs(indices),
            ItemKind::Custom(name, arguments) => self.custom(name, arguments, &item.params()),
            ItemKind::Group { then, anchor, otherwise } => self.group(then, *anchor, otherwise),
        }
    }

    fn bare(&self, index: usize, is_anchor: bool) -> TokenStream {
        let param = &self.data.params[index];
        let slot = slot(index);
        let table = Data::table_name(index);
        match param.may_be_empty() && !is_anchor {
            true => {
                quote!(#slot = ::core::option::Option::Some((#table.parse_optional)(__p)?.unwrap_or_default());)
            }
            false => quote!(#slot = ::core::option::Option::Some((#table.parse)(__p)?);),
        }
    }

    fn enclosed(index: usize) -> TokenStream {
        let slot = slot(index);
        let table = Data::table_name(index);
        quote!(#slot = ::core::option::Option::Some((#table.parse_enclosed)(__p)?);)
    }

    fn unbracketed(index: usize) -> TokenStream {
        let slot = slot(index);
        let table = Data::table_name(index);
        quote!(#slot = ::core::option::Option::Some((#table.parse_unbracketed)(__p)?);)
    }

    /// The list may end where all that remain are optional.
    fn params(&self, indices: &[usize], is_first: bool) -> TokenStream {
        let Some((&index, rest)) = indices.split_first() else { return TokenStream::new() };
        let rt = &self.data.rt;
        let slot = slot(index);
        let table = Data::table_name(index);
        let may_end = indices.iter().all(|&index| self.data.params[index].is_optional());
        let own = if rest.is_empty() { self.bare(index, false) } else { Self::enclosed(index) };
        let rest = self.params(rest, false);
        match (is_first, may_end) {
            (true, true) if indices.len() == 1 => quote!(#slot = (#table.parse_optional)(__p)?;),
            (true, true) => quote!(if !#rt::is_at_closer(__p) { #own #rest }),
            (true, false) => quote!(#own #rest),
            (false, true) => quote!(if __p.eat(",") { #own #rest }),
            (false, false) => quote!(__p.expect(",")?; #own #rest),
        }
    }

    fn pairs(&self, indices: &[usize]) -> TokenStream {
        let rt = &self.data.rt;
        let keys = indices.iter().map(|&index| {
            let param = &self.data.params[index];
            let name = &param.name;
            let is_required = !param.is_optional();
            quote!((#name, #is_required))
        });
        let arms = indices.iter().enumerate().map(|(position, &index)| {
            let is_unbracketed = self.data.params[index].is_unbracketed;
            let read = if is_unbracketed { Self::unbracketed(index) } else { Self::enclosed(index) };
            quote!(if __key == #position { #read })
        });
        quote!(#rt::parse_pairs(__p, &[#(#keys),*], &mut |__p, __key| { #(#arms)* ::core::result::Result::Ok(()) })?;)
    }

    fn custom(&self, name: &Path, arguments: &[Argument], outputs: &[usize]) -> TokenStream {
        let data = self.data;
        let rt = &self.data.rt;
        let mut settled = TokenStream::new();
        let inputs = arguments.iter().filter_map(|argument| match argument {
            Argument::Bound(_) => None,
            Argument::Code(code) => Some(data.hook(code)),
            Argument::Ref(index) => {
                let slot = slot(*index);
                let value = self.value(*index);
                let local = format_ident!("__earlier_{index}");
                settled.extend(quote!(let #local = #value; let #local = &*#slot.insert(#local);));
                Some(data.params[*index].lend(&quote!((*#local))))
            }
        });
        let inputs: Vec<_> = inputs.collect();
        let names: Vec<_> = outputs.iter().map(|index| format_ident!("__value_{index}")).collect();
        let types = outputs.iter().map(|&index| data.hook(&data.params[index].ty));
        let (pattern, output) = match outputs.len() {
            1 => (quote!(#(#names)*), quote!(#(#types)*)),
            _ => (quote!((#(#names),*)), quote!((#(#types),*))),
        };
        let parse = directive_function(name, &data.ident, "parse");
        let slots = outputs.iter().map(|&index| slot(index));
        quote! {
            #settled
            let #pattern = #rt::DirectiveParser::<_, #output, _>::call((&mut *__p, #(#inputs,)*), #parse)?;
            #(#slots = ::core::option::Option::Some(#names);)*
        }
    }

    fn group(&self, then: &[Item], anchor: usize, otherwise: &[Item]) -> TokenStream {
        let Some(start) = then.iter().position(|item| !item.is_whitespace()) else {
            return TokenStream::new();
        };
        let first = &then[start];
        let is_there = match &first.kind {
            ItemKind::Literal(text) => quote!(__p.eat(#text)),
            ItemKind::Param(index) => {
                let slot = slot(*index);
                let table = Data::table_name(*index);
                quote!({ #slot = (#table.parse_optional)(__p)?; #slot.is_some() })
            }
            _ => {
                let read = self.item(first, false);
                let present = first.params().into_iter().map(|index| {
                    let slot = slot(index);
                    let is_present =
                        self.data.params[index].is_present(self.data, index, &quote!((*__value)));
                    quote!(#slot.as_ref().is_some_and(|__value| #is_present))
                });
                quote!({ #read false #(|| #present)* })
            }
        };
        let rest = self.sequence(&then[start + 1..], anchor.checked_sub(start + 1));
        let otherwise = self.sequence(otherwise, anchor.checked_sub(then.len()));
        quote!(let __is_there = #is_there; if __is_there { #rest } else { #otherwise })
    }
}
