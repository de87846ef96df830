//! Loads compiled code into this process, and enters it. This is the one module of Odessa that has unsafe code.

#![allow(unsafe_code)]

mod helpers;
mod libraries;
mod program;
mod run;
mod signature;

use std::ffi::OsStr;
use std::sync::atomic::{AtomicU64, Ordering};

use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use odessa::prelude::*;
use rustc_hash::FxHashMap;

pub(super) use helpers::THREAD_LOCAL_HELPER;
pub use program::{Function, Program};
pub use signature::{CValue, Signature};

use super::link::{link, linker_name};
use super::shapes::Shapes;
use super::symbols::{Kind, Referent, Symbols};
use super::target::{Needs, Target};
use super::unit::Unit;
use super::{Env, failed};
use crate::llvm::Linkage;
use libraries::Libraries;
use signature::Prototype;

/// Code reaches its data by relative addresses of 32 bits.
const MAX_PROGRAM_BYTES: u64 = (1 << 31) - 1;
/// No page is smaller, so this much alignment can be had anywhere.
const MAX_ALIGNMENT: u64 = 4096;
/// What rounding each kind of memory up to whole pages may cost.
const SPARE_BYTES: u64 = 1 << 20;

/// Compiles a module of the llvm dialect into this process.
///
/// A symbol that the module only declares is looked for among those given here, then in the libraries, and then in the
/// process with the C and maths libraries.
///
/// ```
/// use odessa::prelude::*;
/// use odessa_dialects::llvm::jit::Jit;
///
/// extern "C" fn twice(x: i32) -> i32 {
///     2 * x
/// }
///
/// let mut ir = Ir::new(&Context::new());
/// let module = ir.parse(
///     "llvm.func @twice(i32) -> i32
///      llvm.func @twice_the_sum(%a: i32, %b: i32) -> i32 {
///        %sum = llvm.add %a, %b : i32
///        %result = llvm.call @twice(%sum) : (i32) -> i32
///        llvm.return %result : i32
///      }",
/// )?;
/// let program = Jit::new().function("twice", twice as extern "C" fn(i32) -> i32).compile(*module, &ir)?;
/// let twice_the_sum = program.function::<extern "C" fn(i32, i32) -> i32>("twice_the_sum")?;
/// // SAFETY: the function only computes.
/// assert_eq!(unsafe { twice_the_sum.call(20, 1) }, 42);
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Jit {
    given: FxHashMap<String, Given>,
    libraries: Libraries,
}

#[derive(Debug)]
struct Given {
    address: usize,
    /// For a function.
    prototype: Option<Prototype>,
}

impl Jit {
    /// One with no symbols of its own.
    pub fn new() -> Jit {
        Jit::default()
    }

    /// Gives the module a Rust function by this name. Its type is checked against the module's declaration.
    pub fn function<F: Signature>(mut self, name: &str, function: F) -> Jit {
        self.given
            .insert(name.into(), Given { address: function.address(), prototype: Some(F::prototype()) });
        self
    }

    /// Gives the module any address by this name, such as that of a variable. Nothing is checked.
    pub fn symbol<T>(mut self, name: &str, address: *const T) -> Jit {
        self.given.insert(name.into(), Given { address: address.expose_provenance(), prototype: None });
        self
    }

    /// Loads a shared library, for the module to use its symbols.
    ///
    /// # Safety
    ///
    /// Loading a library runs its initialisers, which must be sound to run now.
    pub unsafe fn library(mut self, path: impl AsRef<OsStr>) -> Result<Jit> {
        // SAFETY: the caller's promise.
        unsafe { self.libraries.load(path.as_ref())? };
        Ok(self)
    }

    /// Compiles and links `root`, a module of the llvm dialect, which is verified first. None of it runs yet.
    pub fn compile(self, root: Op, ir: &Ir) -> Result<Program> {
        root.verify(ir)?;
        self.compile_verified(root, ir)
    }

    fn compile_verified(self, root: Op, ir: &Ir) -> Result<Program> {
        static PROGRAMS: AtomicU64 = AtomicU64::new(0);
        let target = Target::Memory { program: PROGRAMS.fetch_add(1, Ordering::Relaxed) };
        let symbols = Symbols::of(root, ir)?;
        let env = Env { ir, target, symbols: &symbols, shapes: &Shapes::new(ir)? };
        self.load(root, env).map_err(|error| root.blame(ir, error))
    }

    fn load(mut self, root: Op, env: Env<'_>) -> Result<Program> {
        let unit = Unit::compile(root, env)?;
        let mut imports = FxHashMap::default();
        for (referent, user) in unit.references() {
            if let Referent::Named(name) = referent
                && !env.symbols.get(&name).is_some_and(|symbol| symbol.is_defined)
                && !imports.contains_key(linker_name(&name))
            {
                let address = self.resolve(&name, env).map_err(|error| user.blame(env.ir, error))?;
                imports.insert(linker_name(&name).to_owned(), address);
            }
        }
        let runs_at_exit = imports.keys().any(|name| name.contains("atexit") || name == "on_exit");

        let isa = env.target.isa(Needs::default())?;
        let mut builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        builder.symbols(imports.into_iter().map(|(name, at)| (name, std::ptr::with_exposed_provenance(at))));
        let memory = ArenaMemoryProvider::new_with_size(bytes_needed(&unit, env)?).map_err(failed)?;
        builder.memory_provider(Box::new(memory));
        let mut module = JITModule::new(builder);
        let ids = link(unit, &mut module, env)?;
        module.finalize_definitions().map_err(failed)?;
        Ok(Program::new(module, &ids, self.libraries, runs_at_exit, env))
    }

    /// The address of a symbol that the module doesn't define.
    fn resolve(&mut self, name: &str, env: Env<'_>) -> Result<usize> {
        let declaration = env.symbols.get(name);
        let declared_here = |error: Diagnostic| match declaration {
            Some(symbol) => error.note_at(symbol.op.location(env.ir), "it is declared here"),
            None => error,
        };
        if let Some(given) = self.given.get(name) {
            if let (Some(prototype), Some(symbol)) = (&given.prototype, declaration)
                && (symbol.kind != Kind::Function
                    || Prototype::of(symbol.op, env).as_ref() != Some(prototype))
            {
                let given = prototype.to_string();
                return Err(declared_here(odessa::error!(
                    "needs '{name}' as it is declared, but the Rust function of that name is like '{given}'"
                )));
            }
            return Ok(given.address);
        }
        match self.libraries.find(linker_name(name)) {
            Some(address) => Ok(address),
            None if declaration.is_some_and(|symbol| symbol.linkage == Linkage::ExternWeak) => Ok(0),
            None => Err(declared_here(odessa::error!("needs the symbol '{name}', which was not found"))
                .note("name its library with '--shared-libs', or give it to the `Jit` in Rust")),
        }
    }
}

fn bytes_needed(unit: &Unit<'_>, env: Env<'_>) -> Result<usize> {
    let mut total = SPARE_BYTES;
    total += unit.functions.iter().map(|(_, code)| code.bytes.len() as u64 + code.alignment).sum::<u64>();
    for variable in &unit.variables {
        if variable.alignment > MAX_ALIGNMENT {
            let error = odessa::error!("can't be aligned to over {MAX_ALIGNMENT} bytes in memory");
            return Err(variable.symbol.op.blame(env.ir, error));
        }
        // It may be the first of a new run of pages.
        total += variable.size + variable.alignment + MAX_ALIGNMENT;
    }
    ensure!(total <= MAX_PROGRAM_BYTES, "can't be loaded, since its code and data take over 2 GiB");
    Ok(total as usize)
}
