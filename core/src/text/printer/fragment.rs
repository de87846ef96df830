//! A type or an attribute as a text of its own within a file, as in bytecode.

use super::Printer;
use crate::ir::{Attribute, BlobResource, Context, Nested};
use crate::text::PrintOptions;

/// A text without aliases, and what it names.
pub(crate) struct PrintedFragment {
    pub text: Vec<u8>,
    pub resources: Vec<BlobResource>,
    /// By their numbers in the text.
    pub distinct: Vec<Attribute>,
}

impl Printer<'_> {
    pub(crate) fn fragment(cx: &Context, value: Nested) -> PrintedFragment {
        let options = PrintOptions::default();
        let mut printer = Printer::new(cx, &options);
        match value {
            Nested::Type(ty) => printer.ty(ty),
            Nested::Attribute(attr) => printer.attribute(attr),
        }
        let mut distinct: Vec<Attribute> = printer.distinct_numbers.keys().copied().collect();
        distinct.sort_unstable_by_key(|attr| printer.distinct_numbers[attr]);
        PrintedFragment { text: printer.out, resources: printer.resources, distinct }
    }
}
