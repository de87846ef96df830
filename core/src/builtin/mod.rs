//! The two ops of the builtin dialect.

use crate::constraints::{Attr, OpResult, Operand, SymbolName};
use crate::interfaces::{Folded, Symbol};
use crate::ir::{Attribute, Block, Builder, Builtin, InsertPoint, Ir, Region, Result, StringAttr};
use crate::traits::{IsolatedFromAbove, NoRegionArguments, NoTerminator, Pure, SingleBlock, SymbolTable};
use crate::{ensure, op};

/// A container of ops and a table of their symbols. A file that is not one module is read as one.
///
/// ```mlir
/// module @library attributes {my.version = 2} {
/// }
/// ```
#[op(
    dialect = Builtin,
    name = "module",
    traits = [SingleBlock, NoTerminator, NoRegionArguments, IsolatedFromAbove, SymbolTable, Symbol],
    format = "($sym_name^)? attr-dict-with-keyword $body",
    default_dialect = Builtin,
    verify = Self::check
)]
pub struct ModuleOp {
    /// Its own name as a symbol.
    sym_name: Option<Attr<SymbolName>>,
    /// From where that name may be used.
    sym_visibility: Option<Attr<StringAttr>>,
    /// What it holds.
    #[field(blocks = 1, graph)]
    body: Region,
}

impl Symbol for ModuleOp {}

impl ModuleOp {
    /// An empty module, in no block.
    #[track_caller]
    pub fn new(ir: &mut Ir) -> ModuleOp {
        let module =
            Builder::new(ir, InsertPoint::Detached).create(ModuleOp::build().body_with([], |_, _| Ok(())));
        module.expect("an empty module is well formed")
    }

    /// The block of its body.
    ///
    /// # Panics
    /// If the module has none, and so is invalid.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a valid module has a block")
    }

    fn check(self, ir: &Ir) -> Result {
        for attr in self.discardable_attrs(ir) {
            ensure!(
                attr.name.text(ir).contains('.'),
                "attribute '{}' needs a dialect prefix in its name",
                attr.name
            );
        }
        Ok(())
    }
}

/// Stands for a conversion between types that a later pass is to make or to cancel.
///
/// ```mlir
/// %0 = "my.source"() : () -> i64
/// %1 = builtin.unrealized_conversion_cast %0 : i64 to index
/// ```
#[op(
    dialect = Builtin,
    name = "unrealized_conversion_cast",
    traits = [Pure],
    format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    verify = Self::check,
    fold = Self::fold_round_trip
)]
pub struct UnrealizedConversionCastOp {
    /// The values to convert.
    inputs: Vec<Operand>,
    /// What they become.
    outputs: Vec<OpResult>,
}

impl UnrealizedConversionCastOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(!self.outputs(ir).is_empty(), "is a cast, so it needs at least one result");
        Ok(())
    }

    /// A cast that changes nothing, or that undoes the cast before it.
    fn fold_round_trip(
        self,
        _: UnrealizedConversionCastOpAdaptor<Option<Attribute>>,
        ir: &Ir,
    ) -> Option<Folded> {
        let inputs = self.inputs(ir);
        let earlier = inputs.first().and_then(|input| input.defined_by::<Self>(ir));
        let originals = earlier.filter(|cast| cast.outputs(ir) == inputs).map(|cast| cast.inputs(ir));
        let mut candidates = std::iter::once(inputs).chain(originals);
        let same =
            candidates.find(|values| values.iter().map(|value| value.ty(ir)).eq(self.result_types(ir)))?;
        Some(same.to_vec().into())
    }
}
