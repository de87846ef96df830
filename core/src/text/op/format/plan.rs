//! What is worked out once about a format: its spacing, and what it leaves to the dictionary or to derivation.

use super::{Element, Format, Optional, Typed};
use crate::ir::registry::{Layout, TypeSource};
use crate::ir::{Arity, AttrSyntax, FieldRef, Inherent, OpDef, UnitAttr, ValueField};
use crate::text::op::properties::{Property, properties};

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
    /// The steps that can't express every op.
    pub(super) risky: Vec<usize>,
}

/// A step of printing. MLIR fixes spaces by the order of the format, whichever groups turn out to be there.
pub(super) enum Step {
    Text(String),
    /// The operand at this position among all of the op's.
    Operand(usize),
    Element(Element),
    /// The steps if the anchor is there, and those if not.
    Choice(&'static Optional, Vec<Step>, Vec<Step>),
    /// The steps if any of the elements is there.
    Clause(&'static [Element], Vec<Step>),
}

impl Format {
    #[inline]
    pub(super) fn plan(&self, def: &'static OpDef) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self.elements, def))
    }
}

impl Plan {
    fn new(elements: &'static [Element], def: &'static OpDef) -> Plan {
        let mut all = Vec::new();
        flatten(elements, &mut all);
        let typed_parts = || {
            all.iter().flat_map(|element| match *element {
                Element::Type(of) | Element::QualifiedType(of) => [Some(of), None],
                Element::FunctionalType(inputs, outputs) => [Some(inputs), Some(outputs)],
                _ => [None, None],
            })
        };
        let is_typed = |field: FieldRef| {
            typed_parts().flatten().any(|of| match (of, field) {
                (Typed::Field(own), _) => own == field,
                (Typed::Operands, FieldRef::Operand(_)) | (Typed::Results, FieldRef::Result(_)) => true,
                _ => false,
            })
        };
        let is_bound = |kind: Inherent| match kind {
            Inherent::Field(field) => all.iter().any(|element| element.attr() == Some(field)),
            Inherent::OperandSegments | Inherent::ListLengths(_) => {
                !all.iter().any(|e| matches!(e, Element::Operands))
            }
            Inherent::ResultSegments => {
                def.info().result_layout != Layout::Segmented
                    || !typed_parts().any(|of| matches!(of, Some(Typed::Results)))
            }
        };
        let operands =
            def.operands.iter().enumerate().map(|(index, field)| (FieldRef::Operand(index), field));
        let results = def.results.iter().enumerate().map(|(index, field)| (FieldRef::Result(index), field));
        let fields = operands.chain(results);
        let needs_check = |at: FieldRef, field: &ValueField| {
            field.constraint.fixed.is_none()
                || matches!(at, FieldRef::Result(_)) && field.arity != Arity::Single
        };
        let is_single = |at| Typed::Field(at).field(def).is_some_and(|field| field.arity == Arity::Single);
        let (mut copied, mut derived) = (Vec::new(), Vec::new());
        for (at, _) in fields.clone().filter(|&(at, field)| !is_typed(at) && needs_check(at, field)) {
            let is_inferred = def.infer.is_some() && matches!(at, FieldRef::Result(_));
            match def.info().type_source(at, |other| matches!(other, FieldRef::Attr(_)) || is_typed(other)) {
                Some(TypeSource::Same(source)) if is_single(at) && is_single(source) && !is_inferred => {
                    copied.push((at, source))
                }
                _ => derived.push(at),
            }
        }
        let steps = Spacing { def, wants_space: true, after_punctuation: false }.steps(elements, None);
        Plan {
            risky: (0..steps.len()).filter(|&at| steps[at].is_risky(def)).collect(),
            steps,
            unbound: properties(def.info()).iter().copied().filter(|&(_, kind)| !is_bound(kind)).collect(),
            has_prop_dict: all.iter().any(|element| matches!(element, Element::PropDict)),
            typed: fields.map(|(at, _)| at).filter(|&at| is_typed(at)).collect(),
            copied,
            derived,
        }
    }
}

impl Step {
    /// Whether printing has to look at the op before it can rely on this step.
    fn is_risky(&self, def: &OpDef) -> bool {
        let is_risky = |element: Element, is_anchor: bool| match element {
            Element::Attr(field) | Element::QualifiedAttr(field) => {
                let field = &def.attrs[field];
                let may_lack = field.optional && field.default.is_none() && !is_anchor;
                may_lack || matches!(field.constraint.syntax, AttrSyntax::OfType(_) | AttrSyntax::SymbolName)
            }
            Element::Region(_) | Element::Regions => true,
            _ => false,
        };
        match self {
            Step::Text(_) | Step::Operand(_) => false,
            Step::Element(element) => is_risky(*element, false),
            // A group that holds nothing but its anchor can't leave anything out.
            Step::Choice(group, ..) => {
                group.then.iter().chain(group.otherwise).any(|&element| match (element, group.anchor) {
                    (Element::Attr(own), Element::Attr(anchor)) if own == anchor => is_risky(element, true),
                    (
                        Element::Operand(own) | Element::Type(Typed::Field(FieldRef::Operand(own))),
                        Element::Operand(anchor),
                    ) => own != anchor,
                    _ => !element.is_whitespace() && !matches!(element, Element::Literal(_)),
                })
            }
            Step::Clause(..) => true,
        }
    }
}

fn flatten(elements: &[Element], all: &mut Vec<Element>) {
    for &element in elements {
        match element {
            Element::Optional(group) => {
                [group.then, group.otherwise].iter().for_each(|each| flatten(each, all))
            }
            Element::Oilist(clauses) => clauses.iter().for_each(|clause| flatten(clause.elements, all)),
            Element::Custom(directive) => flatten(directive.binds, all),
            _ => all.push(element),
        }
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
    let unit = std::any::TypeId::of::<UnitAttr>();
    element.attr().filter(|&field| def.attrs[field].constraint.id == unit)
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

struct Spacing {
    def: &'static OpDef,
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    fn steps(&mut self, elements: &'static [Element], implied: Option<usize>) -> Vec<Step> {
        let mut steps = Vec::new();
        for &element in elements.iter().filter(|element| implied.is_none() || element.attr() != implied) {
            self.add(element, &mut steps);
        }
        steps
    }

    fn add(&mut self, element: Element, steps: &mut Vec<Step>) {
        match element {
            Element::Literal(literal) => self.literal(literal, steps),
            Element::NoSpace => (self.wants_space, self.after_punctuation) = (false, true),
            Element::Space => {
                push_text(" ", steps);
                (self.wants_space, self.after_punctuation) = (false, false);
            }
            Element::Newline => steps.push(Step::Element(element)),
            Element::AttrDict | Element::AttrDictWithKeyword | Element::PropDict => {
                steps.push(Step::Element(element));
                self.after_punctuation = false;
            }
            Element::Optional(group) => {
                let implied = group.implied_flag(self.def);
                let (then, otherwise) =
                    (self.steps(group.then, implied), self.steps(group.otherwise, implied));
                steps.push(if group.inverted {
                    Step::Choice(group, otherwise, then)
                } else {
                    Step::Choice(group, then, otherwise)
                });
            }
            Element::Oilist(clauses) => {
                for clause in clauses {
                    let mut own = Vec::new();
                    self.literal(clause.keyword, &mut own);
                    own.extend(self.steps(clause.elements, clause.implied_flag(self.def)));
                    steps.push(Step::Clause(clause.elements, own));
                }
            }
            _ => {
                if self.wants_space || !self.after_punctuation {
                    push_text(" ", steps);
                }
                (self.wants_space, self.after_punctuation) = (true, false);
                let is_single = |field: &ValueField| field.arity == Arity::Single;
                steps.push(match element {
                    Element::Operand(field) if self.def.operands[..=field].iter().all(is_single) => {
                        Step::Operand(field)
                    }
                    _ => Step::Element(element),
                });
            }
        }
    }

    fn literal(&mut self, literal: &str, steps: &mut Vec<Step>) {
        let clings = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        if self.wants_space && !(literal.len() == 1 && clings.contains(literal)) {
            push_text(" ", steps);
        }
        push_text(literal, steps);
        self.wants_space = !matches!(literal, "<" | "(" | "{" | "[");
        self.after_punctuation = !literal.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic());
    }
}

fn push_text(text: &str, steps: &mut Vec<Step>) {
    match steps.last_mut() {
        Some(Step::Text(last)) => last.push_str(text),
        _ => steps.push(Step::Text(text.to_owned())),
    }
}
