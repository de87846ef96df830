//! What a module tells the linker and the loader.

use odessa::constraints::{ArrayAttr, ArrayOf, FlatSymbolRef, SymbolName};
use odessa::interfaces::Symbol;
use odessa::prelude::*;
use odessa::traits::{NoRegionArguments, NoTerminator, SymbolTable};
use odessa::{Analyses, AttrConstraint, Text};

use super::symbols::{check_is_in_module, find};
use crate::llvm::{Comdat, FuncOp, Llvm, ModuleFlagAttr, ZeroAttr};

macro_rules! function_list {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, functions: $list:ident, format: $format:literal }) => {
        $(#[$doc])*
        #[doc = concat!(
            "\n```mlir\nllvm.func @hook() { llvm.return }\nllvm.", $name, " ", stringify!($list),
            " = [@hook], priorities = [0 : i32], data = [#llvm.zero]\n```"
        )]
        #[op(
            dialect = Llvm,
            name = $name,
            format = concat!($format, " `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"),
            verify = Self::check,
            verify_uses = Self::check_functions
        )]
        pub struct $op {
            /// The functions.
            $list: Attr<ArrayOf<FlatSymbolRef>>,
            /// For each, its place in the order.
            priorities: Attr<ArrayOf<I32Attr>>,
            /// For each, a global without which it is dropped, or `#llvm.zero`.
            data: Attr<ArrayAttr>,
        }

        impl $op {
            fn check(self, ir: &Ir) -> Result {
                check_entries(ir, self.$list(ir).len(), self.priorities(ir).len(), self.data(ir))
            }

            fn check_functions(self, ir: &Ir, analyses: &mut Analyses) -> Result {
                self.$list(ir).into_iter().try_for_each(|name| check_is_defined(*self, name, ir, analyses))
            }
        }
    };
}

function_list! {
    /// The functions that run before `main`.
    GlobalCtorsOp { name: "mlir.global_ctors", functions: ctors, format: "`ctors` `=` $ctors" }
}
function_list! {
    /// The functions that run after `main`.
    GlobalDtorsOp { name: "mlir.global_dtors", functions: dtors, format: "`dtors` `=` $dtors" }
}

fn check_entries(cx: &Context, functions: usize, priorities: usize, data: &[Attribute]) -> Result {
    ensure!(
        priorities == functions && data.len() == functions,
        "needs a priority and data for each of its {functions} functions"
    );
    for &entry in data {
        let is_known = entry.is::<ZeroAttr>(cx) || FlatSymbolRef::accepts(cx, entry);
        ensure!(is_known, "needs a symbol or '#llvm.zero' as data, but has {entry}");
    }
    Ok(())
}

fn check_is_defined(user: Op, name: &Text, ir: &Ir, analyses: &mut Analyses) -> Result {
    let Some(symbol) = find(user, name, ir, analyses)? else { return Ok(()) };
    let has_body = symbol.cast::<FuncOp>(ir).is_some_and(|function| !function.body(ir).is_empty(ir));
    ensure!(has_body, "refers to '@{name}', which is not an 'llvm.func' with a body");
    Ok(())
}

/// Holds the comdats of a module: groups of sections that the linker keeps or drops together.
///
/// ```mlir
/// llvm.comdat @groups {
///   llvm.comdat_selector @inline_f any
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "comdat",
    traits = [NoTerminator, NoRegionArguments, SymbolTable, Symbol],
    format = "$sym_name $body attr-dict",
    verify_regions = Self::check_body
)]
pub struct ComdatOp {
    sym_name: Attr<SymbolName>,
    #[field(blocks = 1)]
    body: Region,
}

impl Symbol for ComdatOp {}

impl ComdatOp {
    fn check_body(self, ir: &Ir) -> Result {
        match self.body(ir).ops(ir).find(|op| !op.is::<ComdatSelectorOp>(ir)) {
            Some(other) => {
                Err(other.error(ir, "can't stand in an 'llvm.comdat', which holds only selectors"))
            }
            None => Ok(()),
        }
    }
}

/// One comdat, and which of several of its name the linker keeps.
///
/// ```mlir
/// llvm.comdat @groups {
///   llvm.comdat_selector @table largest
/// }
/// ```
#[op(dialect = Llvm, name = "comdat_selector", traits = [Symbol], format = "$sym_name $comdat attr-dict")]
pub struct ComdatSelectorOp {
    sym_name: Attr<SymbolName>,
    comdat: Attr<Comdat>,
}

impl Symbol for ComdatSelectorOp {}

/// Options for the linker.
///
/// ```mlir
/// module @program {
///   llvm.linker_options ["-l", "m"]
/// }
/// ```
#[op(dialect = Llvm, name = "linker_options", format = "$options attr-dict", verify = check_is_in_module)]
pub struct LinkerOptionsOp {
    options: Attr<ArrayOf<StringAttr>>,
}

/// Settings that the linker merges between modules.
///
/// ```mlir
/// module @program {
///   llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
/// }
/// ```
#[op(dialect = Llvm, name = "module_flags", format = "$flags attr-dict", verify = check_is_in_module)]
pub struct ModuleFlagsOp {
    flags: Attr<ArrayOf<ModuleFlagAttr>>,
}
