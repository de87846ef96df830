//! What is worked out once about a format: its steps, what it leaves to the dictionary or to derivation, and what has
//! to be checked before an op is printed by it.

use std::any::TypeId;

use super::spacing::{self, Step};
use super::{Element, Format, Optional, Typed, read_back};
use crate::ir::registry::{Layout, TypeSource};
use crate::ir::{Arity, AttrSyntax, FieldRef, Inherent, OpDef, UnitAttr};
use crate::text::op::properties::{Property, properties};
use crate::text::props::{Flag, Prop};

pub(super) struct Plan {
    pub(super) steps: Vec<Step>,
    /// The inherent attributes that no element prints, and so a dictionary does.
    pub(super) unbound: Vec<Property>,
    pub(super) has_prop_dict: bool,
    /// The fields whose types are printed.
    pub(super) typed: Vec<FieldRef>,
    /// The single fields that the parser gives the type of a printed single field, with that field.
    pub(super) copied: Vec<(FieldRef, FieldRef)>,
    /// The other fields whose types the parser has to derive, but for those that a constraint fixes.
    pub(super) derived: Vec<FieldRef>,
    /// The positions of the steps that can't express every op.
    pub(super) partial_steps: Vec<usize>,
    /// Whether an op's text has to be read back before it can be trusted.
    pub(super) needs_reading_back: bool,
}

impl Format {
    #[inline]
    pub(super) fn plan(&self, def: &'static OpDef) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self, def))
    }
}

impl Plan {
    fn new(format: &Format, def: &'static OpDef) -> Plan {
        let leaves = leaves(format.elements);
        let steps = spacing::steps(format.elements, def);
        let mut plan = Plan {
            partial_steps: (0..steps.len()).filter(|&at| is_partial(&steps[at], def)).collect(),
            steps,
            unbound: properties(def.info())
                .iter()
                .copied()
                .filter(|it| !prints(&leaves, it.1, def))
                .collect(),
            has_prop_dict: leaves.iter().any(|element| matches!(element, Element::PropDict)),
            typed: value_fields(def).filter(|&field| prints_type(&leaves, field)).collect(),
            copied: Vec::new(),
            derived: Vec::new(),
            needs_reading_back: read_back::is_needed(format, &leaves, def),
        };
        for field in value_fields(def) {
            if plan.typed.contains(&field) || is_fixed(field, def) {
                continue;
            }
            match copy_source(field, &plan.typed, def) {
                Some(source) => plan.copied.push((field, source)),
                None => plan.derived.push(field),
            }
        }
        plan
    }
}

fn value_fields(def: &OpDef) -> impl Iterator<Item = FieldRef> + use<> {
    (0..def.operands.len()).map(FieldRef::Operand).chain((0..def.results.len()).map(FieldRef::Result))
}

/// The elements with those of groups and clauses in their place, and for a custom directive what it binds.
pub(super) fn leaves(elements: &[Element]) -> Vec<Element> {
    let mut all = Vec::new();
    for &element in elements {
        match element {
            Element::Optional(group) => all.extend([leaves(group.then), leaves(group.otherwise)].concat()),
            Element::Oilist(clauses) => {
                for clause in clauses {
                    all.push(Element::Literal(clause.keyword));
                    all.extend(leaves(clause.elements));
                }
            }
            Element::Custom(directive) => all.extend(leaves(directive.binds)),
            _ => all.push(element),
        }
    }
    all
}

/// What the type directives among `leaves` apply to.
fn type_arguments(leaves: &[Element]) -> Vec<Typed> {
    let mut arguments = Vec::new();
    for element in leaves {
        match *element {
            Element::Type(of) | Element::QualifiedType(of) => arguments.push(of),
            Element::FunctionalType(inputs, outputs) => arguments.extend([inputs, outputs]),
            _ => {}
        }
    }
    arguments
}

fn prints_type(leaves: &[Element], field: FieldRef) -> bool {
    type_arguments(leaves).into_iter().any(|of| match of {
        Typed::Field(own) => own == field,
        Typed::Operands => matches!(field, FieldRef::Operand(_)),
        Typed::Results => matches!(field, FieldRef::Result(_)),
    })
}

/// Whether the text tells `property` without a dictionary. A bulk directive does not show where its fields end.
fn prints(leaves: &[Element], property: Inherent, def: &OpDef) -> bool {
    match property {
        Inherent::Field(field) => leaves.iter().any(|element| element.attr() == Some(field)),
        Inherent::OperandSegments | Inherent::ListLengths(_) => {
            !leaves.iter().any(|element| matches!(element, Element::Operands))
        }
        Inherent::ResultSegments => {
            def.info().result_layout != Layout::Segmented
                || !type_arguments(leaves).iter().any(|of| matches!(of, Typed::Results))
        }
    }
}

fn is_single(field: FieldRef, def: &OpDef) -> bool {
    def.value_field(field).is_some_and(|field| field.arity == Arity::Single)
}

/// Whether its constraint tells all of the field's types. For results, that includes how many there are.
fn is_fixed(field: FieldRef, def: &OpDef) -> bool {
    let constraint = def.value_field(field).map(|field| &field.constraint);
    let has_one_type = constraint.is_some_and(|it| it.fixed.is_some() && !it.is_loose);
    has_one_type && (matches!(field, FieldRef::Operand(_)) || is_single(field, def))
}

/// The printed field whose one type the parser gives to `field`.
fn copy_source(field: FieldRef, typed: &[FieldRef], def: &OpDef) -> Option<FieldRef> {
    let is_inferred = def.infer.is_some() && matches!(field, FieldRef::Result(_));
    let is_written = |other| matches!(other, FieldRef::Attr(_)) || typed.contains(&other);
    match def.info().type_source(field, is_written)? {
        TypeSource::Same(source) if is_single(field, def) && is_single(source, def) && !is_inferred => {
            Some(source)
        }
        _ => None,
    }
}

/// Whether printing has to look at the op before it can rely on `step`.
fn is_partial(step: &Step, def: &OpDef) -> bool {
    match step {
        Step::Text(_) | Step::BeforeAngle | Step::Operand(_) => false,
        Step::Element(element) => is_partial_element(*element, false, def),
        Step::Choice(group, ..) => group
            .then
            .iter()
            .chain(group.otherwise)
            .any(|&element| is_partial_in_group(element, group.anchor, def)),
        Step::Clause(..) => true,
    }
}

fn is_partial_element(element: Element, is_anchor: bool, def: &OpDef) -> bool {
    match element {
        Element::Attr(field) | Element::QualifiedAttr(field) => {
            let field = &def.attrs[field];
            let may_lack = field.optional && field.default.is_none() && !is_anchor;
            may_lack || matches!(field.constraint.syntax, AttrSyntax::OfType(_) | AttrSyntax::SymbolName)
        }
        Element::Region(_) | Element::Regions => true,
        _ => false,
    }
}

/// A group that holds nothing but literals and its anchor can't leave anything out.
fn is_partial_in_group(element: Element, anchor: Element, def: &OpDef) -> bool {
    match (element, anchor) {
        (Element::Attr(own), Element::Attr(anchor)) if own == anchor => {
            is_partial_element(element, true, def)
        }
        (
            Element::Operand(own) | Element::Type(Typed::Field(FieldRef::Operand(own))),
            Element::Operand(anchor),
        ) => own != anchor,
        _ => !element.is_whitespace() && !matches!(element, Element::Literal(_)),
    }
}

impl Element {
    pub(super) fn attr(self) -> Option<usize> {
        match self {
            Element::Attr(field) | Element::QualifiedAttr(field) => Some(field),
            _ => None,
        }
    }

    pub(super) fn is_whitespace(self) -> bool {
        matches!(self, Element::NoSpace | Element::Space | Element::Newline)
    }
}

/// The attribute field that `element` is, if that is a flag, which the literals around it stand for.
fn flag(element: Element, def: &OpDef) -> Option<usize> {
    let flags = [TypeId::of::<UnitAttr>(), TypeId::of::<Prop<Flag>>()];
    element.attr().filter(|&field| flags.contains(&def.attrs[field].constraint.id))
}

impl Optional {
    /// The flag that this group stands for, and that has no text of its own.
    pub(super) fn implied_flag(&self, def: &OpDef) -> Option<usize> {
        let opening = self.then.iter().find(|element| !element.is_whitespace())?;
        flag(self.anchor, def).filter(|&field| opening.attr() != Some(field))
    }
}

impl super::Clause {
    /// The flag that this clause's keyword stands for.
    pub(super) fn implied_flag(&self, def: &OpDef) -> Option<usize> {
        if let [only] = self.elements { flag(*only, def) } else { None }
    }
}
