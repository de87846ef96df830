//! The functions and variables of a module, by name.

use odessa::Text;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::unsupported;
use crate::llvm::Linkage;
use crate::llvm::backend::{Fields, children, is_leaf, mnemonic, returned_by, top_level_ops};

/// What code or data can refer to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Referent {
    /// A symbol of the module, or else one of a library.
    Named(String),
    /// The code that runs before anything else.
    Start,
    /// The code that every call of a variadic function goes through.
    VariadicThunk,
}

impl From<&str> for Referent {
    fn from(name: &str) -> Referent {
        Referent::Named(name.to_owned())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    Variable,
    Alias,
}

#[derive(Clone, Copy)]
pub(super) struct Symbol<'ir> {
    pub op: Op,
    pub name: &'ir str,
    pub kind: Kind,
    pub linkage: Linkage,
    pub is_defined: bool,
    pub is_thread_local: bool,
}

impl Symbol<'_> {
    /// Whether no other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Private)
    }
}

#[derive(Default)]
pub(super) struct Symbols<'ir> {
    /// In the module's order.
    pub all: Vec<Symbol<'ir>>,
    positions: FxHashMap<&'ir [u8], usize>,
    /// The `llvm.mlir.global_ctors` ops.
    pub constructors: Vec<Op>,
    /// The `llvm.mlir.global_dtors` ops.
    pub destructors: Vec<Op>,
}

impl<'ir> Symbols<'ir> {
    pub fn of(root: Op, ir: &'ir Ir) -> Result<Self> {
        let mut symbols = Symbols::default();
        let assembly = Fields { op: root, ir }.list("llvm.module_asm");
        if assembly.iter().filter_map(|line| line.as_text(ir)).any(|line| !line.trim().is_empty()) {
            return Err(root.blame(ir, unsupported("assembler for its 'llvm.module_asm'")));
        }
        for op in top_level_ops(root, ir) {
            symbols.add(op, ir).map_err(|error| op.blame(ir, error))?;
        }
        Ok(symbols)
    }

    pub fn get(&self, name: &str) -> Option<Symbol<'ir>> {
        self.positions.get(name.as_bytes()).map(|&position| self.all[position])
    }

    pub fn require(&self, name: &Text) -> Result<Symbol<'ir>> {
        match self.positions.get(name.as_bytes()) {
            Some(&position) => Ok(self.all[position]),
            None => bail!("refers to '{name}', which is no function or variable of the module"),
        }
    }

    fn add(&mut self, op: Op, ir: &'ir Ir) -> Result {
        if op.is::<ModuleOp>(ir) {
            ensure!(children(op, ir).next().is_none(), "can't be compiled inside another module");
            return Ok(());
        }
        match mnemonic(op, ir)? {
            "func" => self.add_symbol(Fields { op, ir }, Kind::Function)?,
            "mlir.global" => self.add_symbol(Fields { op, ir }, Kind::Variable)?,
            "mlir.alias" => self.add_symbol(Fields { op, ir }, Kind::Alias)?,
            "mlir.ifunc" => return Err(unsupported("indirect functions")),
            "mlir.global_ctors" => self.constructors.push(op),
            "mlir.global_dtors" => self.destructors.push(op),
            // A member of a comdat is weak already, and the other two speak to tools that aren't run here.
            "comdat" | "module_flags" | "linker_options" => {}
            other if is_leaf(other) => {}
            _ => bail!("can be compiled only inside a function"),
        }
        Ok(())
    }

    fn add_symbol(&mut self, fields: Fields<'ir>, kind: Kind) -> Result {
        let Fields { op, ir } = fields;
        let name = std::str::from_utf8(fields.require("sym_name", Fields::text)?.as_bytes());
        let Some(name) = name.ok().filter(|name| !name.contains('\0')) else {
            bail!("can't be compiled, since its name has a zero byte or is not UTF-8")
        };
        let linkage = fields.read::<Linkage>("linkage").unwrap_or(Linkage::External);
        let is_defined = match (kind, linkage) {
            (_, Linkage::AvailableExternally | Linkage::ExternWeak) => false,
            // Lists such as `llvm.used` are for LLVM itself.
            (Kind::Variable, Linkage::Appending) if name.starts_with("llvm.") => false,
            (Kind::Variable, Linkage::External) => {
                fields.attr("value").is_some() || returned_by(op, ir).is_some()
            }
            (Kind::Function, _) => children(op, ir).next().is_some(),
            _ => true,
        };
        let is_thread_local = fields.is_set("thread_local_");
        self.positions.insert(name.as_bytes(), self.all.len());
        self.all.push(Symbol { op, name, kind, linkage, is_defined, is_thread_local });
        Ok(())
    }
}
