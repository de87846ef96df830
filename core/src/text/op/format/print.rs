//! Prints an op by its format, or gives up where the format would lose something.

use std::iter::empty;

use super::plan::{Plan, Step};
use super::{Element, Format, Typed};
use crate::ir::{
    Arity, AttrSyntax, Attribute, Computed, FieldRef, Inherent, Ir, NamedAttr, Op, OpDef, Region, StringAttr,
    Type, Value, ValueField,
};
use crate::text::{OpPrinter, RegionStyle};
use crate::traits::SingleBlock;

impl Format {
    #[inline]
    pub(in crate::text::op) fn print(&self, p: &mut OpPrinter<'_>, op: Op, def: &'static OpDef) {
        let printing = Printing { op, def, ir: p.ir(), plan: self.plan(def) };
        if printing.derives_its_types()
            && printing.plan.risky.iter().all(|&at| printing.can_express_step(&printing.plan.steps, at))
        {
            printing.steps(p, &printing.plan.steps);
        } else {
            p.fall_back_to_generic();
        }
    }
}

struct Printing<'a> {
    op: Op,
    def: &'static OpDef,
    ir: &'a Ir,
    plan: &'a Plan,
}

/// Whether the text would read back as the same op.
impl Printing<'_> {
    #[inline]
    fn derives_its_types(&self) -> bool {
        let (op, ir) = (self.op, self.ir);
        let copies =
            |&(field, source): &(FieldRef, FieldRef)| op.field_type(ir, field) == op.field_type(ir, source);
        self.plan.copied.iter().all(copies) && (self.plan.derived.is_empty() || self.derives_other_types())
    }

    #[inline(never)]
    fn derives_other_types(&self) -> bool {
        let (op, ir, def) = (self.op, self.ir, self.def);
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
        (0..steps.len()).all(|at| self.can_express_step(steps, at))
    }

    fn can_express_step(&self, steps: &[Step], at: usize) -> bool {
        match &steps[at] {
            Step::Text(_) | Step::Operand(_) => true,
            // Where a list of regions is empty, a dictionary after it would be read as a region.
            Step::Element(list @ (Element::Region(_) | Element::Regions))
                if self.is_empty_before_dictionary(*list, &steps[at + 1..]) =>
            {
                false
            }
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

    fn is_empty_before_dictionary(&self, regions: Element, rest: &[Step]) -> bool {
        let is_list = !matches!(regions, Element::Region(field) if !self.def.regions[field].variadic);
        is_list
            && matches!(rest, [Step::Element(Element::AttrDict), ..])
            && !self.is_present(regions)
            && (!self.op.discardable_attrs(self.ir).is_empty() || self.unbound().next().is_some())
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

    /// Whether `element` has something to print that can't be taken for granted.
    fn is_present(&self, element: Element) -> bool {
        let (op, ir) = (self.op, self.ir);
        let any = |elements: &[Element]| elements.iter().any(|&element| self.is_present(element));
        match element {
            Element::Attr(field) | Element::QualifiedAttr(field) => self.differs_from_default(field),
            Element::Operand(field) if self.is_nested(field) => op.parts(ir).operand_lists(field).len() > 0,
            Element::Operand(field) => !op.__operands(ir, field).is_empty(),
            Element::Region(field) if self.def.regions[field].variadic => {
                !op.region_field(ir, field).is_empty()
            }
            Element::Region(field) => !op.regions(ir)[field].is_empty(ir),
            Element::Successor(field) => !op.successor_field(ir, field).is_empty(),
            Element::Operands => !op.operands(ir).is_empty(),
            Element::Regions => !op.regions(ir).is_empty(),
            Element::Successors => !op.successors(ir).is_empty(),
            Element::Type(of) | Element::QualifiedType(of) => !self.values(of).is_empty(),
            Element::FunctionalType(inputs, outputs) => {
                !self.values(inputs).is_empty() || !self.values(outputs).is_empty()
            }
            Element::Custom(directive) => any(directive.binds),
            Element::Optional(group) => any(group.then) || any(group.otherwise),
            Element::Oilist(clauses) => clauses.iter().any(|clause| any(clause.elements)),
            _ => false,
        }
    }

    #[inline]
    fn differs_from_default(&self, field: usize) -> bool {
        let default = || self.ir.default_of(self.def.info(), field);
        self.op.inherent_slots(self.ir)[field].is_some_and(|attr| Some(attr) != default())
    }

    #[inline]
    fn value_of(&self, field: usize) -> Option<Attribute> {
        self.op.inherent_slots(self.ir)[field].or_else(|| self.ir.default_of(self.def.info(), field))
    }

    fn is_nested(&self, field: usize) -> bool {
        matches!(self.def.operands[field].arity, Arity::Nested(_))
    }

    #[inline]
    fn values(&self, of: Typed) -> &[Value] {
        match of {
            Typed::Field(field) => self.op.field_values(self.ir, field),
            Typed::Operands => self.op.operands(self.ir),
            Typed::Results => self.op.results(self.ir),
        }
    }
}

impl Printing<'_> {
    fn steps(&self, p: &mut OpPrinter<'_>, steps: &[Step]) {
        let (op, ir) = (self.op, self.ir);
        for step in steps {
            match *step {
                // These are a few bytes, which is not worth a call of `memcpy`.
                Step::Text(ref text) => text.bytes().for_each(|byte| p.out.push(byte)),
                Step::Operand(position) => p.operand(op.operands(ir)[position]),
                Step::Element(Element::AttrDict) => self.dictionary(p, " {"),
                Step::Element(ref element) => self.element(p, element),
                Step::Choice(group, ref present, ref absent) => {
                    let chosen = if self.is_present(group.anchor) { present } else { absent };
                    if !chosen.is_empty() {
                        self.steps(p, chosen);
                    }
                }
                Step::Clause(elements, ref steps) => self.clause(p, elements, steps),
            }
        }
    }

    #[inline(never)]
    fn clause(&self, p: &mut OpPrinter<'_>, elements: &[Element], steps: &[Step]) {
        if elements.iter().any(|&element| self.is_present(element)) {
            self.steps(p, steps);
        }
    }

    #[inline(never)]
    fn element(&self, p: &mut OpPrinter<'_>, element: &Element) {
        let (op, ir) = (self.op, self.ir);
        match *element {
            Element::Newline => p.newline(),
            Element::Operand(field) if self.is_nested(field) => {
                self.lists(p, field, |p, list| p.operands(list))
            }
            Element::Operand(field) => p.operands(op.__operands(ir, field)),
            Element::Operands => p.operands(op.operands(ir)),
            Element::Attr(field) => self.attr(p, field, self.def.attrs[field].constraint.syntax),
            Element::QualifiedAttr(field) => self.attr(p, field, AttrSyntax::Full),
            Element::Region(field) => self.regions(p, op.region_field(ir, field)),
            Element::Regions => self.regions(p, op.regions(ir)),
            Element::Successor(field) => {
                p.list(op.successor_field(ir, field), |p, &block| p.successor(block))
            }
            Element::Successors => p.list(op.successors(ir), |p, &block| p.successor(block)),
            Element::Type(Typed::Field(FieldRef::Operand(field)))
            | Element::QualifiedType(Typed::Field(FieldRef::Operand(field)))
                if self.is_nested(field) =>
            {
                self.lists(p, field, |p, list| p.types_of(list));
            }
            Element::Type(of) => {
                match (self.values(of), of.field(self.def).and_then(ValueField::stripped_kind)) {
                    ([only], Some(_)) => p.stripped_type(only.ty(ir)),
                    (values, _) => p.types_of(values),
                }
            }
            Element::QualifiedType(of) => p.types_of(self.values(of)),
            Element::FunctionalType(inputs, outputs) => {
                p.functional_type(self.values(inputs), self.values(outputs))
            }
            Element::AttrDict => self.dictionary(p, " {"),
            Element::AttrDictWithKeyword => self.dictionary(p, " attributes {"),
            Element::PropDict => p.entries(" <{", self.unbound(), empty(), "}>"),
            Element::Custom(directive) => (directive.print)(op, p),
            // The plan has made these into steps of their own.
            Element::Literal(_)
            | Element::NoSpace
            | Element::Space
            | Element::Optional(_)
            | Element::Oilist(_) => {}
        }
    }

    #[inline(never)]
    fn lists(&self, p: &mut OpPrinter<'_>, field: usize, print: impl Fn(&mut OpPrinter<'_>, &[Value])) {
        p.list(self.op.parts(self.ir).operand_lists(field), |p, list| {
            p.write("(");
            print(p, list);
            p.write(")");
        });
    }

    #[inline(never)]
    fn attr(&self, p: &mut OpPrinter<'_>, field: usize, syntax: AttrSyntax) {
        let Some(attr) = self.value_of(field) else { return };
        match syntax {
            AttrSyntax::OfType(_) => p.attribute_without_type(attr),
            AttrSyntax::SymbolName if let Some(name) = attr.as_text(self.ir) => p.symbol_name(name),
            AttrSyntax::List(_) => p.dense_list(attr),
            AttrSyntax::Keyword(def, _) if let Some(bits) = enum_bits(attr, self.ir) => {
                p.enum_value(def(), bits)
            }
            AttrSyntax::Stripped(_) => p.stripped_attribute(attr),
            _ => p.attribute(attr),
        }
    }

    #[inline(never)]
    fn regions(&self, p: &mut OpPrinter<'_>, regions: &[Region]) {
        let single = self.def.has::<SingleBlock>();
        let style = if single {
            RegionStyle::FULL.without_empty_label().without_implicit_terminator()
        } else {
            RegionStyle::FULL
        };
        p.list(regions, |p, &region| p.region(region, style));
    }

    fn unbound(&self) -> impl Iterator<Item = crate::text::op::properties::Property> {
        let says_something =
            |kind| !matches!(kind, Inherent::Field(field) if !self.differs_from_default(field));
        self.plan.unbound.iter().copied().filter(move |&(_, kind)| says_something(kind))
    }

    #[inline]
    fn dictionary(&self, p: &mut OpPrinter<'_>, open: &str) {
        let discardable = self.op.discardable_attrs(self.ir);
        if !discardable.is_empty() || !self.plan.unbound.is_empty() {
            self.entries(p, open, discardable);
        }
    }

    #[inline(never)]
    fn entries(&self, p: &mut OpPrinter<'_>, open: &str, discardable: &[NamedAttr]) {
        let inherent = self.unbound().filter(|_| !self.plan.has_prop_dict);
        p.entries(open, inherent, discardable.iter().copied(), "}");
    }
}

fn enum_bits(attr: Attribute, ir: &Ir) -> Option<u64> {
    attr.get::<crate::ir::IntegerAttr>(ir)?.value.to_u64()
}

impl Typed {
    #[inline]
    pub(super) fn field(self, def: &OpDef) -> Option<&'static ValueField> {
        match self {
            Typed::Field(field) => def.value_field(field),
            _ => None,
        }
    }
}

impl ValueField {
    /// The declared type whose prefix a format leaves out. As in MLIR, a list keeps it.
    #[inline]
    pub(super) fn stripped_kind(&self) -> Option<&'static crate::ir::DataDef> {
        (self.constraint.kind)().filter(|_| self.arity == Arity::Single)
    }
}
