//! Turns a format into steps of printing, with the spaces between its elements.
//!
//! As in MLIR, spaces follow from the order of the format alone, whichever groups turn out to be there. So they are
//! worked out once, and merged into the text of the literals.

use super::{Element, Optional};
use crate::ir::{Arity, OpDef, ValueField};

/// A step of printing.
pub(super) enum Step {
    Text(String),
    /// A space, if the `<` that follows would run into the name of a type or an attribute.
    BeforeAngle,
    /// The operand at this position among all of the op's.
    Operand(usize),
    Element(Element),
    /// The steps if the anchor is there, and those if not.
    Choice(&'static Optional, Vec<Step>, Vec<Step>),
    /// The steps if any of the elements is there.
    Clause(&'static [Element], Vec<Step>),
}

pub(super) fn steps(elements: &'static [Element], def: &'static OpDef) -> Vec<Step> {
    Spacing { def, wants_space: true, after_punctuation: false }.steps(elements, None)
}

struct Spacing {
    def: &'static OpDef,
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// The flag `implied` is among `elements` without any text.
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
            Element::NoSpace => {
                self.wants_space = false;
                self.after_punctuation = true;
            }
            Element::Space => {
                push_text(" ", steps);
                self.wants_space = false;
                self.after_punctuation = false;
            }
            Element::Newline => steps.push(Step::Element(element)),
            Element::AttrDict | Element::AttrDictWithKeyword | Element::PropDict => {
                steps.push(Step::Element(element));
                self.after_punctuation = false;
            }
            Element::Optional(group) => {
                let implied = group.implied_flag(self.def);
                let then = self.steps(group.then, implied);
                let otherwise = self.steps(group.otherwise, implied);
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
                self.wants_space = true;
                self.after_punctuation = false;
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
        } else if literal == "<" && !matches!(steps.last(), Some(Step::Text(_))) {
            steps.push(Step::BeforeAngle);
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
