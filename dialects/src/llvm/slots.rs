//! What `--mem2reg` may do without: allocations that are only loaded, stored and talked about.
//!
//! An access may have another type than its slot, as in a union, if both are scalars and it is no wider. It then
//! works on the bits of the value.

use odessa::layout::DataLayout;
use odessa::prelude::*;
use odessa::slots::{Access, Slot, SlotAllocation, SlotUser};
use odessa::{Int, TypeConstraint};

use super::intrinsics::{
    DbgDeclareOp, DbgValueOp, LaunderInvariantGroupOp, LifetimeEndOp, LifetimeStartOp, StripInvariantGroupOp,
};
use super::{
    AddrSpaceCastOp, AllocaOp, AndOp, BitcastOp, ConstantOp, FreezeOp, GepOp, IntToPtrOp, LShrOp,
    LandingpadOp, LlvmFloat, LlvmVector, LoadOp, Loadable, OrOp, PointerType, PtrToIntOp, ShlOp, StoreOp,
    TruncOp, UndefOp, ZExtOp,
};
use crate::dlti::DataLayoutSpecAttr;

#[attach]
impl SlotAllocation for AllocaOp {
    /// The count doesn't matter: an op that reaches a later element keeps the memory.
    fn slot(&self, ir: &Ir) -> Option<Slot> {
        let ty = self.elem_type(ir);
        (Loadable::accepts(ir, ty) && !self.inalloca(ir)).then(|| Slot { pointer: self.res(ir), ty })
    }

    fn initial_value(&self, b: &mut Builder<'_>, slot: Slot) -> Result<Value> {
        b.value(UndefOp::build().res(slot.ty))
    }
}

#[attach]
impl SlotUser for LoadOp {
    fn access(&self, ir: &Ir, slot: Slot) -> Option<Access> {
        let ty = self.res(ir).ty(ir);
        let fits = ty == slot.ty || Part::of(**self, ty, slot, ir).is_some();
        (fits && !self.volatile(ir)).then_some(Access::Load)
    }

    fn loaded(&self, b: &mut Builder<'_>, slot: Slot, held: Value) -> Result<Value> {
        let ty = self.res(b).ty(b);
        let Some(part) = Part::of(**self, ty, slot, b) else { return Ok(held) };
        let mut bits = to_bits(b, held, part.whole)?;
        if part.shift > 0 {
            let shift = part.constant(b, Int::new(part.whole, part.shift.into()))?;
            bits = b.value(LShrOp::build(bits, shift))?;
        }
        if part.width < part.whole {
            bits = b.value(TruncOp::build(bits).res(Type::integer(b, part.width)))?;
        }
        from_bits(b, bits, ty)
    }
}

#[attach]
impl SlotUser for StoreOp {
    fn access(&self, ir: &Ir, slot: Slot) -> Option<Access> {
        let value = self.value(ir);
        if self.volatile(ir) || value == slot.pointer {
            return None;
        }
        let is_whole = value.ty(ir) == slot.ty || Part::of(**self, value.ty(ir), slot, ir)?.is_whole();
        Some(if is_whole { Access::Store } else { Access::Update })
    }

    fn stored(&self, b: &mut Builder<'_>, slot: Slot, held: Option<Value>) -> Result<Value> {
        let value = self.value(b);
        let Some(part) = Part::of(**self, value.ty(b), slot, b) else { return Ok(value) };
        let mut bits = to_bits(b, value, part.width)?;
        if let Some(held) = held.filter(|_| !part.is_whole()) {
            bits = b.value(ZExtOp::build(bits).res(Type::integer(b, part.whole)))?;
            if part.shift > 0 {
                let shift = part.constant(b, Int::new(part.whole, part.shift.into()))?;
                bits = b.value(ShlOp::build(bits, shift))?;
            }
            // Poison in the old value must not spread to the new bits.
            let old = to_bits(b, held, part.whole)?;
            let old = b.value(FreezeOp::build(old))?;
            let others = part.constant(
                b,
                Int::all_ones(part.width).resize_unsigned(part.whole).shift_left(part.shift).not(),
            )?;
            let kept = b.value(AndOp::build(old, others))?;
            bits = b.value(OrOp::build(kept, bits))?;
        }
        from_bits(b, bits, slot.ty)
    }
}

/// The bits of a slot that an access of another type touches.
struct Part {
    /// How many the slot has.
    whole: u32,
    width: u32,
    /// How many lie below them.
    shift: u32,
}

impl Part {
    fn of(access: Op, ty: Type, slot: Slot, ir: &Ir) -> Option<Part> {
        // An integer can't carry a pointer from one address space to another.
        if ty == slot.ty || ty.is::<PointerType>(ir) && slot.ty.is::<PointerType>(ir) {
            return None;
        }
        let mut target = DataLayout::at(access, ir);
        let whole = scalar_bits(ir, slot.ty, &mut target)?;
        let width = scalar_bits(ir, ty, &mut target)?;
        let rest = whole.checked_sub(width)?;
        Some(Part { whole, width, shift: if is_big_endian(access, ir) { rest } else { 0 } })
    }

    fn is_whole(&self) -> bool {
        self.width == self.whole
    }

    fn constant(&self, b: &mut Builder<'_>, value: Int) -> Result<Value> {
        let ty = Type::integer(b, self.whole);
        let value = odessa::Scalar::Int(value).to_attribute(b, ty)?;
        b.value(ConstantOp::build(value).res(ty))
    }
}

/// The width of a type that can be cast to an integer, if that fills whole bytes.
fn scalar_bits(cx: &Context, ty: Type, target: &mut DataLayout) -> Option<u32> {
    let bits = if ty.is::<PointerType>(cx) {
        target.of(cx, ty).ok()?.size_in_bits()
    } else if ty.is_signless_integer(cx) || LlvmFloat::accepts(cx, ty) {
        ty.bit_width(cx)?.into()
    } else {
        let is_fixed = LlvmVector::accepts(cx, ty) && !ty.get::<odessa::VectorType>(cx)?.is_scalable();
        let element = ty.element_type(cx).filter(|_| is_fixed)?.bit_width(cx)?;
        ty.element_count(cx)?.checked_mul(element.into())?
    };
    u32::try_from(bits)
        .ok()
        .filter(|&bits| bits > 0 && bits % 8 == 0 && bits <= odessa::IntegerType::MAX_WIDTH)
}

fn is_big_endian(op: Op, ir: &Ir) -> bool {
    let said_by = |op: Op| {
        let spec = op.attr(ir, "dlti.dl_spec").and_then(|spec| spec.get::<DataLayoutSpecAttr>(ir));
        let mut entries = spec.into_iter().flat_map(|spec| &spec.entries).map(|entry| entry.value(ir));
        match entries.find(|entry| entry.key.as_text(ir).is_some_and(|key| key.as_str() == "dlti.endianness"))
        {
            Some(entry) => Some(entry.value.as_text(ir)?.as_str() == "big"),
            None => Some(op.attr(ir, "llvm.data_layout")?.as_text(ir)?.split('-').any(|part| part == "E")),
        }
    };
    op.ancestors(ir).find_map(said_by).unwrap_or(false)
}

fn to_bits(b: &mut Builder<'_>, value: Value, width: u32) -> Result<Value> {
    let integer = Type::integer(b, width);
    match value.ty(b) {
        ty if ty == integer => Ok(value),
        ty if ty.is::<PointerType>(b) => b.value(PtrToIntOp::build(value).res(integer)),
        _ => b.value(BitcastOp::build(value).res(integer)),
    }
}

fn from_bits(b: &mut Builder<'_>, bits: Value, ty: Type) -> Result<Value> {
    if bits.ty(b) == ty {
        Ok(bits)
    } else if ty.is::<PointerType>(b) {
        b.value(IntToPtrOp::build(bits).res(ty))
    } else {
        b.value(BitcastOp::build(bits).res(ty))
    }
}

#[attach]
impl SlotUser for GepOp {
    fn access(&self, ir: &Ir, _: Slot) -> Option<Access> {
        let stays = self.raw_constant_indices(ir).iter().all(|&index| index == 0);
        stays.then_some(Access::Alias)
    }
}

/// Lets ops go with a slot, whatever that holds.
macro_rules! always {
    ($access:expr, for $($op:ty),*) => {$(
        #[attach]
        impl SlotUser for $op {
            fn access(&self, _: &Ir, _: Slot) -> Option<Access> {
                Some($access)
            }
        }
    )*};
}

always!(Access::Alias, for BitcastOp, AddrSpaceCastOp, LaunderInvariantGroupOp, StripInvariantGroupOp);
always!(Access::Marker, for LifetimeStartOp, LifetimeEndOp, DbgValueOp);

#[attach]
impl SlotUser for DbgDeclareOp {
    fn access(&self, _: &Ir, _: Slot) -> Option<Access> {
        Some(Access::Watch)
    }

    fn describe(&self, b: &mut Builder<'_>, _: Slot, held: Value) -> Result {
        let value =
            DbgValueOp::build(held, self.var_info(b).clone()).location_expr(self.location_expr(b).clone());
        // Its location has the scope of the variable.
        let value = b.create(value.at(self.location(b)))?;
        if let Some(pad) = value.next(b).filter(|next| next.is::<LandingpadOp>(b)) {
            value.move_to(b, InsertPoint::After(pad));
        }
        Ok(())
    }
}
