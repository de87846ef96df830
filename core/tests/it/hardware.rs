//! A dialect unlike the shipped ones: graph regions, named ports, struct types and symbols.
//! `tests/mlir/hardware.mlir` uses it.

use odessa::constraints::{FlatSymbolRef, SymbolName, TypeAttrOf};
use odessa::interfaces::Symbol;
use odessa::prelude::*;
use odessa::text::{Names, Parser, Printer, RegionStyle};
use odessa::traits::{HasParent, IsolatedFromAbove, SingleBlockImplicitTerminator};
use odessa::{Analyses, Text};

#[dialect(name = "chip")]
struct Chip;

/// A member of a struct, or a port of a module.
#[param_def(parse = Self::parse, print = Self::print)]
struct Member {
    name: Text,
    ty: Type,
}

impl Member {
    fn parse(p: &mut Parser<'_>) -> Result<Member> {
        let name = p.keyword_or_string()?;
        p.expect(":")?;
        Ok(Member { name, ty: p.ty()? })
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.keyword_or_string(&self.name);
        p.write(": ");
        p.ty(self.ty);
    }
}

fn types(members: &[Member]) -> Vec<Type> {
    members.iter().map(|member| member.ty).collect()
}

#[type_def(dialect = Chip, name = "struct", verify = Self::check)]
struct StructType {
    members: Vec<Member>,
}

impl StructType {
    fn check(&self, _: &Context) -> Result {
        for (at, member) in self.members.iter().enumerate() {
            ensure!(
                self.members[..at].iter().all(|other| other.name != member.name),
                "'{}' is there twice",
                member.name
            );
        }
        Ok(())
    }
}

#[type_def(dialect = Chip, name = "ports", format = "`<` `(` $inputs `)` `->` `(` $outputs `)` `>`")]
struct PortsType {
    inputs: Vec<Member>,
    outputs: Vec<Member>,
}

#[op(
    dialect = Chip,
    name = "module",
    traits = [SingleBlockImplicitTerminator<OutputOp>, IsolatedFromAbove, Symbol],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    names = Self::name_inputs,
    default_dialect = Chip
)]
struct UnitOp {
    sym_name: Attr<SymbolName>,
    ports: Attr<TypeAttrOf<PortsType>>,
    #[field(blocks = 1, graph)]
    body: Region,
}

impl Symbol for UnitOp {}

impl UnitOp {
    fn signature(self, ir: &Ir) -> &PortsType {
        self.ports(ir).get(ir).unwrap()
    }

    fn check(self, ir: &Ir) -> Result {
        let (expected, found) = (types(&self.signature(ir).inputs), ir.types_of(self.body(ir).arguments(ir)));
        ensure!(expected == found, "has the inputs {expected}, but its body takes {found}");
        Ok(())
    }

    fn name_inputs(self, ir: &Ir, names: &mut Names) {
        for (&argument, port) in self.body(ir).arguments(ir).iter().zip(&self.signature(ir).inputs) {
            names.set(argument, &port.name);
        }
    }

    /// An input is called as its value is, unless a string after the value says otherwise.
    fn parse(p: &mut OpParser<'_>) -> Result<UnitOpBuilder<'static>> {
        let (name, mut inputs) = (p.symbol_name()?, Vec::new());
        let arguments = p.delimited("(", ")", |p| {
            let mut argument = p.argument(Type::NONE)?;
            let name = p.optional_string().unwrap_or_else(|| p.operand_name(argument.name()).into());
            p.expect(":")?;
            argument.ty = p.ty()?;
            inputs.push(Member { name, ty: argument.ty });
            Ok(argument)
        })?;
        p.expect("->")?;
        let outputs = p.delimited("(", ")", |p| Member::parse(p))?;
        p.op_attrs_with_keyword()?;
        let ports = Type::new(p.context(), PortsType { inputs, outputs })?;
        Ok(UnitOp::build(name, ports).body(p.terminated_region(&arguments)?))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.symbol_name(self.sym_name(ir));
        p.write("(");
        p.list(self.body(ir).arguments(ir).iter().zip(&self.signature(ir).inputs), |p, (&argument, port)| {
            p.operand(argument);
            if p.operand_name(argument) != *port.name {
                p.write(" ");
                p.string(&port.name);
            }
            p.write(": ");
            p.ty(port.ty);
        });
        p.write(") -> (");
        p.list(&self.signature(ir).outputs, |p, port| port.print(p));
        p.write(")");
        p.op_attrs_with_keyword(&["sym_name", "ports"]);
        p.write(" ");
        p.region(self.body(ir), RegionStyle::UNLABELLED.without_implicit_terminator());
    }
}

#[op(
    dialect = Chip,
    name = "output",
    traits = [HasParent<UnitOp>, Terminator],
    format = "attr-dict ($values^ `:` type($values))?",
    verify = Self::check
)]
struct OutputOp {
    values: Vec<Operand>,
}

impl OutputOp {
    fn check(self, ir: &Ir) -> Result {
        let unit = self.parent(ir).and_then(|parent| parent.cast::<UnitOp>(ir)).unwrap();
        let (expected, found) = (types(&unit.signature(ir).outputs), ir.types_of(self.values(ir)));
        ensure!(expected == found, "drives {found}, but the outputs are {expected}");
        Ok(())
    }
}

#[op(
    dialect = Chip,
    name = "instance",
    format = "$unit `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)",
    verify_uses = Self::check
)]
struct InstanceOp {
    unit: Attr<FlatSymbolRef>,
    inputs: Vec<Operand>,
    outputs: Vec<OpResult>,
}

impl InstanceOp {
    fn check(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let name = self.unit(ir);
        let unit = analyses.symbol(*self, name, ir).and_then(|symbol| symbol.cast::<UnitOp>(ir));
        let Some(ports) = unit.map(|unit| unit.signature(ir)) else {
            bail!("refers to '@{name}', which is no module")
        };
        let fits = types(&ports.inputs) == ir.types_of(self.inputs(ir))
            && types(&ports.outputs) == ir.types_of(self.outputs(ir));
        ensure!(fits, "does not fit the ports of '@{name}'");
        Ok(())
    }
}

#[op(dialect = Chip, name = "get", traits = [Pure], format = "$input `[` $member `]` attr-dict `:` type($input)", infer = Self::infer)]
struct GetOp {
    input: Operand<StructType>,
    member: Attr<StringAttr>,
    result: OpResult,
}

impl GetOp {
    fn infer(op: GetOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        let members = &op.input().ty(ir).get::<StructType>(ir).unwrap().members;
        let Some(found) = members.iter().find(|member| *member.name == *op.member()) else {
            bail!("finds no member '{}' in {}", op.member(), op.input().ty(ir))
        };
        Ok(vec![found.ty])
    }
}
