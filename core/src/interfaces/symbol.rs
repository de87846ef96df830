//! Ops that are referred to by name.

use crate::ir::{Dyn, Ir, Op, Result};
use crate::traits::SymbolTable;
use crate::{bail, ensure, interface};

/// From where a symbol may be referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// From anywhere, even from outside the IR.
    Public,
    /// From its own table only.
    Private,
    /// From anywhere in the IR.
    Nested,
}

impl Visibility {
    /// The visibility that `keyword` spells.
    pub fn from_keyword(keyword: &str) -> Option<Visibility> {
        match keyword {
            "public" => Some(Visibility::Public),
            "private" => Some(Visibility::Private),
            "nested" => Some(Visibility::Nested),
            _ => None,
        }
    }
}

/// An op that is named by its `sym_name` attribute, and may have a `sym_visibility`.
///
/// The verifier runs before nested ops are verified, so the methods must rely on the op's shape alone.
#[interface(verify = verify_symbol)]
pub trait Symbol {
    /// Whether it only declares something that is defined elsewhere.
    fn is_declaration(&self, _ir: &Ir) -> bool {
        false
    }

    /// Whether it may be erased once nothing refers to it. Passes then take the references in the IR to be all that
    /// there are, so this is for private symbols and internal linkage.
    fn is_discardable(&self, ir: &Ir) -> bool {
        self.symbol_visibility(ir) != Visibility::Public
    }
}

impl Op {
    /// What its `sym_visibility` attribute says; public without one.
    pub fn symbol_visibility(self, ir: &Ir) -> Visibility {
        let written = || Visibility::from_keyword(self.attr(ir, "sym_visibility")?.as_text(ir)?);
        written().unwrap_or(Visibility::Public)
    }
}

fn verify_symbol(symbol: Dyn<dyn Symbol>, ir: &Ir) -> Result {
    if symbol.symbol_name(ir).is_none() {
        let declared = symbol.def(ir).and_then(|def| def.attrs.iter().find(|field| field.name == "sym_name"));
        ensure!(
            declared.is_some_and(|field| field.optional),
            "is a symbol, so it requires a string 'sym_name'"
        );
        return Ok(());
    }
    if let Some(written) = symbol.attr(ir, "sym_visibility") {
        let known = written.as_text(ir).and_then(|text| Visibility::from_keyword(text)).is_some();
        ensure!(known, "visibility must be \"public\", \"private\" or \"nested\", but got {written}");
    }
    ensure!(
        !symbol.is_declaration(ir) || symbol.symbol_visibility(ir) != Visibility::Public,
        "only declares its symbol, so it can't be public; mark it private or define it"
    );
    match symbol.parent(ir).filter(|parent| parent.def(ir).is_some() && !parent.has::<SymbolTable>(ir)) {
        Some(parent) => {
            bail!("is a symbol, so its parent must be a symbol table, which '{}' is not", parent.name(ir))
        }
        None => Ok(()),
    }
}
