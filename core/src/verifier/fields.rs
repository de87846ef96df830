//! What an op's fields declare: constraints, type relations and block counts.

use crate::ir::{
    Arity, Computed, Count, FieldRef, Ir, Op, OpDef, Relation, RelationKind, Result, Type, Value, ValueField,
};
use crate::{bail, ensure};

pub(super) fn verify(op: Op, ir: &Ir) -> Result {
    let Some(def) = op.def(ir) else { return Ok(()) };
    verify_types(ir, "operand", def.operands, op.operands(ir), |index| op.__operands(ir, index))?;
    verify_types(ir, "result", def.results, op.results(ir), |index| op.__results(ir, index))?;
    for relation in def.relations {
        verify_relation(op, ir, def, relation)?;
    }
    for (index, field) in def.regions.iter().enumerate().filter(|(_, field)| field.blocks != Count::ANY) {
        for region in op.region_field(ir, index) {
            let blocks = region.blocks(ir).count();
            ensure!(
                field.blocks.contains(blocks),
                "region '{}' must have {} block{}, but has {blocks}",
                field.name,
                field.blocks,
                field.blocks.plural(),
            );
        }
    }
    Ok(())
}

#[inline]
fn verify_types<'a>(
    ir: &Ir,
    kind: &str,
    fields: &[ValueField],
    all: &[Value],
    values_of: impl Fn(usize) -> &'a [Value],
) -> Result {
    // Most ops have one value for each field, and working out their ranges is a large part of verifying.
    let passes = |(field, value): (&ValueField, &Value)| {
        field.arity == Arity::Single && (field.constraint.accepts)(ir, value.ty(ir))
    };
    if fields.len() == all.len() && fields.iter().zip(all).all(passes) {
        return Ok(());
    }
    fields.iter().enumerate().try_for_each(|(index, field)| field.check_types(ir, kind, values_of(index)))
}

fn types_of(op: Op, ir: &Ir, field: FieldRef) -> impl Iterator<Item = Type> + Clone {
    let attribute = matches!(field, FieldRef::Attr(_)).then(|| op.field_type(ir, field)).flatten();
    op.field_values(ir, field).iter().map(|value| value.ty(ir)).chain(attribute)
}

fn verify_relation(op: Op, ir: &Ir, def: &OpDef, relation: &Relation) -> Result {
    let own = types_of(op, ir, relation.field);
    let mut others = types_of(op, ir, relation.source);
    let Some(source) = others.next() else { return Ok(()) };
    let field = def.field_name(relation.field);
    let other = def.field_name(relation.source);
    let (what, same): (_, fn(&Ir, Type, Type) -> bool) = match relation.kind {
        RelationKind::SameType => ("type", |_, a, b| a == b),
        RelationKind::SameShape => {
            ("shape", |ir, a, b| a.is_shaped(ir) == b.is_shaped(ir) && a.shape(ir) == b.shape(ir))
        }
        RelationKind::SameElementType => {
            ("element type", |ir, a, b| a.element_type_or_self(ir) == b.element_type_or_self(ir))
        }
        RelationKind::SameRank => ("rank", |ir, a, b| a.rank(ir) == b.rank(ir)),
        RelationKind::SameElementCount => {
            ("element count", |ir, a, b| a.element_count(ir) == b.element_count(ir))
        }
        RelationKind::Computed(function, compute) => {
            let call = format_args!("{function}({other})");
            let verdict = verify_computed(field, own, compute(ir, source), call, source);
            return verdict.or_else(|error| if source.hides_shape(ir) { Ok(()) } else { Err(error) });
        }
    };
    let is_of_shapes = !matches!(relation.kind, RelationKind::SameType);
    let is_excused = |ty: Type| is_of_shapes && (ty.hides_shape(ir) || source.hides_shape(ir));
    let Some(found) = own.chain(others).find(|&ty| !same(ir, ty, source) && !is_excused(ty)) else {
        return Ok(());
    };
    bail!("'{field}' and '{other}' must have the same {what}, but got {found} and {source}")
}

/// Holds the types of `field` against what `call` has `computed` from the type `source`.
fn verify_computed(
    field: &str,
    mut own: impl Iterator<Item = Type> + Clone,
    computed: Computed,
    call: std::fmt::Arguments<'_>,
    source: Type,
) -> Result {
    match computed {
        Computed::Each(expected) => match own.find(|&ty| ty != expected) {
            Some(found) => bail!("'{field}' must have type {expected}, which is {call}, but got {found}"),
            None => Ok(()),
        },
        Computed::List(expected) if own.clone().eq(expected.iter().copied()) => Ok(()),
        Computed::List(expected) => {
            let found: Vec<Type> = own.collect();
            bail!("'{field}' must have the types {expected}, which are {call}, but got {found}")
        }
        Computed::Nothing => bail!("'{field}' takes its type from {call}, which does not apply to {source}"),
    }
}

/// Where a trait gives operands and results one type, results are inferred from the first single operand.
pub(super) fn verify_implied_types(op: Op, ir: &Ir) -> Result {
    let Some(def) = op.def(ir) else { return Ok(()) };
    let Some(field) = def.operands.iter().position(|field| field.arity == Arity::Single) else {
        return Ok(());
    };
    let inferred = op.__operand(ir, field).ty(ir);
    if op.result_types(ir).all(|ty| ty == inferred) {
        return Ok(());
    }
    compare_with_written(op, ir, def, &vec![inferred; op.results(ir).len()])
}

/// Runs after the nested ops, since inference may read the regions.
pub(super) fn verify_inferred_types(op: Op, ir: &Ir) -> Result {
    let Some((def, infer)) = op.def(ir).and_then(|def| Some((def, def.infer?))) else { return Ok(()) };
    compare_with_written(op, ir, def, &infer(op.parts(ir), ir)?)
}

fn compare_with_written(op: Op, ir: &Ir, def: &OpDef, inferred: &[Type]) -> Result {
    let written: Vec<Type> = op.result_types(ir).collect();
    let agree = def.compatible.map_or(inferred == written, |compatible| compatible(ir, inferred, &written));
    ensure!(agree, "has the result types {written}, but its other fields give {inferred}");
    Ok(())
}
