//! IR in the form that MLIR reads for a dialect that it knows through IRDL.

use super::constraints::is_declared;
use super::export::omission;
use super::has_plain_syntax;
use crate::ir::{
    Arity, Attribute, Build, Builder, Context, DataDef, DialectDef, FieldRef, InsertPoint, Ir, Name, Nested,
    OPERAND_SEGMENTS, Op, OpDef, OpName, OpState, OpaqueAttr, OpaqueType, RESULT_SEGMENTS, Region, Result,
    Text, Type, ValueField,
};

/// Rewrites the ops, types and attributes of `dialects` within `root` so that MLIR, given their IRDL and
/// `--allow-unregistered-dialect`, accepts all that is valid. They become unregistered, and so print in generic form.
///
/// - Inherent attributes and segment sizes move from `<{…}>` to `{…}`.
/// - An op that IRDL does not declare, or that has several types in one list, moves to the dialect
///   `unchecked_<name>`; so does a type or an attribute that IRDL does not declare.
/// - A type or an attribute with a syntax of its own gets that as one string.
///
/// # Errors
/// If an op of another dialect needs an attribute that was respelled. Prepare that dialect too.
pub fn prepare_for_irdl(root: Op, ir: &mut Ir, dialects: &[&DialectDef]) -> Result {
    for op in root.walk_post_order(ir).collect::<Vec<_>>() {
        let op = match op.def(ir).filter(|def| op != root && is_among((def.dialect)(), dialects)) {
            Some(def) => unregister(op, def, ir)?,
            None => op,
        };
        respell_within(op, ir, dialects)?;
    }
    Ok(())
}

fn is_among(dialect: &DialectDef, dialects: &[&DialectDef]) -> bool {
    dialects.iter().any(|&other| std::ptr::eq(other, dialect))
}

fn unregister(op: Op, def: &'static OpDef, ir: &mut Ir) -> Result<Op> {
    let lists = |fields: &[ValueField], kind: fn(usize) -> FieldRef| -> Vec<_> {
        (0..fields.len()).map(|index| op.field_values(ir, kind(index))).collect()
    };
    let operands = lists(def.operands, FieldRef::Operand);
    let results = lists(def.results, FieldRef::Result);
    let is_mixed =
        operands.iter().chain(&results).any(|list| list.iter().any(|value| value.ty(ir) != list[0].ty(ir)));
    let prefix = if is_mixed || omission(def).is_some() { "unchecked_" } else { "" };
    let mut state = OpState::of(OpName::Unregistered(Name::new(ir, [prefix, def.full_name()].concat())))
        .operands(op.operands(ir).to_vec())
        .results(op.result_types(ir))
        .successors(op.successors(ir).to_vec())
        .at(op.location(ir));
    for (name, fields, lists) in
        [(OPERAND_SEGMENTS, def.operands, operands), (RESULT_SEGMENTS, def.results, results)]
    {
        if fields.iter().filter(|field| field.arity != Arity::Single).count() > 1 {
            state = state.attr(name, Attribute::i32_array(ir, lists.iter().map(|list| list.len() as i32)));
        }
    }
    for (index, field) in def.operands.iter().enumerate() {
        let Arity::Nested(name) = field.arity else { continue };
        state = state.attr(
            name,
            Attribute::i32_array(ir, op.parts(ir).operand_lists(index).map(|list| list.len() as i32)),
        );
    }
    for (name, value) in all_attrs(op, ir) {
        state = state.attr(name, value);
    }
    for old in op.regions(ir).to_vec() {
        let new = Region::new(ir);
        old.move_blocks_to(ir, new);
        state = state.region(new);
    }
    let new = Builder::new(ir, InsertPoint::Before(op)).create(state)?;
    let results = new.results(ir).to_vec();
    op.replace_with(ir, &results)?;
    Ok(new)
}

/// The inherent attributes of `op`, and then the discardable ones.
fn all_attrs(op: Op, ir: &Ir) -> Vec<(Text, Attribute)> {
    let inherent = op.inherent_attrs(ir).map(|(name, value)| (name.into(), value));
    let discardable = op.discardable_attrs(ir).iter().map(|attr| (attr.name.text(ir).clone(), attr.value));
    inherent.chain(discardable).collect()
}

/// Respells the dialects' types and attributes in the values and the attributes of `op`.
fn respell_within(op: Op, ir: &mut Ir, dialects: &[&DialectDef]) -> Result {
    let cx = ir.context().clone();
    let arguments = op.blocks(ir).flat_map(|block| block.arguments(ir));
    for value in op.results(ir).iter().chain(arguments).copied().collect::<Vec<_>>() {
        let ty = value.ty(ir).replace(&cx, |nested| respell(&cx, nested, dialects))?;
        value.set_type(ir, ty);
    }
    for (name, value) in all_attrs(op, ir) {
        op.set_attr(ir, name, value.replace(&cx, |nested| respell(&cx, nested, dialects))?)?;
    }
    Ok(())
}

/// What MLIR can read in place of `nested`, if it can't read that as it is.
fn respell(cx: &Context, nested: Nested, dialects: &[&DialectDef]) -> Option<Nested> {
    let opaque = |def: &'static DataDef, text: &dyn Fn() -> String| {
        let is_unreadable =
            is_among((def.dialect)(), dialects) && !(is_declared(def) && has_plain_syntax(def));
        let prefix = if is_declared(def) { "" } else { "unchecked_" };
        let body = || format!("{}<{}>", def.name, Attribute::string(cx, text()).display(cx));
        is_unreadable.then(|| (Text::from([prefix, (def.dialect)().name].concat()), Text::from(body())))
    };
    Some(match nested {
        Nested::Type(ty) => {
            let (dialect, body) = opaque(ty.def(cx), &|| ty.display(cx).to_string())?;
            Type::intern(cx, OpaqueType { dialect, body }).into()
        }
        Nested::Attribute(attr) => {
            let (dialect, body) = opaque(attr.def(cx), &|| attr.display(cx).to_string())?;
            Attribute::intern(cx, OpaqueAttr { dialect, body, ty: Type::NONE }).into()
        }
    })
}
