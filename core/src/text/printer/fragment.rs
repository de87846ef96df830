//! A type or an attribute as a text of its own within a file, as in bytecode.

use std::mem::take;
use std::sync::LazyLock;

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

/// Prints the fragments of one file. What recurs in them is spelled out once.
pub(crate) struct FragmentPrinter<'a>(Printer<'a>);

impl<'a> FragmentPrinter<'a> {
    pub fn new(cx: &'a Context) -> FragmentPrinter<'a> {
        static OPTIONS: LazyLock<PrintOptions> = LazyLock::new(PrintOptions::default);
        FragmentPrinter(Printer::new(cx, &OPTIONS))
    }

    pub fn print(&mut self, value: Nested) -> PrintedFragment {
        let printer = &mut self.0;
        match value {
            Nested::Type(ty) => printer.ty(ty),
            Nested::Attribute(attr) => printer.attribute(attr),
        }
        let numbers = take(&mut printer.distinct_numbers);
        let mut distinct: Vec<Attribute> = numbers.keys().copied().collect();
        distinct.sort_unstable_by_key(|attr| numbers[attr]);
        printer.seen_resources.clear();
        PrintedFragment { text: take(&mut printer.out), resources: take(&mut printer.resources), distinct }
    }
}
