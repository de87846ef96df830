//! The code that prints by a format, with MLIR's rules for spaces.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Argument, Format, Item, ItemKind};
use crate::data::model::{Data, Kind};
use crate::format::Whitespace;
use crate::syntax::directive_function;

impl Format {
    /// Statements that write `__this` to `__p`.
    pub fn printer(&self, data: &Data) -> TokenStream {
        // A type's or an attribute's name comes before; a struct of parameters starts afresh.
        let is_named = data.kind != Kind::Param;
        let mut emitter = Emitter {
            data,
            is_qualified: &self.is_qualified,
            wants_space: is_named,
            after_punctuation: !is_named,
            after_value: false,
        };
        let body = emitter.sequence(&self.items);
        quote!(let __start = __p.__position(); #body)
    }
}

struct Emitter<'a> {
    data: &'a Data,
    is_qualified: &'a [bool],
    wants_space: bool,
    after_punctuation: bool,
    /// Whether a parameter may have been printed.
    after_value: bool,
}

impl Emitter<'_> {
    fn value(&self, index: usize) -> TokenStream {
        self.data.params[index].of(&quote!(__this))
    }

    /// Writes a parameter. A list has brackets if it `is_enclosed`.
    fn print(&self, index: usize, is_enclosed: bool) -> TokenStream {
        let table = Data::table_name(index);
        let value = self.value(index);
        match (self.is_qualified[index], is_enclosed) {
            (true, _) => quote!((#table.print_qualified)(&#value, __p, #is_enclosed);),
            (false, true) => quote!((#table.print_enclosed)(&#value, __p);),
            (false, false) => quote!((#table.print)(&#value, __p);),
        }
    }

    fn is_present(&self, index: usize) -> TokenStream {
        self.data.params[index].is_present(self.data, index, &self.value(index))
    }

    fn any_present(&self, indices: &[usize]) -> TokenStream {
        let conditions = indices.iter().map(|&index| self.is_present(index));
        quote!(#(#conditions)||*)
    }

    fn sequence(&mut self, items: &[Item]) -> TokenStream {
        items.iter().map(|item| self.item(item)).collect()
    }

    fn item(&mut self, item: &Item) -> TokenStream {
        match &item.kind {
            ItemKind::Literal(text) => self.literal(text),
            ItemKind::Whitespace(whitespace) => {
                self.wants_space = false;
                self.after_punctuation = true;
                match whitespace {
                    Whitespace::NoSpace => TokenStream::new(),
                    Whitespace::Space => quote!(__p.write(" ");),
                    Whitespace::Newline => quote!(__p.write("\n");),
                }
            }
            ItemKind::Param(index) => {
                let space = self.space_before_value();
                let value = self.value(*index);
                let print = self.print(*index, false);
                let print = quote!(#space #print);
                match &self.data.params[*index] {
                    param if param.is_list() => quote!(if !#value.is_empty() { #print }),
                    param if param.may_be_empty() => quote!(if #value.is_some() { #print }),
                    _ => print,
                }
            }
            ItemKind::Params(indices) => self.params(indices),
            ItemKind::Struct(indices) => self.pairs(indices),
            ItemKind::Custom(name, arguments) => {
                let rt = &self.data.rt;
                let space = self.space_before_value();
                let print = directive_function(name, &self.data.ident, "print");
                let inputs = arguments.iter().map(|argument| match argument {
                    Argument::Bound(index) | Argument::Ref(index) => {
                        self.data.params[*index].lend(&self.value(*index))
                    }
                    Argument::Code(code) => self.data.hook(code),
                });
                quote!(#space #rt::DirectivePrinter::call((&mut *__p, #(#inputs,)*), #print);)
            }
            ItemKind::Group { then, anchor, otherwise } => {
                let anchors = then.iter().chain(otherwise).nth(*anchor).map(Item::params).unwrap_or_default();
                let is_present = self.any_present(&anchors);
                let is_inverted = *anchor >= then.len();
                let before = (self.wants_space, self.after_punctuation);
                let otherwise = self.sequence(otherwise);
                (self.wants_space, self.after_punctuation) = before;
                let then = self.sequence(then);
                let (present, absent) = if is_inverted { (otherwise, then) } else { (then, otherwise) };
                quote!(if #is_present { #present } else { #absent })
            }
        }
    }

    fn literal(&mut self, text: &str) -> TokenStream {
        let hugs = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let has_space = self.wants_space && !(text.len() == 1 && hugs.contains(text));
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !text.starts_with(|first: char| first == '_' || first.is_alphabetic());
        let keep_apart =
            (text == "<" && !has_space && self.after_value).then(|| quote!(__p.__before_angle(__start);));
        let text = if has_space { format!(" {text}") } else { text.to_owned() };
        quote!(#keep_apart __p.write(#text);)
    }

    fn space_before_value(&mut self) -> Option<TokenStream> {
        let has_space = self.wants_space || !self.after_punctuation;
        self.wants_space = true;
        self.after_punctuation = false;
        self.after_value = true;
        has_space.then(|| quote!(__p.write(" ");))
    }

    /// Values go by position, so only those at the end can be left out.
    fn params(&mut self, indices: &[usize]) -> TokenStream {
        let space = self.space_before_value();
        let prints = indices.iter().enumerate().map(|(position, &index)| {
            let is_needed = self.any_present(&indices[position..]);
            let separator = if position == 0 { space.clone() } else { Some(quote!(__p.write(", ");)) };
            let print = self.print(index, position + 1 < indices.len());
            quote!(if #is_needed { #separator #print })
        });
        prints.collect()
    }

    fn pairs(&mut self, indices: &[usize]) -> TokenStream {
        let first = if self.space_before_value().is_some() { " " } else { "" };
        let prints = indices.iter().map(|&index| {
            let print = self.print(index, !self.data.params[index].is_unbracketed);
            let is_present = self.is_present(index);
            let key = format!("{} = ", self.data.params[index].name);
            quote! {
                if #is_present {
                    __p.write(::core::mem::replace(&mut __separator, ", "));
                    __p.write(#key);
                    #print
                }
            }
        });
        quote!(let mut __separator = #first; #(#prints)*)
    }
}
