//! `#[dialect]`: a unit struct, its `DialectDef`, and a link that tells its name to the docs of its definitions.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{LitStr, Path};

use crate::chain::{self, Fact, Form, Subject};
use crate::errors::Errors;
use crate::item::Struct;
use crate::options::{Flag, Reader, options};
use crate::syntax::{doc_text, is_bare_id, source_place};

options! {
    struct DialectOptions {
        name: LitStr,
        depends: Vec<Path>,
        traits: Vec<Path>,
        allow_unknown_ops: Flag,
        allow_unknown_data: Flag,
        gives_way: Flag,
    }
}

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Struct::parse("dialect", item, errors)?;
    item.reject_generics("dialect", errors);
    item.reject_fields("dialect", errors);

    let mut reader = Reader::new("dialect", arguments, errors);
    reader.require("name", "\"my_dialect\"");
    let rt = reader.runtime();
    let options: DialectOptions = reader.finish();
    let ir_name = options.name.value.and_then(|name| check_name(&name, errors)).unwrap_or_default();
    let depends = options.depends.value.unwrap_or_default();
    let traits = options.traits.value.unwrap_or_default();
    let allows_unknown_ops = options.allow_unknown_ops.is_set();
    let allows_unknown_data = options.allow_unknown_data.is_set();
    let gives_way = options.gives_way.is_set();

    let Struct { attrs, vis, name, .. } = &item;
    let doc = doc_text(attrs);
    let place = source_place(&rt);
    let table = chain::run_for_table(&rt, Subject::Dialect, name, &traits);
    let id = chain::unique_id(name);
    let fact = Fact { id, name: ir_name.clone(), form: Form::Dialect, ..Fact::default() };
    let link = chain::define_link(vis, name, id, &Fact::encode_all([&fact]));
    Some(quote! {
        #(#attrs)*
        #vis struct #name;
        #link
        const _: () = {
            static __DEF: #rt::DialectDef = {
                let mut def = #rt::DialectDef::named(#ir_name);
                def.doc = #doc;
                def.place = #place;
                def.depends = &[#(<#depends as #rt::Dialect>::def),*];
                def.allows_unknown_ops = #allows_unknown_ops;
                def.allows_unknown_data = #allows_unknown_data;
                def.gives_way = #gives_way;
                def.traits = #table;
                def.instance = &#name;
                def
            };
            #rt::submit!(#rt::Registration::Dialect(&__DEF));
            impl #rt::Dialect for #name {
                const __NAME: &'static str = #ir_name;
                #[inline]
                fn def() -> &'static #rt::DialectDef {
                    &__DEF
                }
            }
        };
    })
}

fn check_name(name: &LitStr, errors: &mut Errors) -> Option<String> {
    let text = name.value();
    if is_bare_id(&text) && !text.contains('.') {
        return Some(text);
    }
    let help = "start with a letter or `_`, and go on with letters, digits, `_` and `$`";
    errors.at(name, format!("{text:?} is not a valid dialect name; {help}"));
    None
}
