//! The addresses of globals, functions and blocks, which are constants.

use odessa::Analyses;
use odessa::constraints::FlatSymbolRef;
use odessa::interfaces::Constants;
use odessa::prelude::*;
use odessa::traits::ConstantLike;

use super::symbols::find;
use crate::llvm::{
    AliasOp, BlockAddressAttr, BlockTagAttr, DsoLocalEquivalentAttr, FuncOp, GlobalOp, IFuncOp, Linkage,
    Llvm, PointerType,
};

/// The address of a global, a function, an alias or an indirect function.
///
/// ```mlir
/// llvm.mlir.global @counter(0 : i32) : i32
/// %p = llvm.mlir.addressof @counter : !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "mlir.addressof",
    traits = [Pure, ConstantLike],
    format = "$global_name attr-dict `:` qualified(type($res))",
    verify_uses = Self::check_symbol
)]
pub struct AddressOfOp {
    global_name: Attr<FlatSymbolRef>,
    res: OpResult<PointerType>,
}

impl AddressOfOp {
    fn check_symbol(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let name = self.global_name(ir);
        let Some(symbol) = find(*self, name, ir, analyses)? else { return Ok(()) };
        let ty = self.res(ir).ty(ir);
        let expected = if let Some(global) = symbol.cast::<GlobalOp>(ir) {
            PointerType::of(ir, global.addr_space(ir) as u32)
        } else if let Some(alias) = symbol.cast::<AliasOp>(ir) {
            alias.target(ir).map_or(ty, |target| target.ty(ir))
        } else {
            ensure!(
                symbol.is::<FuncOp>(ir) || symbol.is::<IFuncOp>(ir),
                "refers to '@{name}', which has no address in LLVM"
            );
            ty
        };
        ensure!(ty == expected, "gives {ty}, but the address of '@{name}' is a {expected}");
        Ok(())
    }
}

/// The address of a function that does what the named one does, and is in the same shared library.
///
/// ```mlir
/// llvm.func @far()
/// %p = llvm.dso_local_equivalent @far : !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "dso_local_equivalent",
    traits = [Pure, ConstantLike],
    format = "$function_name attr-dict `:` qualified(type($res))",
    verify_uses = Self::check_symbol,
    fold = Self::folded
)]
pub struct DsoLocalEquivalentOp {
    function_name: Attr<FlatSymbolRef>,
    res: OpResult<PointerType>,
}

impl DsoLocalEquivalentOp {
    fn check_symbol(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let name = self.function_name(ir);
        let Some(symbol) = find(*self, name, ir, analyses)? else { return Ok(()) };
        if let Some(function) = symbol.cast::<FuncOp>(ir) {
            ensure!(function.linkage(ir) != Linkage::ExternWeak, "refers to '@{name}', which may not exist");
            return Ok(());
        }
        ensure!(symbol.is::<AliasOp>(ir), "refers to '@{name}', which is no function and no alias");
        for address in symbol.walk(ir).filter_map(|op| op.cast::<AddressOfOp>(ir)) {
            let target = analyses.symbol(*address, address.global_name(ir), ir);
            ensure!(
                !target.is_some_and(|op| op.is::<GlobalOp>(ir)),
                "refers to '@{name}', which is an alias of data"
            );
        }
        Ok(())
    }

    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        Attribute::new(ir, DsoLocalEquivalentAttr { sym: Attr::cast(ir, self.function_name_attr(ir)).ok()? })
            .ok()
    }
}

/// The address of the block that has a tag, for an `llvm.indirectbr`.
///
/// ```mlir
/// llvm.func @spin() {
///   %p = llvm.blockaddress <function = @spin, tag = <id = 0>> : !llvm.ptr
///   llvm.br ^again
/// ^again:
///   llvm.blocktag <id = 0>
///   llvm.indirectbr %p : !llvm.ptr, [^again]
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "blockaddress",
    traits = [Pure, ConstantLike],
    format = "$block_addr attr-dict `:` qualified(type($res))",
    verify_uses = Self::check_tag
)]
pub struct BlockAddressOp {
    block_addr: Attr<BlockAddressAttr>,
    res: OpResult<PointerType>,
}

impl BlockAddressOp {
    fn check_tag(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let address = self.block_addr(ir);
        let name = address.function.value(ir);
        let Some(function) = find(*self, name, ir, analyses)? else { return Ok(()) };
        ensure!(function.is::<FuncOp>(ir), "refers to '@{name}', which is not an 'llvm.func'");
        let mut tags = function.walk(ir).filter_map(|op| op.cast::<BlockTagOp>(ir));
        ensure!(
            tags.any(|op| op.tag_attr(ir) == *address.tag),
            "refers to the tag {}, which no block of '@{name}' has",
            address.tag.value(ir).id
        );
        Ok(())
    }
}

/// Marks its block, so that its address can be taken.
///
/// ```mlir
/// llvm.blocktag <id = 3>
/// ```
#[op(dialect = Llvm, name = "blocktag", format = "$tag attr-dict")]
pub struct BlockTagOp {
    tag: Attr<BlockTagAttr>,
}
