//! The part of a definition's rustdoc that is generated: its name in the IR, syntax, fields and traits.
//!
//! The dialect's name and the traits' stages come through the chain, which only rustdoc runs for this.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{LitStr, Path};

use crate::chain::{self, Form, Payload, Stage, TraitList};
use crate::errors::Errors;
use crate::format::Source;
use crate::syntax::spelling;

/// What is known of a definition without the chain.
pub struct Page<'a> {
    /// What precedes the name in the IR.
    pub sigil: &'static str,
    pub dialect: Option<&'a Path>,
    pub name: Option<&'a LitStr>,
    pub format: Option<&'a Source>,
    pub table: String,
    pub traits: &'a [Path],
}

impl Page<'_> {
    /// The attribute that appends the page to the user's own doc comment.
    pub fn attribute(&self, rt: &TokenStream) -> TokenStream {
        let (Some(dialect), Some(name)) = (self.dialect, self.name) else { return TokenStream::new() };
        let syntax = self.format.map(|source| format!("Syntax: ``` {} ```\n\n", source.one_line()));
        let sigil = self.sigil;
        let body = syntax.unwrap_or_default() + &self.table;
        let traits = self.traits;
        let links: Vec<_> = [dialect].into_iter().chain(traits).cloned().collect();
        let chain = chain::run_in_place(rt, &links, "finish_page", quote!(#sigil #name #body [#(#links),*]));
        quote!(#[cfg_attr(doc, doc = #chain)])
    }
}

/// A Markdown table, or nothing where there are no rows.
pub fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("| {} |\n|{}\n{rows}\n", head.join(" | "), "---|".repeat(N)) }
}

/// The end of the chain, which gives the page as a string.
pub fn finish(payload: &Payload, _: &mut Errors) -> syn::Result<TokenStream> {
    let text = || payload.next::<LitStr>().map(|text| text.value());
    let sigil = text()?;
    let name = text()?;
    let body = text()?;
    let entries = payload.entries(payload.list()?)?;
    let (dialect, traits) = entries.split_first().ok_or_else(|| payload.0.error("expected a dialect"))?;
    let dialect = dialect.own().map_or("", |dialect| &dialect.name);
    let mut page = format!("\n\n# Definition\n\nName in the IR: `{sigil}{dialect}.{name}`\n\n{body}");

    // The definition itself reports the mistakes in its list.
    let subject = traits.iter().find_map(|entry| entry.own()).map(|own| own.subject).unwrap_or_default();
    let list = TraitList::new(traits, subject, &mut Errors::default());
    for stage in Stage::ALL.map(Some).into_iter().chain([None]) {
        let mut names = Vec::new();
        for listed in list.traits.iter().filter(|listed| listed.fact.form != Form::Group) {
            let stages = &listed.fact.stages;
            if stage.map_or(stages.is_empty(), |stage| stages.contains(&stage)) {
                let name =
                    if listed.is_member() { listed.fact.name.clone() } else { spelling(&listed.entry.path) };
                names.push(format!("`{name}`"));
            }
        }
        let title = match stage {
            Some(stage) => format!("Traits checked in `{}`", stage.option()),
            None => "Traits with no verifier".to_owned(),
        };
        if !names.is_empty() {
            _ = writeln!(page, "- {title}: {}", names.join(", "));
        }
    }
    Ok(page.into_token_stream())
}
