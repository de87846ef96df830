//! Each option and each kind of field, so that the lints see all code that the macros can write.

use framework::constraints::TypeAttrOf;
use framework::prelude::*;
use framework::text::{Names, Parser, Printer, UnresolvedOperand};
use framework::{Analyses, Text};

use crate::Pass;

/// A set of flags.
#[enum_def(dialect = Pass, name = "mode", flags, crate = framework)]
pub enum Mode {
    /// One.
    Fast,
    /// Another.
    Exact,
}

/// An enum with derives of its own.
#[enum_def(crate = framework)]
#[derive(Clone, Copy, Default, PartialOrd)]
pub enum Level {
    /// One.
    #[default]
    Low,
    /// Another.
    High,
}

/// A struct of parameters.
#[param_def(crate = framework)]
pub struct Bound {
    /// One.
    pub level: Level,
    /// Another.
    pub rest: Vec<Bound>,
}

/// A type with a format.
#[type_def(dialect = Pass, name = "box", format = "`<` struct($bounds, $size) `>` (custom<Label>($label)^)?", crate = framework)]
pub struct BoxType {
    /// A list.
    pub bounds: Vec<Bound>,
    /// A default.
    #[field(default = 1)]
    pub size: u64,
    /// An option.
    pub label: Option<Text>,
}

struct Label;

impl Label {
    #[expect(clippy::unnecessary_wraps)]
    fn parse(p: &mut Parser) -> Result<Option<Text>> {
        Ok(p.optional_string())
    }

    fn print(p: &mut Printer, label: Option<&Text>) {
        if let Some(label) = label {
            p.string(label);
        }
    }
}

/// An op with a format.
#[op(
    dialect = Pass,
    name = "all",
    traits = [Terminator],
    format = "$name (`,` $seed^)? `[` $operands `]` custom<Groups>($groups, type($groups), ref($seed), $exact)
              oilist(`count` $count | `mode` $mode) $level $type $region (`cases` $cases^)?
              $next `[` $others `]` attr-dict `->` type($results)",
    verify = Self::verify,
    verify_regions = Self::verify,
    verify_uses = Self::verify_uses,
    fold = Self::fold,
    names = Self::names,
    default_dialect = Pass,
    crate = framework
)]
pub struct AllOp {
    /// The names that other generators reserve are free here.
    #[field(reads, writes)]
    name: Operand<I32>,
    #[field(computed = Self::unchanged(name))]
    seed: Option<Operand>,
    #[field(same_type = r#type)]
    operands: Vec<Operand<F32>>,
    groups: Vec<Vec<Operand>>,
    exact: Attr<UnitAttr>,
    count: Option<Attr<I64Attr>>,
    #[field(default = Mode::Fast | Mode::Exact)]
    mode: Attr<Mode>,
    #[field(name = "optLevel", read_default = Level::Low)]
    level: Attr<Level>,
    r#type: Attr<TypeAttrOf>,
    #[field(hint = "all", allocates)]
    results: Vec<OpResult>,
    #[field(blocks = 0..=1, graph)]
    region: Region,
    cases: Vec<Region>,
    next: Successor,
    others: Vec<Successor>,
}

impl AllOp {
    fn verify(self, ir: &Ir) -> Result {
        ensure!(self.count(ir) != Some(0), "counts nothing");
        Ok(())
    }

    fn verify_uses(self, ir: &Ir, _: &mut Analyses) -> Result {
        self.verify(ir)
    }

    fn fold(self, adaptor: AllOpAdaptor<Option<Attribute>>, ir: &Ir) -> Option<Attribute> {
        adaptor.name().filter(|_| self.exact(ir))
    }

    fn names(self, ir: &Ir, names: &mut Names) {
        names.set(self.name(ir), "name");
    }

    fn unchanged(_: &Context, ty: Type) -> Type {
        ty
    }
}

struct Groups;

type Lists<T> = Vec<Vec<T>>;

impl Groups {
    fn parse(
        p: &mut OpParser,
        seed: Option<UnresolvedOperand>,
    ) -> Result<(Lists<UnresolvedOperand>, Lists<Type>, bool)> {
        p.expect("groups")?;
        Ok((Vec::new(), Vec::new(), seed.is_some()))
    }

    fn print(p: &mut OpPrinter, _: framework::Lists, _: &[Vec<Type>], _: Option<Value>, _: bool) {
        p.write("groups");
    }
}

/// An op with syntax of its own.
#[op(
    dialect = Pass,
    name = "zero",
    parse = Self::parse,
    print = Self::print,
    infer = Self::infer,
    compatible = Self::compatible,
    crate = framework
)]
pub struct ZeroOp {
    #[field(default = |_| Type::I32)]
    ty: Attr<TypeAttrOf>,
    result: OpResult,
}

impl ZeroOp {
    fn parse(p: &mut OpParser) -> Result<ZeroOpBuilder<'static>> {
        Ok(Self::build().ty(p.ty()?))
    }

    fn print(self, p: &mut OpPrinter) {
        let ty = self.ty(p.ir());
        p.write(" ");
        p.ty(ty);
    }

    fn infer(adaptor: ZeroOpAdaptor, _: &Ir) -> Result<Vec<Type>> {
        ensure!(adaptor.ty() != Type::NONE, "has no zero of that type");
        Ok(vec![adaptor.ty()])
    }

    fn compatible(_: &Context, inferred: &[Type], written: &[Type]) -> bool {
        inferred == written
    }
}

/// Private definitions whose methods nothing calls.
#[op(dialect = Pass, name = "unused", traits = [Unused], crate = framework)]
#[derive(Clone, Copy, Debug)]
struct UnusedOp {
    input: Option<Operand>,
    label: Option<Attr<StringAttr>>,
    body: Region,
}

#[interface(crate = framework)]
struct Unused {
    body: Region,
}
