//! `#[dialect]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{LitStr, Path};

use crate::chain::{self, Fact, Form, Subject};
use crate::errors::Errors;
use crate::item::Struct;
use crate::options::Options;
use crate::syntax::{doc_text, is_bare_id, source_place};

pub fn expand(arguments: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<TokenStream> {
    let mut item = Struct::parse("dialect", item, errors)?;
    item.reject_generics("dialect", errors);
    item.reject_fields("dialect", errors);

    let mut options = Options::new("dialect", arguments, errors);
    let ir_name: Option<LitStr> = options.require("name", "\"my_dialect\"");
    let depends: Vec<Path> = options.take("depends").unwrap_or_default();
    let traits: Vec<Path> = options.take("traits").unwrap_or_default();
    let allows_unknown_ops = options.flag("allow_unknown_ops").is_some();
    let rt = options.runtime();
    options.finish();
    let ir_name = ir_name.and_then(|name| check_name(&name, errors)).unwrap_or_default();

    let Struct { attrs, vis, name, .. } = &item;
    let (doc, place) = (doc_text(attrs), source_place(&rt));
    let table = chain::run_for_table(&rt, Subject::Dialect, name, &traits);
    let id = chain::unique_id(name);
    let fact = Fact { id, name: ir_name.clone(), form: Form::Dialect, ..Fact::default() };
    let link = chain::define_link(vis, name, id, &Fact::encode_all([&fact]));
    Some(quote! {
        #(#attrs)*
        #vis struct #name;
        #link
        const _: () = {
            static DEF: #rt::DialectDef = {
                let mut def = #rt::DialectDef::named(#ir_name);
                def.doc = #doc;
                def.place = #place;
                def.depends = &[#(<#depends as #rt::Dialect>::def),*];
                def.allows_unknown_ops = #allows_unknown_ops;
                def.traits = #table;
                def.instance = &#name;
                def
            };
            #rt::submit!(#rt::Registration::Dialect(&DEF));
            impl #rt::Dialect for #name {
                #[inline]
                fn def() -> &'static #rt::DialectDef {
                    &DEF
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
