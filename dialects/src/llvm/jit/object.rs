//! An object file, which the system's linker makes a program or a library of.

use cranelift_module::{DataDescription, FuncId, FuncOrDataId, Linkage as Scope, Module};
use cranelift_object::object::SymbolScope;
use cranelift_object::object::write::Symbol as ObjectSymbol;
use cranelift_object::{ObjectBuilder, ObjectModule, ObjectProduct};
use odessa::prelude::*;
use odessa::translation;
use odessa::translations::{Translated, Translation};

use super::constants::{Address, Constant};
use super::link::{Ids, link, linker_name, scope};
use super::shapes::Shapes;
use super::symbols::{Kind, Referent, Symbol, Symbols};
use super::target::{Needs, Target};
use super::unit::Unit;
use super::{Env, failed};
use crate::llvm::backend::{Evaluator, Fields};

/// Compiles the llvm dialect to an object file for this machine, which `cc` links.
#[translation(name = "emit-object", gives_way)]
#[derive(Debug)]
#[non_exhaustive]
pub struct EmitObject {}

impl EmitObject {
    /// The object file for `root`, a module of the llvm dialect. It is verified first.
    pub fn compile(&self, root: Op, ir: &Ir) -> Result<Vec<u8>> {
        root.verify(ir)?;
        self.translate(root, ir).map(|translated| translated.bytes)
    }
}

impl Translation for EmitObject {
    fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {
        let symbols = Symbols::of(root, ir)?;
        let env = Env { ir, target: Target::Object, symbols: &symbols, shapes: &Shapes::new(ir)? };
        write(root, env).map(Translated::from).map_err(|error| root.blame(ir, error))
    }
}

fn write(root: Op, env: Env<'_>) -> Result<Vec<u8>> {
    let isa = env.target.isa(Needs::default())?;
    let builder = ObjectBuilder::new(isa, "module", cranelift_module::default_libcall_names());
    let mut module = ObjectModule::new(builder.map_err(failed)?);
    let ids = link(Unit::compile(root, env)?, &mut module, env)?;
    if let Some(&FuncOrDataId::Func(start)) = ids.get(&Referent::Start) {
        run_at_start(start, &mut module)?;
    }
    let mut product = module.finish();
    for &alias in
        env.symbols.all.iter().filter(|it| it.kind == Kind::Alias && it.is_defined && !it.is_local())
    {
        export_alias(alias, &mut product, &ids, env).map_err(|error| alias.op.blame(env.ir, error))?;
    }
    product.emit().map_err(failed)
}

fn run_at_start(function: FuncId, module: &mut ObjectModule) -> Result {
    let mut entry = DataDescription::new();
    entry.define([0; 8].into());
    entry.set_align(8);
    entry.set_custom_section(if cfg!(target_vendor = "apple") {
        "__DATA,__mod_init_func,mod_init_funcs"
    } else {
        ".init_array"
    });
    let function = module.declare_func_in_data(function, &mut entry);
    entry.write_function_addr(0, function);
    let id = module.declare_anonymous_data(true, false).map_err(failed)?;
    module.define_data(id, &entry).map_err(failed)
}

/// The module's own uses of an alias went to what it stands for. Other modules need its name.
fn export_alias(alias: Symbol<'_>, product: &mut ObjectProduct, ids: &Ids, env: Env<'_>) -> Result {
    let name = env.fields(alias.op).require("sym_name", Fields::text)?;
    let Constant::Symbolic(Address { symbol, addend, minus: None }) = env.constants().address(name)? else {
        bail!("must stand for a place in a function or a variable")
    };
    let original = match ids.get(&symbol.name.into()).filter(|_| symbol.is_defined) {
        Some(&FuncOrDataId::Func(id)) => product.function_symbol(id),
        Some(&FuncOrDataId::Data(id)) => product.data_symbol(id),
        None => bail!("must stand for something that this module defines"),
    };
    let original = product.object.symbol(original);
    let scope = scope(alias, env);
    let exported = ObjectSymbol {
        name: linker_name(alias.name).into(),
        value: original.value.wrapping_add_signed(addend),
        size: if addend == 0 { original.size } else { 0 },
        scope: if scope == Scope::Hidden { SymbolScope::Linkage } else { SymbolScope::Dynamic },
        weak: scope == Scope::Preemptible,
        ..*original
    };
    product.object.add_symbol(exported);
    Ok(())
}
