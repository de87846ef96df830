//! Hands a unit to one of Cranelift's linkers.

use cranelift_module::{DataDescription, FuncOrDataId, Linkage as Scope, Module, ModuleReloc};
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::data::Variable;
use super::symbols::{Kind, Referent, Symbol};
use super::target::Target;
use super::unit::{MachineCode, Unit};
use super::{Env, failed};
use crate::llvm::{Linkage, Visibility};

/// What the linker knows each referent as.
pub(super) type Ids = FxHashMap<Referent, FuncOrDataId>;

pub(super) fn link(unit: Unit<'_>, module: &mut impl Module, env: Env<'_>) -> Result<Ids> {
    let mut linker = Linker { module, env, ids: Ids::default() };
    for variable in unit.variables {
        let op = variable.symbol.op;
        linker.define_variable(variable).map_err(|error| op.blame(env.ir, error))?;
    }
    for (name, code) in &unit.functions {
        linker.define_function(name, code)?;
    }
    Ok(linker.ids)
}

/// The name that other modules and libraries know a symbol by. A first byte of 1 says that it is to get no prefix.
pub(super) fn linker_name(name: &str) -> &str {
    name.strip_prefix('\u{1}').unwrap_or(name)
}

pub(super) fn scope(symbol: Symbol<'_>, env: Env<'_>) -> Scope {
    let is_hidden = env.fields(symbol.op).read::<Visibility>("visibility_") == Some(Visibility::Hidden);
    match symbol.linkage {
        Linkage::ExternWeak => Scope::Preemptible,
        _ if !symbol.is_defined => Scope::Import,
        _ if symbol.is_local() => Scope::Local,
        Linkage::External if is_hidden => Scope::Hidden,
        Linkage::External => Scope::Export,
        _ => Scope::Preemptible,
    }
}

struct Linker<'a, M> {
    module: &'a mut M,
    env: Env<'a>,
    ids: Ids,
}

impl<M: Module> Linker<'_, M> {
    fn id(&mut self, referent: &Referent) -> Result<FuncOrDataId> {
        if let Some(&id) = self.ids.get(referent) {
            return Ok(id);
        }
        // The code is compiled already, so nothing looks at a signature.
        let signature = self.module.make_signature();
        let id = match referent {
            Referent::Named(name) => match self.env.symbols.get(name) {
                Some(symbol) if symbol.kind == Kind::Variable => return self.declare_variable(symbol, false),
                symbol => {
                    let scope = symbol.map_or(Scope::Import, |symbol| scope(symbol, self.env));
                    self.module.declare_function(linker_name(name), scope, &signature)
                }
            },
            Referent::Start | Referent::VariadicThunk => self.module.declare_anonymous_function(&signature),
        };
        let id = FuncOrDataId::Func(id.map_err(failed)?);
        self.ids.insert(referent.clone(), id);
        Ok(id)
    }

    /// A variable may be declared again, and is writable if any declaration says so.
    fn declare_variable(&mut self, symbol: Symbol<'_>, is_writable: bool) -> Result<FuncOrDataId> {
        // In memory, a thread-local variable's data is what each thread's copy starts as.
        let is_thread_local = symbol.is_thread_local && self.env.target == Target::Object;
        let scope = scope(symbol, self.env);
        let id = self.module.declare_data(linker_name(symbol.name), scope, is_writable, is_thread_local);
        let id = FuncOrDataId::Data(id.map_err(failed)?);
        self.ids.insert(symbol.name.into(), id);
        Ok(id)
    }

    fn define_variable(&mut self, variable: Variable<'_>) -> Result {
        let fields = self.env.fields(variable.symbol.op);
        let is_writable = !fields.is_set("constant") || !variable.patches.is_empty();
        let FuncOrDataId::Data(id) = self.declare_variable(variable.symbol, is_writable)? else {
            bail!("has the name of a function")
        };
        let mut data = DataDescription::new();
        data.set_align(variable.alignment);
        let section = fields.text("section").filter(|_| self.env.target == Target::Object);
        let mut bytes = variable.bytes;
        if let Some(section) = section {
            data.set_custom_section(section);
            bytes.resize(variable.size as usize, 0);
        }
        if bytes.is_empty() && section.is_none() {
            data.define_zeroinit(variable.size as usize);
        } else {
            data.define(bytes.into());
        }
        for hole in &variable.pointers {
            let pointee = data.import_global_value(self.id(&hole.address.symbol.name.into())?.into());
            data.write_data_addr(hole.offset as u32, pointee, hole.address.addend);
        }
        self.module.define_data(id, &data).map_err(failed)
    }

    fn define_function(&mut self, name: &Referent, code: &MachineCode) -> Result {
        let FuncOrDataId::Func(id) = self.id(name)? else {
            bail!("has a function with the name of a variable")
        };
        let mut relocations = Vec::new();
        for relocation in &code.relocations {
            relocations.push(ModuleReloc {
                offset: relocation.offset,
                kind: relocation.kind,
                name: self.id(&relocation.referent)?.into(),
                addend: relocation.addend,
            });
        }
        self.module.define_function_bytes(id, code.alignment, &code.bytes, &relocations).map_err(failed)
    }
}
