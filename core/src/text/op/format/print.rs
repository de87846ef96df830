//! Prints an op by its format, or gives up where the format would lose something.

use std::iter::empty;

use super::plan::Plan;
use super::spacing::Step;
use super::{Element, Format, Typed};
use crate::ir::{
    Arity, AttrSyntax, Attribute, FieldRef, Inherent, Ir, NamedAttr, Op, OpDef, Region, Value, ValueField,
};
use crate::text::op::properties::Property;
use crate::text::props::PropSyntax;
use crate::text::{OpPrinter, RegionStyle};
use crate::traits::SingleBlock;

impl Format {
    #[inline]
    pub(in crate::text::op) fn print(&self, p: &mut OpPrinter<'_>, op: Op, def: &'static OpDef) {
        let plan = self.plan(def);
        let printing = Printing { op, def, ir: p.ir(), plan };
        if printing.is_expressible() && (!plan.needs_reading_back || printing.reads_back(self, p)) {
            printing.steps(p, &plan.steps);
        } else {
            p.fall_back_to_generic();
        }
    }
}

/// An op that is about to be printed by its format.
pub(super) struct Printing<'a> {
    pub(super) op: Op,
    pub(super) def: &'static OpDef,
    pub(super) ir: &'a Ir,
    pub(super) plan: &'a Plan,
}

/// What the op has.
impl Printing<'_> {
    /// Whether `element` has something to print that can't be taken for granted.
    pub(super) fn is_present(&self, element: Element) -> bool {
        let Printing { op, ir, .. } = *self;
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
    pub(super) fn differs_from_default(&self, field: usize) -> bool {
        let default = || self.ir.default_of(self.def.info(), field);
        self.op.inherent_slots(self.ir)[field].is_some_and(|attr| Some(attr) != default())
    }

    #[inline]
    pub(super) fn value_of(&self, field: usize) -> Option<Attribute> {
        self.op.inherent_slots(self.ir)[field].or_else(|| self.ir.default_of(self.def.info(), field))
    }

    pub(super) fn is_nested(&self, field: usize) -> bool {
        matches!(self.def.operands[field].arity, Arity::Nested(_))
    }

    #[inline]
    pub(super) fn values(&self, of: Typed) -> &[Value] {
        match of {
            Typed::Field(field) => self.op.field_values(self.ir, field),
            Typed::Operands => self.op.operands(self.ir),
            Typed::Results => self.op.results(self.ir),
        }
    }
}

/// Writing.
impl Printing<'_> {
    pub(super) fn steps(&self, p: &mut OpPrinter<'_>, steps: &[Step]) {
        let Printing { op, ir, .. } = *self;
        for step in steps {
            match *step {
                Step::Text(ref text) => p.write(text),
                Step::BeforeAngle => p.__before_angle(0),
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
        let Printing { op, ir, .. } = *self;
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
            Element::AttrDictWithKeyword => self.dictionary(p, " attributes {"),
            Element::PropDict => p.entries(" <{", self.unbound(), empty(), "}>"),
            Element::Custom(directive) => (directive.print)(op, p),
            // `steps` has dealt with these.
            Element::Literal(_)
            | Element::NoSpace
            | Element::Space
            | Element::AttrDict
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
            AttrSyntax::Own(_) if let Some(own) = PropSyntax::of(syntax) => (own.print)(attr, p),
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

    fn unbound(&self) -> impl Iterator<Item = Property> {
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
