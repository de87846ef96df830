//! Where the code goes, and Cranelift's settings for that.

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use odessa::prelude::*;

use super::failed;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// This process. The number tells this program's thread-local variables from those of others.
    Memory { program: u64 },
    /// An object file, for any processor of this machine's architecture.
    Object,
}

/// What sets one function apart from most.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    /// A register is kept free, to tell the variadic thunk where to go.
    pub variadic_thunk: bool,
    /// It calls something like `setjmp`, so no value may be kept in a place that is used again later.
    pub second_return: bool,
}

impl Target {
    pub fn isa(self, needs: Needs) -> Result<OwnedTargetIsa> {
        ensure!(
            cfg!(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))),
            "can't be compiled here: machine code is made for Unix on x86-64 and AArch64"
        );
        let is_object = self == Target::Object;
        let switch = |is_on: bool| if is_on { "true" } else { "false" };
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", if needs.second_return { "none" } else { "speed" }),
            ("enable_pinned_reg", switch(needs.variadic_thunk)),
            ("is_pic", switch(is_object)),
            ("tls_model", if cfg!(target_vendor = "apple") { "macho" } else { "elf_gd" }),
            ("enable_llvm_abi_extensions", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            // Each function is verified once before it is compiled, and not again after each of Cranelift's passes.
            ("enable_verifier", "false"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).map_err(failed)?;
        }
        let isa = cranelift_native::builder_with_options(!is_object).map_err(failed)?;
        isa.finish(settings::Flags::new(flags)).map_err(failed)
    }
}
