//! Which calls `--inline` may replace by their callees, and what must change in the copy.

use std::collections::HashMap;

use odessa::inlining::{CallSite, Inliner};
use odessa::interfaces::Function;
use odessa::layout::DataLayout;
use odessa::prelude::*;
use odessa::traits::ReturnLike;
use odessa::{Mapping, Text};

use super::intrinsics::{MemcpyOp, NoAliasScopeDeclOp, StackRestoreOp, StackSaveOp, VaStartOp};
use super::syntax::attrs_at;
use super::{
    AliasScopeAttr, AliasScopeDomainAttr, AllocaOp, BlockTagOp, BrOp, CallIntrinsicOp, CallOp, ConstantOp,
    FuncOp, Llvm, MemoryAccess, PointerType, TailCallKind,
};

/// LLVM's function attributes that a body needs a frame of its own for, or that forbid copying it.
const NEVER_INLINED: [&str; 7] =
    ["naked", "noduplicate", "noinline", "optnone", "presplitcoroutine", "returns_twice", "strictfp"];

/// Intrinsics that speak of the function that holds them.
const TIED_TO_FUNCTION: [&str; 2] = ["llvm.localescape", "llvm.icall.branch.funnel"];

/// How many bytes of stack one call may add to a caller that calls itself.
const MAX_RECURSIVE_GROWTH: u64 = 1024;

impl Inliner for Llvm {
    fn may_inline(&self, site: &CallSite, ir: &Ir) -> bool {
        let (Some(call), Some(callee)) = (site.call.cast::<CallOp>(ir), site.callee.cast::<FuncOp>(ir))
        else {
            return false;
        };
        let is_plain_call = !call.no_inline(ir)
            && call.tail_call_kind(ir) != TailCallKind::MustTail
            && call.op_bundle_operands(ir).len() == 0;
        is_plain_call
            && can_be_copied(callee, ir)
            && site.caller.cast::<FuncOp>(ir).is_none_or(|caller| can_hold(caller, callee, ir))
            && stack_bytes(callee, ir)
                .is_some_and(|bytes| !site.is_caller_recursive || bytes <= MAX_RECURSIVE_GROWTH)
            && !calls_what_returns_twice(callee, ir)
    }

    fn may_move(&self, op: Op, _: &CallSite, ir: &Ir) -> bool {
        // Nothing is known of an op that we don't declare.
        let is_tied = op.def(ir).is_none()
            || op.is::<VaStartOp>(ir)
            || op.is::<BlockTagOp>(ir)
            || op.cast::<CallOp>(ir).is_some_and(|call| call.tail_call_kind(ir) == TailCallKind::MustTail)
            || op.cast::<CallIntrinsicOp>(ir).is_some_and(|call| TIED_TO_FUNCTION.contains(&call.intrin(ir)));
        !is_tied
    }

    fn jump(&self, _: &Context, block: Block, values: &[Value]) -> Option<OpState<'static>> {
        Some(BrOp::build(block, values.to_vec()).into())
    }

    fn adjust(&self, body: Region, site: &CallSite, ir: &mut Ir) -> Result {
        forget_tail_calls(body, ir)?;
        renew_alias_scopes(body, ir)?;
        copy_byval_arguments(body, site, ir)?;
        if let Some(frame) = site.frame {
            move_static_allocas(body, frame, ir);
        }
        free_stack_on_return(body, site.call.location(ir), ir)
    }
}

fn can_be_copied(callee: FuncOp, ir: &Ir) -> bool {
    use super::Linkage::{ExternWeak, Linkonce, Weak};
    let mut arguments = 0..callee.inputs(ir).len();
    let is_in_callers_frame = |index| {
        ["llvm.inalloca", "llvm.preallocated"]
            .iter()
            .any(|name| argument_attr(callee, index, name, ir).is_some())
    };
    // The linker may put another body in the place of a weak one.
    !matches!(callee.linkage(ir), Weak | Linkonce | ExternWeak)
        && !callee.no_inline(ir)
        && !callee.signature(ir).var_arg
        && callee.personality(ir).is_none()
        && !NEVER_INLINED.iter().any(|name| has_passthrough(callee, name, ir))
        && !arguments.any(is_in_callers_frame)
}

/// Whether the code of `callee` can be compiled as a part of `caller`.
fn can_hold(caller: FuncOp, callee: FuncOp, ir: &Ir) -> bool {
    let features = |function: FuncOp| function.target_features(ir).map_or(&[][..], |list| &list.features);
    let has_features = caller.target_features_attr(ir) == callee.target_features_attr(ir)
        || features(callee).iter().all(|feature| features(caller).contains(feature));
    let collector = callee.garbage_collector(ir);
    has_features
        && (collector.is_none() || collector == caller.garbage_collector(ir))
        && (!caller.optimize_none(ir) || callee.always_inline(ir))
}

fn has_passthrough(function: FuncOp, name: &str, ir: &Ir) -> bool {
    let mut entries = function.passthrough(ir).unwrap_or_default().iter();
    entries.any(|entry| entry.as_text(ir).is_some_and(|text| text.as_str() == name))
}

/// After a second return, as from `setjmp`, only the function that made the call expects its values to be stale.
fn calls_what_returns_twice(callee: FuncOp, ir: &Ir) -> bool {
    let mut called = callee.walk(ir).filter_map(|op| op.cast::<CallOp>(ir)?.callee(ir)).peekable();
    let Some(module) = callee.block(ir).filter(|_| called.peek().is_some()) else { return false };
    let functions = module.ops(ir).filter_map(|op| op.cast::<FuncOp>(ir));
    let names: Vec<&Text> =
        functions.filter(|&it| has_passthrough(it, "returns_twice", ir)).map(|it| it.sym_name(ir)).collect();
    called.any(|name| names.contains(&name))
}

fn argument_attr(function: FuncOp, index: usize, name: &str, ir: &Ir) -> Option<Attribute> {
    let attrs = attrs_at(ir, function.arg_attrs_attr(ir), index);
    attrs.iter().find(|attr| attr.name.text(ir).as_str() == name).map(|attr| attr.value)
}

/// The arguments that point to a copy which the call makes, each with the type of that.
fn byval_arguments(function: FuncOp, ir: &Ir) -> Vec<(usize, Type)> {
    let copied = |index| Some((index, argument_attr(function, index, "llvm.byval", ir)?.as_type(ir)?));
    (0..function.inputs(ir).len()).filter_map(copied).collect()
}

/// The allocations that run once for each call, each with its constant number of elements.
fn static_allocas(body: Region, ir: &Ir) -> Vec<(AllocaOp, i64)> {
    let allocas =
        body.entry(ir).into_iter().flat_map(|entry| entry.ops(ir)).filter_map(|op| op.cast::<AllocaOp>(ir));
    allocas
        .filter(|alloca| !alloca.inalloca(ir))
        .filter_map(|alloca| Some((alloca, alloca.array_size(ir).constant_int(ir)?)))
        .collect()
}

/// What inlining adds to the caller's frame, or `None` if an argument to copy has no size.
fn stack_bytes(callee: FuncOp, ir: &Ir) -> Option<u64> {
    let mut target = DataLayout::at(*callee, ir);
    let mut bytes = 0_u64;
    for (_, ty) in byval_arguments(callee, ir) {
        bytes = bytes.saturating_add(target.of(ir, ty).ok()?.stride());
    }
    for (alloca, count) in static_allocas(callee.body(ir), ir) {
        let stride = target.of(ir, alloca.elem_type(ir)).map_or(u64::MAX, |layout| layout.stride());
        bytes = bytes.saturating_add(stride.saturating_mul(count.cast_unsigned()));
    }
    Some(bytes)
}

/// `tail` promises that a call doesn't touch the frame that it is made from, which is now another.
fn forget_tail_calls(body: Region, ir: &mut Ir) -> Result {
    let calls = body.walk(ir).filter_map(|op| op.cast::<CallOp>(ir));
    for call in calls.filter(|call| call.tail_call_kind(ir) == TailCallKind::Tail).collect::<Vec<_>>() {
        call.set_tail_call_kind(ir, TailCallKind::None)?;
    }
    Ok(())
}

/// Scopes speak of one run of the callee, so two copies of it must not share them.
fn renew_alias_scopes(body: Region, ir: &mut Ir) -> Result {
    let mut renewed = Renewed::default();
    for op in body.walk(ir).collect::<Vec<_>>() {
        if let Some(declaration) = op.cast::<NoAliasScopeDeclOp>(ir) {
            let scope = renewed.scope(ir, declaration.scope_attr(ir))?;
            op.set_attr(ir, "scope", scope)?;
        } else if op.has::<MemoryAccess>(ir) {
            for name in ["alias_scopes", "noalias_scopes"] {
                let Some(scopes) = op.attr(ir, name).and_then(|list| list.as_array(ir)) else { continue };
                let scopes: Result<Vec<_>> = scopes.iter().map(|&scope| renewed.scope(ir, scope)).collect();
                let scopes = Attribute::array(ir, scopes?);
                op.set_attr(ir, name, scopes)?;
            }
        }
    }
    Ok(())
}

/// The new identity of each scope and domain.
#[derive(Default)]
struct Renewed(HashMap<Attribute, Attribute>);

impl Renewed {
    fn id(&mut self, cx: &Context, old: Attribute) -> Attribute {
        *self.0.entry(old).or_insert_with(|| Attribute::distinct(cx, Attribute::UNIT))
    }

    fn scope(&mut self, cx: &Context, old: Attribute) -> Result<Attribute> {
        let scope = Attr::<AliasScopeAttr>::cast(cx, old)?.value(cx);
        let domain =
            AliasScopeDomainAttr { id: self.id(cx, *scope.domain), ..scope.domain.value(cx).clone() };
        let id = Attr::cast(cx, self.id(cx, old))?;
        Attribute::new(cx, AliasScopeAttr { id, domain: Attr::new(cx, domain)?, ..scope.clone() })
    }
}

/// Makes the copies that the call would have made.
fn copy_byval_arguments(body: Region, site: &CallSite, ir: &mut Ir) -> Result {
    let (Some(callee), Some(entry)) = (site.callee.cast::<FuncOp>(ir), body.entry(ir)) else { return Ok(()) };
    for (index, ty) in byval_arguments(callee, ir) {
        let layout = DataLayout::at(*callee, ir).of(ir, ty)?;
        let requested = argument_attr(callee, index, "llvm.align", ir).and_then(|bytes| bytes.as_i64(ir));
        let alignment = requested.unwrap_or(1).max(layout.alignment().cast_signed());
        let original = entry.arguments(ir)[index];
        let mut b = Builder::new(ir, InsertPoint::Start(entry));
        b.set_location(site.call.location(&b));
        let one = ConstantOp::int(&mut b, Type::I64, 1)?;
        let copy = b.value(AllocaOp::build(one, ty).alignment(alignment).res(original.ty(&b)))?;
        original.replace_uses(&mut b, copy);
        let bytes = ConstantOp::int(&mut b, Type::I64, layout.stride().cast_signed())?;
        b.create(MemcpyOp::build(copy, original, bytes, false))?;
    }
    Ok(())
}

/// Anywhere but in the entry block, an allocation would take more of the stack each time that it runs.
fn move_static_allocas(body: Region, frame: Block, ir: &mut Ir) {
    for (alloca, _) in static_allocas(body, ir).into_iter().rev() {
        let Some(size) = alloca.array_size(ir).defining_op(ir) else { continue };
        let size = size.deep_clone(ir, &mut Mapping::default());
        alloca.move_to(ir, InsertPoint::Start(frame));
        size.move_to(ir, InsertPoint::Start(frame));
        let count = size.results(ir)[0];
        alloca.set_operand(ir, 0, count);
    }
}

/// Frees the allocations that are left in `body`, as returning would have.
fn free_stack_on_return(body: Region, location: Location, ir: &mut Ir) -> Result {
    let allocates = body.walk(ir).any(|op| op.is::<AllocaOp>(ir));
    let Some(entry) = body.entry(ir).filter(|_| allocates) else { return Ok(()) };
    let ends = body.blocks(ir).filter_map(|block| block.last_op(ir));
    let returns: Vec<_> = ends.filter(|end| end.has::<ReturnLike>(ir)).collect();
    let mut b = Builder::new(ir, InsertPoint::Start(entry));
    b.set_location(location);
    let top = b.value(StackSaveOp::build().res(PointerType::of(&b, 0)))?;
    for end in returns {
        b.set_insert_point(InsertPoint::Before(end));
        b.create(StackRestoreOp::build(top))?;
    }
    Ok(())
}
