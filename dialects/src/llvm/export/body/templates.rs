//! Most instructions differ from an earlier one only in their operands and destinations. So the text of each form of op
//! is worked out once, with holes for those. Without that, an export of SQLite takes 75 % longer.
//!
//! A template is made by the code that writes an instruction, while that is given marks for its operands and destinations.
//! So that code may read only what a [`Form`] holds; an op of which it reads more is not [`fit`](is_fit).

use std::rc::Rc;

use odessa::NamedAttr;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use crate::llvm::backend::Fields;

/// It stands before and after the number of a hole. A user's text can't hold it, since control characters are escaped.
const MARK: char = '\0';
/// An op with more operands and successors seldom recurs.
const MAX_HOLES: usize = 16;

/// All that tells the text of an op but for its holes.
pub(super) type Form = Vec<FormPart>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FormPart {
    /// The address of its definition, and how many operands and successors it has.
    Kind(usize, [u32; 2]),
    Field(u32, Attribute),
    Discardable(NamedAttr),
    Type(Type),
}

/// Makes `form` that of `op`, which is registered.
pub(super) fn describe(op: Op, ir: &Ir, form: &mut Form) {
    let parts = op.parts(ir);
    let counts = [op.operands(ir).len() as u32, op.successors(ir).len() as u32];
    form.clear();
    form.push(FormPart::Kind(std::ptr::from_ref(parts.def()).addr(), counts));
    for field in 0..parts.def().attrs.len() {
        if let Some(attr) = parts.attr(field) {
            form.push(FormPart::Field(field as u32, attr));
        }
    }
    form.extend(op.discardable_attrs(ir).iter().copied().map(FormPart::Discardable));
    form.extend(op.operand_types(ir).map(FormPart::Type));
    form.extend(op.result_types(ir).map(FormPart::Type));
}

#[derive(Default)]
pub(in crate::llvm::export) struct Templates {
    pub(super) instructions: FxHashMap<Form, Rc<Template>>,
    /// The text of each constant. It has no holes.
    pub(super) constants: FxHashMap<Form, Rc<str>>,
}

/// Whether a template can be made of `op`, whose name after `llvm.` is `name`.
pub(super) fn is_fit(fields: Fields<'_>, name: &str) -> bool {
    let Fields { op, ir } = fields;
    let operands = op.operands(ir);
    // These read how their operands are divided, what defines those, or the function around them.
    let reads_more = matches!(name, "invoke" | "landingpad")
        || fields.attr("op_bundle_tags").is_some()
        || super::calls::must_be_tail_call(fields);
    // A value that is there twice would get one mark.
    let is_repeated = |at: usize| operands[..at].contains(&operands[at]);
    !reads_more
        && operands.len() + op.successors(ir).len() <= MAX_HOLES
        && !(0..operands.len()).any(is_repeated)
}

/// What stands for the hole `number`. The holes for operands come first, and then those for destinations.
pub(super) fn mark(number: usize) -> String {
    format!("{MARK}{number}{MARK}")
}

pub(super) struct Template {
    /// Each hole, with the text before it.
    pub holes: Vec<(Box<str>, usize)>,
    pub end: Box<str>,
}

impl Template {
    pub fn new(marked: &str) -> Template {
        let mut holes = Vec::new();
        let mut rest = marked;
        while let Some((before, hole)) = rest.split_once(MARK)
            && let Some((number, after)) = hole.split_once(MARK)
            && let Ok(number) = number.parse()
        {
            holes.push((before.into(), number));
            rest = after;
        }
        Template { holes, end: rest.into() }
    }
}
