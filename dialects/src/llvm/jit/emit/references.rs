//! Addresses of symbols, and calls.

use cranelift_codegen::ir::{
    self as clif, AbiParam, ExtFuncData, ExternalName, GlobalValueData, InstBuilder, UserExternalName,
};
use cranelift_codegen::{FinalizedMachReloc, FinalizedRelocTarget};
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::{Code, Number};
use crate::llvm::jit::constants::Address;
use crate::llvm::jit::data::size_and_alignment;
use crate::llvm::jit::execute::THREAD_LOCAL_HELPER;
use crate::llvm::jit::shapes::Lane;
use crate::llvm::jit::symbols::{Referent, Symbol};
use crate::llvm::jit::target::Target;
use crate::llvm::jit::unit::Relocation;
use crate::llvm::jit::{failed, unsupported};

/// What a function refers to. Cranelift knows each by its position here.
#[derive(Default)]
pub(super) struct References {
    /// Each with the first op that needs it.
    all: Vec<(Referent, Op)>,
    positions: FxHashMap<Referent, u32>,
}

impl References {
    /// `owner` answers for the library functions that Cranelift calls by itself.
    pub fn resolve(
        &self,
        raw: &FinalizedMachReloc,
        function: &clif::Function,
        owner: Op,
    ) -> Result<Relocation> {
        let (referent, user) = match raw.target {
            FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                self.all[function.params.user_named_funcs()[name].index as usize].clone()
            }
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => {
                (Referent::Named(cranelift_module::default_libcall_names()(call)), owner)
            }
            _ => return Err(failed("it needs an unknown kind of relocation")),
        };
        Ok(Relocation { offset: raw.offset, kind: raw.kind, referent, addend: raw.addend, user })
    }
}

pub(in crate::llvm::jit) enum Callee {
    Direct(Referent),
    Indirect(Number),
}

impl Code<'_> {
    fn external_name(&self, referent: &Referent) -> ExternalName {
        let references = &mut *self.references.borrow_mut();
        let position = *references.positions.entry(referent.clone()).or_insert_with(|| {
            references.all.push((referent.clone(), self.current.get()));
            references.all.len() as u32 - 1
        });
        let name = UserExternalName::new(0, position);
        ExternalName::User(self.builder.borrow_mut().func.declare_imported_user_function(name))
    }

    /// Whether it is sure to lie near this code, so that a relative address reaches it.
    fn is_near(&self, referent: &Referent) -> bool {
        let Referent::Named(name) = referent else { return true };
        let symbol = self.env.symbols.get(name).filter(|symbol| symbol.is_defined);
        symbol.is_some_and(|symbol| symbol.is_local() || self.env.target != Target::Object)
    }

    fn global_value(&self, name: &str, tls: bool) -> clif::GlobalValue {
        let referent = name.into();
        let colocated = self.is_near(&referent);
        let data =
            GlobalValueData::Symbol { name: self.external_name(&referent), offset: 0.into(), colocated, tls };
        self.builder.borrow_mut().create_global_value(data)
    }

    /// Its address, which for a thread-local variable is that of this thread's copy.
    pub fn symbol(&self, symbol: Symbol<'_>) -> Result<Number> {
        let word = Lane::WORD.register();
        if symbol.is_thread_local && self.env.target == Target::Object {
            let global = self.global_value(symbol.name, true);
            return Ok(self.emit(Lane::WORD, |ins| ins.tls_value(word, global)));
        }
        let global = self.global_value(symbol.name, false);
        let address = self.emit(Lane::WORD, |ins| ins.symbol_value(word, global));
        let (Target::Memory { program }, true) = (self.env.target, symbol.is_thread_local) else {
            return Ok(address);
        };
        if !symbol.is_defined {
            return Err(unsupported("way to a library's thread-local variable from code in memory"));
        }
        let (size, alignment) = size_and_alignment(symbol, self.env)?;
        let arguments = [self.word(program), address, self.word(size), self.word(alignment)];
        Ok(self.call_for(THREAD_LOCAL_HELPER, &arguments, Lane::WORD))
    }

    pub fn address(&self, address: Address<'_>) -> Result<Number> {
        let mut sum = self.symbol(address.symbol)?;
        if address.addend != 0 {
            sum = self.add(sum, self.word(address.addend as u64));
        }
        if let Some(minus) = address.minus {
            sum = self.sub(sum, self.symbol(minus)?);
        }
        Ok(sum)
    }

    /// The registers of the results.
    pub fn call(
        &self,
        callee: Callee,
        signature: clif::Signature,
        arguments: &[clif::Value],
    ) -> Vec<clif::Value> {
        let signature = self.builder.borrow_mut().import_signature(signature);
        let call = match callee {
            Callee::Direct(referent) => {
                let name = self.external_name(&referent);
                let data =
                    ExtFuncData { name, signature, colocated: self.is_near(&referent), patchable: false };
                let function = self.builder.borrow_mut().import_function(data);
                self.add_instruction(|ins| ins.call(function, arguments))
            }
            Callee::Indirect(pointer) => {
                self.add_instruction(|ins| ins.call_indirect(signature, pointer.register, arguments))
            }
        };
        self.builder.borrow().inst_results(call).to_vec()
    }

    /// Calls a variadic function on x86-64, through the thunk. Only the pinned register is free to tell it where to go.
    pub fn call_variadic(
        &self,
        callee: Number,
        signature: clif::Signature,
        arguments: &[clif::Value],
    ) -> Vec<clif::Value> {
        // Our own caller may keep something in it.
        let saved = self.add_instruction(|ins| ins.get_pinned_reg(Lane::WORD.register()));
        self.add_instruction(|ins| ins.set_pinned_reg(callee.register));
        let results = self.call(Callee::Direct(Referent::VariadicThunk), signature, arguments);
        self.add_instruction(|ins| ins.set_pinned_reg(saved));
        results
    }

    /// Calls a C function whose arguments and result each fill a register.
    pub fn call_library(&self, name: &str, arguments: &[Number], result: Option<Lane>) -> Vec<clif::Value> {
        let mut signature = clif::Signature::new(self.builder.borrow().func.signature.call_conv);
        signature.params.extend(arguments.iter().map(|argument| AbiParam::new(argument.lane.register())));
        signature.returns.extend(result.map(|lane| AbiParam::new(lane.register())));
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.register).collect();
        self.call(Callee::Direct(name.into()), signature, &arguments)
    }

    /// The result of such a function.
    pub fn call_for(&self, name: &str, arguments: &[Number], lane: Lane) -> Number {
        Number { register: self.call_library(name, arguments, Some(lane))[0], lane }
    }
}
