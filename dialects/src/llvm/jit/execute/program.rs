//! A module that is compiled and loaded.

use std::ffi::{CString, c_char};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Mutex, Once, PoisonError};

use cranelift_jit::JITModule;
use cranelift_module::FuncOrDataId;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::helpers::flush_c_streams;
use super::libraries::Libraries;
use super::signature::sealed::CType;
use super::signature::{Prototype, Signature};
use crate::llvm::jit::Env;
use crate::llvm::jit::link::Ids;
use crate::llvm::jit::symbols::{Kind, Referent};

/// Compiled code and its data, in memory. It no longer needs the IR, and threads can share it.
///
/// Dropping it frees both. A program that has destructors, or that uses `atexit`, stays until the process ends.
pub struct Program {
    functions: FxHashMap<String, Entry>,
    start: Option<usize>,
    started: Once,
    /// None once it is to stay.
    memory: Mutex<Option<(JITModule, Libraries)>>,
}

struct Entry {
    address: usize,
    prototype: Option<Prototype>,
    /// Its type in the IR, for messages.
    ty: String,
}

/// A function of a [`Program`], whose type is `F`. It has a method `call`, with the parameters and the result of `F`.
#[derive(Clone, Copy, Debug)]
pub struct Function<'program, F> {
    program: &'program Program,
    address: usize,
    signature: PhantomData<F>,
}

impl Program {
    pub(super) fn new(
        module: JITModule,
        ids: &Ids,
        libraries: Libraries,
        stays: bool,
        env: Env<'_>,
    ) -> Program {
        let address = |referent| match ids.get(&referent) {
            Some(&FuncOrDataId::Func(id)) => Some(module.get_finalized_function(id).expose_provenance()),
            _ => None,
        };
        let mut functions = FxHashMap::default();
        for symbol in env.symbols.all.iter().filter(|it| it.is_defined && it.kind == Kind::Function) {
            let ty = env.fields(symbol.op).ty("function_type");
            if let (Some(address), Some(ty)) = (address(symbol.name.into()), ty) {
                let prototype = Prototype::of(symbol.op, env);
                functions.insert(
                    symbol.name.into(),
                    Entry { address, prototype, ty: ty.display(env.ir).to_string() },
                );
            }
        }
        let start = address(Referent::Start);
        let program =
            Program { functions, start, started: Once::new(), memory: Some((module, libraries)).into() };
        if stays {
            program.keep_for_good();
        }
        program
    }

    /// The function that the module defines by this name, if its type in the IR is that of `F`.
    pub fn function<F: Signature>(&self, name: &str) -> Result<Function<'_, F>> {
        let entry = self.entry(name)?;
        let wanted = F::prototype();
        ensure!(
            entry.prototype.as_ref() == Some(&wanted),
            "the function '{name}' has the type '{}', but was asked for as '{}'",
            entry.ty.as_str(),
            wanted.to_string()
        );
        Ok(Function { program: self, address: entry.address, signature: PhantomData })
    }

    /// Runs `main` as C does, and gives its result, or 0 if it has none. The program stays until the process ends.
    ///
    /// `main` takes nothing, or a count and a list of `arguments`, and perhaps an environment, which is empty.
    ///
    /// # Safety
    ///
    /// The program must have no undefined behaviour.
    pub unsafe fn run_main(self, arguments: &[&str]) -> Result<i64> {
        const PARAMETERS: [CType; 3] = [CType::Int(32), CType::Pointer, CType::Pointer];
        let entry = self.entry("main")?;
        let prototype = entry.prototype.as_ref().filter(|it| PARAMETERS.starts_with(&it.parameters));
        let width = match prototype.map(|prototype| prototype.result) {
            Some(CType::Void) => 0,
            Some(CType::Int(width @ ..=64)) => width,
            _ => bail!(
                "'main' must take nothing or C's arguments, and give nothing or an integer, but has the type '{}'",
                entry.ty.as_str()
            ),
        };
        // Like the program, these stay: what runs at exit may use them.
        let mut list = Vec::new();
        for &argument in arguments {
            let Ok(argument) = CString::new(argument) else { bail!("an argument of 'main' has a zero byte") };
            list.push(argument.into_raw());
        }
        list.push(std::ptr::null_mut());
        let list = list.leak();
        self.keep_for_good();

        type Main = extern "C" fn(i32, *mut *mut c_char, *mut *mut c_char) -> i64;
        let main = Function::<Main> { program: &self, address: entry.address, signature: PhantomData };
        let environment = list[arguments.len()..].as_mut_ptr();
        // SAFETY: the caller's promise. As in C, `main` may ignore arguments, which are all in registers.
        let result = unsafe { main.call(arguments.len() as i32, list.as_mut_ptr(), environment) };
        flush_c_streams();
        // Only the low bits of the register belong to the result.
        Ok(match width {
            0 => 0,
            1 => result & 1,
            _ => result << (64 - width) >> (64 - width),
        })
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        self.functions.get(name).ok_or_else(|| odessa::error!("the program defines no function '{name}'"))
    }

    fn take_memory(&self) -> Option<(JITModule, Libraries)> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn keep_for_good(&self) {
        std::mem::forget(self.take_memory());
    }
}

impl<F> Function<'_, F> {
    /// Its address, once the program's constructors have run.
    ///
    /// # Safety
    ///
    /// The constructors must have no undefined behaviour.
    pub(super) unsafe fn enter(&self) -> *const () {
        if let Some(start) = self.program.start {
            // SAFETY: it was compiled without parameters or a result.
            let start: extern "C" fn() =
                unsafe { std::mem::transmute(std::ptr::with_exposed_provenance::<()>(start)) };
            self.program.started.call_once(|| start());
        }
        std::ptr::with_exposed_provenance(self.address)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some((module, _libraries)) = self.take_memory() {
            // SAFETY: each `Function` borrows the program, so none is left, and none is running.
            unsafe { module.free_memory() };
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("functions", &self.functions.len()).finish_non_exhaustive()
    }
}
