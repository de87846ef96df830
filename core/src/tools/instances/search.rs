//! One random attempt at a valid op.

use fastrand::Rng;

use super::Samples;
use crate::builtin::ModuleOp;
use crate::ir::{
    Arity, AttrField, AttrSyntax, Attribute, Block, Builder, Computed, Context, FieldRef, InsertPoint, Ir,
    Name, Op, OpDef, OpState, Region, Type, Value, ValueField,
};
use crate::traits::{IsolatedFromAbove, NoTerminator};

/// A valid module, in which an unregistered op holds `op`.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub module: ModuleOp,
    pub op: Op,
}

/// How many parts of an op of `def` may be absent. An attribute of no field counts as one.
pub(super) fn optional_parts(def: &OpDef) -> usize {
    let attrs = def.attrs.iter().filter(|field| field.optional).count();
    let values = def.operands.iter().chain(def.results).filter(|field| field.arity != Arity::Single).count();
    let successors = def.successors.iter().filter(|field| field.variadic).count();
    let regions = def.regions.iter().filter(|field| field.variadic || field.blocks.min == 0).count();
    1 + attrs + values + successors + regions
}

pub(super) struct Search<'a> {
    samples: &'a Samples,
    cx: &'a Context,
    rng: Rng,
    /// The types of this attempt so far. Rules mostly tie types together, so these are likely to fit again.
    recent: Vec<Type>,
    /// How long this attempt's lists mostly are, since rules also tie lengths together.
    length: usize,
    /// For each optional part that is still to be made, whether it is there. Those of nested ops are left to chance.
    present: Vec<bool>,
}

impl<'a> Search<'a> {
    pub fn new(samples: &'a Samples, cx: &'a Context) -> Self {
        Search { samples, cx, rng: Rng::with_seed(0), recent: Vec::new(), length: 0, present: Vec::new() }
    }

    /// An instance of `def` with those of its optional parts that are `present`, if this attempt gives one.
    pub fn attempt(&mut self, def: &'static OpDef, present: &[bool], ir: &mut Ir) -> Option<Instance> {
        self.recent.clear();
        self.length = self.rng.usize(1..3);
        self.present = present.to_vec();
        let module = ModuleOp::new(ir);
        let region = Region::new(ir);
        let block = region.add_block(ir, []);
        let op = self.op(def, block, block, ir)?;
        let end = InsertPoint::End(module.body_block(ir));
        Builder::new(ir, end)
            .create(OpState::unregistered(self.cx, "generated.scope").ok()?.region(region))
            .ok()?;
        module.verify(ir).is_ok().then_some(Instance { module, op })
    }

    /// Whether the next optional part is there.
    fn is_present(&mut self) -> bool {
        self.present.pop().unwrap_or_else(|| self.rng.u8(..3) == 0)
    }

    /// The length of the next list.
    fn list_length(&mut self) -> usize {
        match self.is_present() {
            false => 0,
            true if self.rng.u8(..3) > 0 => self.length,
            true => self.rng.usize(1..3),
        }
    }

    fn end(&self, block: Block, ir: &mut Ir) -> Option<()> {
        Builder::new(ir, InsertPoint::End(block))
            .create(OpState::unregistered(self.cx, "generated.end").ok()?)
            .ok()
            .map(drop)
    }

    /// Appends an op to `block`. Its operands are results of an op that is put first in `source`.
    fn op(&mut self, def: &'static OpDef, block: Block, source: Block, ir: &mut Ir) -> Option<Op> {
        let mut state = OpState::new(def);
        if self.is_present() {
            state.set_named_attr(self.cx, Name::new(self.cx, "generated.extra"), Attribute::TRUE).ok()?;
        }
        for (index, field) in def.attrs.iter().enumerate() {
            if !field.optional || self.is_present() {
                // A default is left out in print, which is no loss.
                let default = self.cx.default_of(def.info(), index);
                state.attr_slots()[index] = self.attr(field).filter(|&attr| Some(attr) != default);
            }
        }
        let chosen = self.choose_types(def, &state)?;
        let (operands, results) = chosen.split_at(def.operands.len());
        for (index, (field, types)) in def.operands.iter().zip(operands).enumerate() {
            let values = self.values(types, source, ir)?;
            match field.arity {
                Arity::Nested(_) => {
                    state.__operand_lists(index, &values.iter().map(|&value| vec![value]).collect::<Vec<_>>())
                }
                _ => state.__operands(index, &values),
            }
        }
        if def.infer.is_none() {
            results.iter().enumerate().for_each(|(index, types)| state.__results(index, types));
        }
        for field in def.successors {
            for _ in 0..if field.variadic { self.list_length() } else { 1 } {
                let target = block
                    .region(ir)?
                    .add_block(ir, self.recent.iter().copied().take(self.rng.usize(..=self.length)));
                self.end(target, ir)?;
                state.__successors(&[target]);
            }
        }
        // For each region, whether it has a block. This is settled first, since nested ops have optional parts too.
        let mut are_filled = Vec::new();
        for field in def.regions {
            if field.variadic {
                let count = self.list_length();
                are_filled.extend((0..count).map(|_| field.blocks.min > 0 || self.rng.u8(..4) > 0));
            } else {
                are_filled.push(field.blocks.min > 0 || self.is_present());
            }
        }
        for is_filled in are_filled {
            state = state.region(if is_filled { self.region(def, source, ir)? } else { Region::new(ir) });
        }
        Builder::new(ir, InsertPoint::End(block)).create(state).ok()
    }

    fn values(&self, types: &[Type], source: Block, ir: &mut Ir) -> Option<Vec<Value>> {
        if types.is_empty() {
            return Some(Vec::new());
        }
        let state = OpState::unregistered(self.cx, "generated.values").ok()?.results(types.to_vec());
        Some(Builder::new(ir, InsertPoint::Start(source)).create(state).ok()?.results(ir).to_vec())
    }

    /// The types of each operand field and then each result field.
    fn choose_types(&mut self, def: &OpDef, state: &OpState<'_>) -> Option<Vec<Vec<Type>>> {
        let fields: Vec<FieldRef> = (0..def.operands.len())
            .map(FieldRef::Operand)
            .chain((0..def.results.len()).map(FieldRef::Result))
            .collect();
        let mut order: Vec<usize> = (0..fields.len()).collect();
        // A field that is computed from another comes after it.
        order.sort_by_key(|&at| def.relations.iter().any(|relation| relation.field == fields[at]));
        let mut chosen: Vec<Vec<Type>> = vec![Vec::new(); fields.len()];
        for at in order {
            let field = def.value_field(fields[at])?;
            let count = match field.arity {
                Arity::Single => 1,
                Arity::Optional => usize::from(self.is_present()),
                _ => self.list_length(),
            };
            let known = |other| match other {
                FieldRef::Attr(index) => state.attr_slot(index)?.ty(self.cx),
                _ => chosen[fields.iter().position(|&each| each == other)?].first().copied(),
            };
            chosen[at] = match def.info().derive_type(self.cx, fields[at], &known) {
                Computed::Each(ty) => vec![ty; count],
                Computed::List(types) => types,
                Computed::Nothing => (0..count).map(|_| self.ty(field)).collect::<Option<_>>()?,
            };
        }
        Some(chosen)
    }

    fn ty(&mut self, field: &ValueField) -> Option<Type> {
        let cx = self.cx;
        // How closely the type is to resemble one of this attempt's earlier ones.
        let taste = self.rng.u8(..4);
        let passing = || self.samples.types.iter().copied().filter(|&ty| (field.constraint.accepts)(cx, ty));
        let is_like = |ty: Type, other: Type| match taste {
            0 | 1 => ty == other,
            2 => {
                ty.shape(cx) == other.shape(cx)
                    || ty.element_type_or_self(cx) == other.element_type_or_self(cx)
            }
            _ => true,
        };
        let mut choices: Vec<Type> =
            passing().filter(|&ty| self.recent.iter().any(|&other| is_like(ty, other))).collect();
        if choices.is_empty() {
            choices = passing().collect();
        }
        self.rng.choice(choices).inspect(|&ty| self.recent.push(ty))
    }

    fn attr(&mut self, field: &AttrField) -> Option<Attribute> {
        if let AttrSyntax::Keyword(cases, ty) = field.constraint.syntax {
            return Some(Attribute::int(
                self.cx,
                ty(self.cx),
                self.rng.choice(cases().cases)?.value.cast_signed(),
            ));
        }
        let passing: Vec<_> =
            self.samples.attrs.iter().filter(|&&attr| (field.constraint.accepts)(self.cx, attr)).collect();
        // Syntax commonly makes no difference between an empty list and none.
        self.rng
            .choice(passing)
            .copied()
            .filter(|attr| !field.optional || attr.as_array(self.cx) != Some(&[]))
    }

    /// A region of one block, which ends in a terminator of the op's dialect or else an unregistered one.
    fn region(&mut self, parent: &'static OpDef, source: Block, ir: &mut Ir) -> Option<Region> {
        let region = Region::new(ir);
        let like =
            |search: &mut Self| search.rng.choice(&search.recent).copied().filter(|_| search.rng.bool());
        let arguments: Vec<Type> =
            (0..self.rng.usize(..=self.length + 1)).map(|_| like(self).unwrap_or(Type::INDEX)).collect();
        let block = region.add_block(ir, arguments);
        let terminators = parent
            .info()
            .dialect
            .ops()
            .iter()
            .copied()
            .filter(|def| def.info().is_terminator && def.successors.is_empty());
        let terminators: Vec<_> = terminators
            .filter(|&def| {
                !std::ptr::eq(def, parent) && (def.regions.is_empty() || !parent.info().is_terminator)
            })
            .collect();
        let implicit = parent.info().implicit_terminator.map(|terminator| terminator.0());
        match implicit.or_else(|| self.rng.choice(terminators).filter(|_| self.rng.u8(..4) > 0)) {
            _ if parent.has::<NoTerminator>() => {}
            Some(def) => {
                self.op(def, block, if parent.has::<IsolatedFromAbove>() { block } else { source }, ir)?;
            }
            None => self.end(block, ir)?,
        }
        Some(region)
    }
}
