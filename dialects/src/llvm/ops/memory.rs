//! Memory on the stack, and loading and storing.

use odessa::interfaces::{Effect, EffectKind, MemoryEffects, Resource};
use odessa::prelude::*;
use odessa::text::ParamSyntax;
use odessa::{FunctionType, Text, TypeAttr};

use super::atomics::check_atomic_type;
use crate::llvm::stamps::memory_access;
use crate::llvm::syntax::{optional_clause, print_clause};
use crate::llvm::{
    AccessGroups, AliasScopes, AtomicOrdering, DereferenceableAttr, Llvm, Loadable, PointerType,
    TargetExtType, TbaaTags,
};

/// An op that may touch memory, and can say which other such ops it is independent of.
#[interface]
pub struct MemoryAccess {
    /// The groups that it belongs to.
    access_groups: Option<Attr<AccessGroups>>,
    /// The scopes that it belongs to.
    alias_scopes: Option<Attr<AliasScopes>>,
    /// The scopes whose memory it doesn't touch.
    noalias_scopes: Option<Attr<AliasScopes>>,
    /// The types of the source language that it accesses.
    tbaa: Option<Attr<TbaaTags>>,
}

/// Makes room on the stack, until the function returns.
///
/// ```mlir
/// %p = llvm.alloca %count x f64 {alignment = 16 : i64} : (i32) -> !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "alloca", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct AllocaOp {
    /// How many elements there is room for.
    array_size: Operand<SignlessInteger>,
    /// In bytes.
    alignment: Option<Attr<I64Attr>>,
    /// The type of an element.
    elem_type: Attr<TypeAttr>,
    /// Whether it holds the arguments of a call.
    inalloca: Attr<UnitAttr>,
    #[field(allocates = Resource::STACK)]
    res: OpResult<PointerType>,
}

impl AllocaOp {
    fn check(self, ir: &Ir) -> Result {
        let ty = self.elem_type(ir);
        ensure!(
            ty.get::<TargetExtType>(ir).is_none_or(TargetExtType::can_be_in_memory),
            "can't allocate {ty}"
        );
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<AllocaOpBuilder<'static>> {
        let cx = p.context();
        let inalloca = p.eat("inalloca");
        let size = p.operand()?;
        p.expect("x")?;
        let element = p.ty()?;
        // An alignment of 0 is as good as none.
        let mut attrs = p.optional_attr_dict()?;
        attrs.retain(|attr| attr.value.as_i64(cx) != Some(0) || attr.name.text(cx).as_str() != "alignment");
        p.expect(":")?;
        let position = p.position();
        let signature = p.ty()?.get::<FunctionType>(cx).map(|it| (&it.inputs[..], &it.results[..]));
        let Some((&[size_type], &[pointer])) = signature else {
            return Err(p.error_at(position, "expected a type such as '(i32) -> !llvm.ptr'"));
        };
        let alloca = AllocaOp::build(p.resolve(size, size_type)?, element).inalloca(inalloca).res(pointer);
        Ok(attrs.into_iter().fold(alloca, |alloca, attr| alloca.attr(attr.name.text(cx), attr.value)))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(if self.inalloca(ir) { " inalloca " } else { " " });
        p.operand(self.array_size(ir));
        p.write(" x ");
        p.ty(self.elem_type(ir));
        match self.alignment(ir) {
            Some(0) => p.op_attrs(&["elem_type", "inalloca", "alignment"]),
            _ => p.op_attrs(&["elem_type", "inalloca"]),
        }
        p.write(" : ");
        p.functional_type(self.operands(ir), self.results(ir));
    }
}

memory_access! {
    /// Reads from memory.
    ///
    /// ```mlir
    /// %x = llvm.load %p : !llvm.ptr -> f32
    /// %flag = llvm.load volatile %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    /// ```
    #[op(
        dialect = Llvm,
        name = "load",
        traits = [MemoryAccess, MemoryEffects],
        format = "(`volatile` $volatile^)? $addr `` custom<Atomic>($ordering, $syncscope) (`invariant` $invariant^)?
                  (`invariant_group` $invariant_group^)? (`dereferenceable` `` $dereferenceable^)? attr-dict
                  `:` qualified(type($addr)) `->` type($res)",
        verify = Self::check
    )]
    pub struct LoadOp {
        #[field(reads)]
        addr: Operand<PointerType>,
        /// In bytes.
        alignment: Option<Attr<I64Attr>>,
        /// Whether it must happen just as written.
        #[field(name = "volatile_")]
        volatile: Attr<UnitAttr>,
        /// Whether it is not worth a place in the cache.
        nontemporal: Attr<UnitAttr>,
        /// Whether all such accesses through this pointer see the same value.
        #[field(name = "invariantGroup")]
        invariant_group: Attr<UnitAttr>,
        #[field(default = AtomicOrdering::NotAtomic)]
        ordering: Attr<AtomicOrdering>,
        /// The threads that it is ordered with, if not all.
        syncscope: Option<Attr<StringAttr>>,
        /// Whether the memory has the same value wherever it can be read.
        invariant: Attr<UnitAttr>,
        /// How much can be read through the result.
        dereferenceable: Option<Attr<DereferenceableAttr>>,
        res: OpResult<Loadable>,
    }
}

impl LoadOp {
    fn check(self, ir: &Ir) -> Result {
        check_dereferenceable(self.dereferenceable(ir), self.res(ir), ir)?;
        let ordering = self.ordering(ir);
        ensure!(
            !matches!(ordering, AtomicOrdering::Release | AtomicOrdering::AcqRel),
            "can't be '{ordering}'"
        );
        check_access(ordering, self.syncscope_attr(ir), self.alignment_attr(ir), self.res(ir), ir)
    }
}

impl MemoryEffects for LoadOp {
    fn memory_effects(&self, ir: &Ir) -> Vec<Effect> {
        ordering_effects(self.volatile(ir), self.ordering(ir))
    }
}

memory_access! {
    /// Writes to memory.
    ///
    /// ```mlir
    /// llvm.store %x, %p {alignment = 4 : i64} : f32, !llvm.ptr
    /// ```
    #[op(
        dialect = Llvm,
        name = "store",
        traits = [MemoryAccess, MemoryEffects],
        format = "(`volatile` $volatile^)? $value `,` $addr `` custom<Atomic>($ordering, $syncscope)
                  (`invariant_group` $invariant_group^)? attr-dict `:` type($value) `,` qualified(type($addr))",
        verify = Self::check
    )]
    pub struct StoreOp {
        value: Operand<Loadable>,
        #[field(writes)]
        addr: Operand<PointerType>,
        /// In bytes.
        alignment: Option<Attr<I64Attr>>,
        /// Whether it must happen just as written.
        #[field(name = "volatile_")]
        volatile: Attr<UnitAttr>,
        /// Whether it is not worth a place in the cache.
        nontemporal: Attr<UnitAttr>,
        /// Whether all such accesses through this pointer see the same value.
        #[field(name = "invariantGroup")]
        invariant_group: Attr<UnitAttr>,
        #[field(default = AtomicOrdering::NotAtomic)]
        ordering: Attr<AtomicOrdering>,
        /// The threads that it is ordered with, if not all.
        syncscope: Option<Attr<StringAttr>>,
    }
}

impl StoreOp {
    fn check(self, ir: &Ir) -> Result {
        let ordering = self.ordering(ir);
        ensure!(
            !matches!(ordering, AtomicOrdering::Acquire | AtomicOrdering::AcqRel),
            "can't be '{ordering}'"
        );
        check_access(ordering, self.syncscope_attr(ir), self.alignment_attr(ir), self.value(ir), ir)
    }
}

impl MemoryEffects for StoreOp {
    fn memory_effects(&self, ir: &Ir) -> Vec<Effect> {
        ordering_effects(self.volatile(ir), self.ordering(ir))
    }
}

/// An access that devices or other threads may notice keeps its place among all others.
fn ordering_effects(is_volatile: bool, ordering: AtomicOrdering) -> Vec<Effect> {
    if !is_volatile && matches!(ordering, AtomicOrdering::NotAtomic | AtomicOrdering::Unordered) {
        return Vec::new();
    }
    vec![Effect::new(EffectKind::Read, Resource::MEMORY), Effect::new(EffectKind::Write, Resource::MEMORY)]
}

fn check_access(
    ordering: AtomicOrdering,
    syncscope: Option<Attribute>,
    alignment: Option<Attribute>,
    value: Value,
    ir: &Ir,
) -> Result {
    if ordering == AtomicOrdering::NotAtomic {
        ensure!(syncscope.is_none(), "has a 'syncscope', but is not atomic");
        return Ok(());
    }
    ensure!(alignment.is_some(), "is atomic, so it needs an alignment");
    check_atomic_type(ir, value.ty(ir))
}

pub(super) fn check_dereferenceable(promise: Option<&DereferenceableAttr>, res: Value, ir: &Ir) -> Result {
    ensure!(
        promise.is_none() || res.ty(ir).is::<PointerType>(ir),
        "is 'dereferenceable', but gives no pointer"
    );
    Ok(())
}

/// ` atomic syncscope("name") acquire`, or nothing.
struct Atomic;

impl Atomic {
    fn parse(p: &mut OpParser<'_>) -> Result<(AtomicOrdering, Option<Text>)> {
        if !p.eat("atomic") {
            return Ok((AtomicOrdering::NotAtomic, None));
        }
        let syncscope = optional_clause(p, "syncscope", |p| p.string())?;
        Ok((AtomicOrdering::parse(p)?, syncscope))
    }

    fn print(p: &mut OpPrinter<'_>, ordering: AtomicOrdering, syncscope: Option<&str>) {
        if ordering != AtomicOrdering::NotAtomic {
            p.write(" atomic");
            print_clause(p, "syncscope", syncscope.map(|name| Attribute::string(p.context(), name)));
            p.display(format_args!(" {ordering}"));
        }
    }
}
