//! Ops that begin or end the life of a buffer.

use odessa::MemRefType;
use odessa::constraints::{AnyRankMemRefOf, Rank};
use odessa::interfaces::{RegionBranch, RegionPoint, RegionTerminator, Resource};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{
    AutomaticAllocationScope, HasParent, NoRegionArguments, RecursiveMemoryEffects,
    SingleBlockImplicitTerminator,
};

use super::{Alignment, MemRef, check_identity_layouts, check_same_space};
use crate::shared::shapes::check_dynamic_sizes;

/// Declares ops that make a buffer.
macro_rules! allocations {
    ($($(#[$doc:meta])* $op:ident { name: $name:literal, allocates: $resource:expr })*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%m = memref.", $name, "(%rows) {alignment = 64} : memref<?x8xf32>\n```")]
        #[op(
            dialect = MemRef,
            name = $name,
            format = "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)",
            verify = Self::check
        )]
        pub struct $op {
            /// The size of each dynamic dimension.
            #[field(name = "dynamicSizes")]
            dynamic_sizes: Vec<Operand<Index>>,
            /// The value of each symbol of the layout.
            #[field(name = "symbolOperands")]
            symbols: Vec<Operand<Index>>,
            /// What the address must be a multiple of.
            alignment: Option<Attr<Alignment>>,
            #[field(allocates = $resource, hint = $name)]
            memref: OpResult<MemRefType>,
        }
    )*};
}

allocations! {
    /// A new buffer on the heap, which lives until it is deallocated.
    AllocOp { name: "alloc", allocates: Resource::MEMORY }
    /// A new buffer on the stack, which lives until control leaves the nearest automatic allocation scope.
    AllocaOp { name: "alloca", allocates: Resource::STACK }
}

impl AllocOp {
    fn check(self, ir: &Ir) -> Result {
        check_allocation(self.memref(ir), self.dynamic_sizes(ir), self.symbols(ir), ir)
    }
}

impl AllocaOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(
            self.ancestors(ir).any(|outer| outer.has::<AutomaticAllocationScope>(ir)),
            "must lie within an automatic allocation scope, such as a function"
        );
        check_allocation(self.memref(ir), self.dynamic_sizes(ir), self.symbols(ir), ir)
    }
}

fn check_allocation(memref: Value, sizes: &[Value], symbols: &[Value], ir: &Ir) -> Result {
    check_dynamic_sizes(memref, sizes, ir)?;
    let with_layout = memref.ty(ir).get::<MemRefType>(ir).filter(|ty| ty.layout.is_some());
    let needed = with_layout.map_or(0, |ty| ty.affine_map(ir).symbols as usize);
    ensure!(
        symbols.len() == needed,
        "needs {needed} symbols for the layout of {}, but has {}",
        memref.ty(ir),
        symbols.len()
    );
    Ok(())
}

/// A buffer of another length that starts with the old one's elements. The old one is gone.
///
/// ```mlir
/// %longer = memref.realloc %m(%length) : memref<4xf32> to memref<?xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "realloc",
    format = "$source (`(` $dynamic_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    verify = Self::check
)]
pub struct ReallocOp {
    #[field(frees)]
    source: Operand<AllOf<(MemRefType, Rank<1>)>>,
    /// The new length, if it is dynamic.
    #[field(name = "dynamicResultSize")]
    dynamic_size: Option<Operand<Index>>,
    /// What the address must be a multiple of.
    alignment: Option<Attr<Alignment>>,
    #[field(allocates, same_element_type = source)]
    result: OpResult<AllOf<(MemRefType, Rank<1>)>>,
}

impl ReallocOp {
    fn check(self, ir: &Ir) -> Result {
        check_identity_layouts([self.source(ir), self.result(ir)], ir)?;
        check_same_space(self.source(ir), self.result(ir), ir)?;
        check_dynamic_sizes(self.result(ir), self.dynamic_size(ir).as_slice(), ir)
    }
}

/// Frees a buffer on the heap.
///
/// ```mlir
/// memref.dealloc %m : memref<4xf32>
/// ```
#[op(dialect = MemRef, name = "dealloc", format = "$memref attr-dict `:` type($memref)")]
pub struct DeallocOp {
    #[field(frees)]
    memref: Operand<AnyRankMemRefOf>,
}

/// Runs its region once, and frees what that allocated on the stack.
///
/// ```mlir
/// memref.alloca_scope {
///   %scratch = memref.alloca() : memref<64xi8>
/// }
/// ```
#[op(
    dialect = MemRef,
    name = "alloca_scope",
    traits = [
        SingleBlockImplicitTerminator<AllocaScopeReturnOp>, NoRegionArguments, AutomaticAllocationScope,
        RecursiveMemoryEffects, RegionBranch
    ],
    parse = Self::parse,
    print = Self::print
)]
pub struct AllocaScopeOp {
    /// What the region returns.
    results: Vec<OpResult>,
    #[field(name = "bodyRegion", blocks = 1)]
    body: Region,
}

impl AllocaScopeOp {
    fn parse(p: &mut OpParser<'_>) -> Result<AllocaScopeOpBuilder<'static>> {
        let op = AllocaScopeOp::build().results(p.optional_arrow_types()?).body(p.terminated_region(&[])?);
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        if !self.results(ir).is_empty() {
            p.write(" -> (");
            p.types_of(self.results(ir));
            p.write(")");
        }
        p.write(" ");
        p.region(self.body(ir), RegionStyle::UNLABELLED.without_implicit_terminator());
        p.op_attrs(&[]);
    }
}

impl RegionBranch for AllocaScopeOp {
    fn targets(&self, ir: &Ir, from: RegionPoint, _: &[Option<Attribute>]) -> Vec<RegionPoint> {
        vec![if from == RegionPoint::Parent { self.body(ir).into() } else { RegionPoint::Parent }]
    }
}

/// Ends the region of `memref.alloca_scope`, with its results.
///
/// ```mlir
/// %r = memref.alloca_scope -> (f32) {
///   memref.alloca_scope.return %x : f32
/// }
/// ```
#[op(
    dialect = MemRef,
    name = "alloca_scope.return",
    traits = [HasParent<AllocaScopeOp>, Pure, Terminator, RegionTerminator],
    format = "attr-dict ($results^ `:` type($results))?"
)]
pub struct AllocaScopeReturnOp {
    results: Vec<Operand>,
}

impl RegionTerminator for AllocaScopeReturnOp {}
