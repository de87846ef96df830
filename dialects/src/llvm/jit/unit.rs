//! A whole module as machine code and data, not yet linked.

use cranelift_codegen::binemit::Reloc;
use odessa::SymbolRefAttr;
use odessa::prelude::*;
use rayon::prelude::*;

use super::data::Variable;
use super::emit::{self, Code};
use super::shapes::{Lane, Shapes};
use super::symbols::{Kind, Referent, Symbol};
use super::target::Needs;
use super::{Env, function};

/// `mov al, 8; jmp r15`. A variadic function wants a bound on its float arguments in `al`, which Cranelift can't set.
const VARIADIC_THUNK: [u8; 5] = [0xB0, 0x08, 0x41, 0xFF, 0xE7];

pub(super) struct Unit<'a> {
    pub functions: Vec<(Referent, MachineCode)>,
    pub variables: Vec<Variable<'a>>,
}

pub(super) struct MachineCode {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub relocations: Vec<Relocation>,
}

/// A place in machine code that needs an address.
pub(super) struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub referent: Referent,
    pub addend: i64,
    /// The first op of the function that needs this referent.
    pub user: Op,
}

impl<'a> Unit<'a> {
    pub fn compile(root: Op, env: Env<'a>) -> Result<Self> {
        let defined =
            |kind| env.symbols.all.iter().filter(move |it| it.is_defined && it.kind == kind).copied();
        let mut variables = Vec::new();
        for symbol in defined(Kind::Variable) {
            variables.push(Variable::of(symbol, env).map_err(|error| symbol.op.blame(env.ir, error))?);
        }
        let functions = compile_functions(defined(Kind::Function).collect(), env)?;
        let mut unit = Unit { functions, variables };

        let has_patches = unit.variables.iter().any(|variable| !variable.patches.is_empty());
        if has_patches || !env.symbols.constructors.is_empty() || !env.symbols.destructors.is_empty() {
            let signature = function::empty_signature(env)?;
            let start =
                emit::compile(root, env, Needs::default(), signature, |code, _| unit.start(code, env))?;
            unit.functions.push((Referent::Start, start));
        }
        if unit.references().any(|(referent, _)| referent == Referent::VariadicThunk) {
            let thunk = MachineCode { bytes: VARIADIC_THUNK.into(), alignment: 16, relocations: Vec::new() };
            unit.functions.push((Referent::VariadicThunk, thunk));
        }
        Ok(unit)
    }

    /// All that it refers to, each with an op that does.
    pub fn references(&self) -> impl Iterator<Item = (Referent, Op)> {
        let relocations = self.functions.iter().flat_map(|(_, code)| &code.relocations);
        let in_code = relocations.map(|relocation| (relocation.referent.clone(), relocation.user));
        let in_data = self.variables.iter().flat_map(|variable| {
            variable.pointers.iter().map(|hole| (hole.address.symbol.name.into(), variable.symbol.op))
        });
        in_code.chain(in_data)
    }

    /// Completes the variables, has the destructors run at exit, and runs the constructors.
    fn start(&self, code: &Code<'_>, env: Env<'a>) -> Result {
        for variable in &self.variables {
            code.set_current(variable.symbol.op);
            for hole in &variable.patches {
                let value = code.resize(code.address(hole.address)?, hole.lane.width());
                code.store(value, code.symbol(variable.symbol)?, hole.offset);
            }
        }
        // What is registered last runs first, and a destructor of a low priority is to run last.
        for (op, destructor) in by_priority(&env.symbols.destructors, "dtors", env)? {
            code.set_current(op);
            code.call_library("atexit", &[code.symbol(destructor)?], Some(Lane::INT));
        }
        for (op, constructor) in by_priority(&env.symbols.constructors, "ctors", env)? {
            code.set_current(op);
            code.call_library(constructor.name, &[], None);
        }
        code.leave(&[]);
        Ok(())
    }
}

fn compile_functions(symbols: Vec<Symbol<'_>>, env: Env<'_>) -> Result<Vec<(Referent, MachineCode)>> {
    // The shapes are not shared between threads.
    let Env { ir, target, symbols: table, .. } = env;
    let compile = |symbol: &Symbol<'_>| {
        let env = Env { ir, target, symbols: table, shapes: &Shapes::new(ir)? };
        Ok((symbol.name.into(), function::compile(symbol.op, env)?))
    };
    if !ir.uses_threads() {
        return symbols.iter().map(compile).collect();
    }
    // All are gathered first, so that the error is that of the first function which has one.
    let all: Vec<Result<_>> = symbols.par_iter().with_max_len(1).map(compile).collect();
    all.into_iter().collect()
}

/// The functions in the attribute `field` of the `lists`, each after its list, from the lowest priority on.
fn by_priority<'a>(lists: &[Op], field: &str, env: Env<'a>) -> Result<Vec<(Op, Symbol<'a>)>> {
    let mut all = Vec::new();
    for &list in lists {
        let fields = env.fields(list);
        let functions = fields.list(field).iter().filter_map(|name| name.get::<SymbolRefAttr>(env.ir));
        for (function, priority) in functions.zip(fields.list("priorities")) {
            all.push((priority.as_i64(env.ir), list, env.symbols.require(function.leaf().text(env.ir))?));
        }
    }
    all.sort_by_key(|&(priority, ..)| priority);
    Ok(all.into_iter().map(|(_, list, function)| (list, function)).collect())
}
