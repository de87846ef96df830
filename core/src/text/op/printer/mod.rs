//! The printer of ops, blocks and regions.
//!
//! A print has up to three passes: `namer` names all values, a dry run finds what gets an alias, and the last one writes.

mod attributes;
mod file;
mod given_names;
mod lines;
mod namer;
mod numbering;
mod operation;
mod regions;
mod users;

pub use namer::Names;
pub use regions::RegionStyle;

use std::io;

use crate::ir::{Block, Builtin, Dialect, DialectDef, Ir, Op, SideSet, Value};
use crate::text::Printer;
use numbering::{Numbering, Spelling};

/// Writes an op's own syntax: all that follows its name, starting with any space.
///
/// It derefs to the [`Printer`] of tokens, types and attributes. The op has been verified.
pub struct OpPrinter<'a> {
    printer: Printer<'a>,
    ir: &'a Ir,
    numbering: &'a Numbering,
    generic: bool,
    /// The op that is being written.
    op: Op,
    /// Whether that op's own syntax has given up.
    gave_up: bool,
    is_aside: bool,
    default_dialect: Option<&'static DialectDef>,
    indent: usize,
    depth: usize,
    /// During the dry run for aliases, the only ops that are worth a look. Skipping the rest saves 10 % in all.
    alias_users: Option<SideSet<Op>>,
    /// Whether this is the only thread at work, and so may start others.
    is_alone: bool,
    /// Takes the text in pieces; without one, it all stays in the printer.
    sink: Option<&'a mut (dyn io::Write + Send)>,
    /// How many bytes went to the sink.
    flushed: usize,
    failure: Option<io::Error>,
}

crate::support::debug::opaque_debug!(OpPrinter<'_>);

impl<'a> OpPrinter<'a> {
    fn new(printer: Printer<'a>, ir: &'a Ir, numbering: &'a Numbering, generic: bool, op: Op) -> Self {
        OpPrinter {
            printer,
            ir,
            numbering,
            generic,
            op,
            gave_up: false,
            is_aside: false,
            default_dialect: Some(Builtin::def()),
            indent: 0,
            depth: 0,
            alias_users: None,
            is_alone: true,
            sink: None,
            flushed: 0,
            failure: None,
        }
    }

    /// A printer of the same op with a text of its own, in which there are no aliases and regions are empty.
    pub(in crate::text::op) fn aside(&self) -> OpPrinter<'a> {
        let printer = Printer::new(self.context(), self.options);
        OpPrinter { is_aside: true, ..OpPrinter::new(printer, self.ir, self.numbering, false, self.op) }
    }

    /// The IR that is being written.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Has the op written in generic form instead, since its own syntax can't express it.
    /// Call it before writing any region.
    pub fn fall_back_to_generic(&mut self) {
        self.gave_up = true;
    }

    /// Writes the name of a value.
    pub fn operand(&mut self, value: Value) {
        match self.numbering.value(value) {
            Spelling::Member(index) => self.member(index),
            spelling => self.spell(spelling),
        }
    }

    #[inline(never)]
    fn member(&mut self, index: u32) {
        let member = self.numbering.member(index);
        self.spell(member.group);
        self.write("#");
        self.unsigned(member.position.into());
    }

    /// The name that `value` is written with, without its `%`. A hint may have been mended or numbered.
    pub fn operand_name(&mut self, value: Value) -> String {
        let start = self.out.len();
        self.operand(value);
        String::from_utf8_lossy(&self.out.split_off(start)).trim_start_matches('%').to_owned()
    }

    /// Writes the names of values, with commas between them.
    #[inline]
    pub fn operands(&mut self, values: &[Value]) {
        self.list(values, |p, &value| p.operand(value));
    }

    /// Writes the types of values, with commas between them.
    #[inline]
    pub fn types_of(&mut self, values: &[Value]) {
        self.list(values, |p, value| p.printer.ty(value.ty(p.ir)));
    }

    /// Writes `%a, %b : i32, f32`, or nothing for no values.
    pub fn typed_operands(&mut self, values: &[Value]) {
        if !values.is_empty() {
            self.operands(values);
            self.write(" : ");
            self.types_of(values);
        }
    }

    /// Writes `(input types) -> output types`.
    pub fn functional_type(&mut self, inputs: &[Value], outputs: &[Value]) {
        self.write("(");
        self.types_of(inputs);
        self.write(") -> ");
        if let [only] = outputs {
            return self.printer.result_types(&[only.ty(self.ir)]);
        }
        self.write("(");
        self.types_of(outputs);
        self.write(")");
    }

    /// Writes the name of a block.
    pub fn successor(&mut self, block: Block) {
        if let Some(name) = self.numbering.block_name(block) {
            self.write("^");
            return self.printer.out.extend_from_slice(name);
        }
        match self.numbering.block(block) {
            Some(number) => {
                self.write("^bb");
                self.unsigned(number.into());
            }
            None => self.write("^INVALIDBLOCK"),
        }
    }

    /// Starts a new line at the op's indentation.
    pub fn newline(&mut self) {
        self.write("\n");
        self.pad();
    }

    /// Runs `print` with the indentation one step deeper.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }

    /// Calls `print` for each item, with `, ` between them.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }

    #[inline]
    fn pad(&mut self) {
        self.printer.out.extend(std::iter::repeat_n(b' ', self.indent));
    }

    #[inline]
    fn spell(&mut self, spelling: Spelling) {
        match spelling {
            Spelling::Number(number) => {
                self.write("%");
                self.unsigned(number.into());
            }
            Spelling::Named(index) => {
                self.write("%");
                self.printer.out.extend_from_slice(self.numbering.name(index));
            }
            Spelling::Unknown | Spelling::Member(_) => self.write("<<UNKNOWN SSA VALUE>>"),
        }
    }
}

impl<'a> std::ops::Deref for OpPrinter<'a> {
    type Target = Printer<'a>;

    #[inline]
    fn deref(&self) -> &Printer<'a> {
        &self.printer
    }
}

impl std::ops::DerefMut for OpPrinter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}
