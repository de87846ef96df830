//! Whether a format has a place for all that an op holds.
//!
//! A valid op may have a type other than the one that the parser would derive, or a part in a group whose anchor is
//! absent. The plan lists the steps where that can happen, so most formats have nothing to check.

use super::Element;
use super::print::Printing;
use super::spacing::Step;
use crate::ir::{Arity, AttrSyntax, Computed, FieldRef, Region, StringAttr, Type};
use crate::traits::SingleBlock;

impl Printing<'_> {
    #[inline]
    pub(super) fn is_expressible(&self) -> bool {
        let plan = self.plan;
        self.derives_its_types()
            && plan.partial_steps.iter().all(|&at| self.can_express_step(&plan.steps[at]))
    }

    /// Whether the parser would come to the types that are not printed.
    #[inline]
    fn derives_its_types(&self) -> bool {
        let Printing { op, ir, .. } = *self;
        let copies =
            |&(field, source): &(FieldRef, FieldRef)| op.field_type(ir, field) == op.field_type(ir, source);
        self.plan.copied.iter().all(copies) && (self.plan.derived.is_empty() || self.derives_other_types())
    }

    #[inline(never)]
    fn derives_other_types(&self) -> bool {
        let Printing { op, ir, def, .. } = *self;
        let infers =
            def.infer.filter(|_| !self.plan.typed.iter().any(|field| matches!(field, FieldRef::Result(_))));
        let known = |field| {
            let is_written = matches!(field, FieldRef::Attr(_)) || self.plan.typed.contains(&field);
            if is_written { op.field_type(ir, field) } else { None }
        };
        let derives = |&field: &FieldRef| {
            let mut types = op.field_values(ir, field).iter().map(|value| value.ty(ir));
            let count_is_lost = |index: usize| def.results[index].arity != Arity::Single;
            match (field, def.info().derive_type(ir, field, &known)) {
                (FieldRef::Result(_), _) if infers.is_some() => true,
                (_, Computed::List(derived)) => types.eq(derived),
                (FieldRef::Result(index), _) if count_is_lost(index) => types.len() == 0,
                (_, Computed::Each(derived)) => types.all(|ty| ty == derived),
                (_, Computed::Nothing) => types.len() == 0,
            }
        };
        // The verifier has compared the inferred types, but may have let through some that are only compatible.
        let exact = infers.filter(|_| def.compatible.is_some());
        self.plan.derived.iter().all(derives)
            && exact
                .is_none_or(|infer| infer(op.parts(ir), ir).is_ok_and(|types| op.result_types(ir).eq(types)))
    }

    fn can_express(&self, steps: &[Step]) -> bool {
        steps.iter().all(|step| self.can_express_step(step))
    }

    fn can_express_step(&self, step: &Step) -> bool {
        match step {
            Step::Text(_) | Step::BeforeAngle | Step::Operand(_) => true,
            Step::Element(element) => self.can_express_element(*element),
            Step::Choice(group, present, absent) => {
                let is_there = self.is_present(group.anchor);
                let skipped = if is_there == group.inverted { group.then } else { group.otherwise };
                self.can_express(if is_there { present } else { absent })
                    && !skipped.iter().any(|&element| self.is_present(element))
            }
            Step::Clause(elements, steps) => {
                !elements.iter().any(|&element| self.is_present(element)) || self.can_express(steps)
            }
        }
    }

    #[inline]
    fn can_express_element(&self, element: Element) -> bool {
        let ir = self.ir;
        // The parser gives such a region a block.
        let keeps_blocks =
            |regions: &[Region]| !self.def.has::<SingleBlock>() || regions.iter().all(|r| !r.is_empty(ir));
        match element {
            Element::Attr(field) => {
                self.value_of(field).is_some_and(|attr| match self.def.attrs[field].constraint.syntax {
                    AttrSyntax::OfType(ty) => attr.ty(ir).is_none_or(|own| own == ty(ir)),
                    AttrSyntax::SymbolName => {
                        attr.get::<StringAttr>(ir).is_some_and(|name| name.ty == Type::NONE)
                    }
                    _ => true,
                })
            }
            Element::QualifiedAttr(field) => self.value_of(field).is_some(),
            Element::Region(field) => keeps_blocks(self.op.region_field(ir, field)),
            Element::Regions => keeps_blocks(self.op.regions(ir)),
            _ => true,
        }
    }
}
