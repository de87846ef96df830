//! A dialect with its own functions, calls and slots, which uses every hook of `--inline` and `--mem2reg`.

use odessa::FunctionType;
use odessa::constraints::{FlatSymbolRef, SymbolName, TypeAttrOf};
use odessa::inlining::{CallSite, Inliner};
use odessa::interfaces::{Call, Callee, Function, Symbol};
use odessa::prelude::*;
use odessa::slots::{Access, Slot, SlotAllocation, SlotUser};
use odessa::text::FunctionSyntax;
use odessa::traits::{IsolatedFromAbove, ReturnLike};

use super::transform;

#[dialect(name = "own", traits = [Inliner])]
pub struct Own;

impl Inliner for Own {
    fn may_move(&self, op: Op, _: &CallSite, ir: &Ir) -> bool {
        op.attr(ir, "own.pinned").is_none()
    }

    fn cast(&self, _: &Ir, value: Value, ty: Type) -> Option<OpState<'static>> {
        (ty != Type::F64).then(|| CastOp::build(value).result(ty).into())
    }

    fn adjust(&self, body: Region, _: &CallSite, ir: &mut Ir) -> Result {
        let start = InsertPoint::Start(body.entry(ir).unwrap());
        let arguments = body.arguments(ir).to_vec();
        Builder::new(ir, start).create(NoteOp::build(arguments)).map(drop)
    }
}

#[op(dialect = Own, name = "func", traits = [IsolatedFromAbove, Symbol, Function], parse = FunctionSyntax::parse, print = FunctionSyntax::print)]
pub struct FuncOp {
    sym_name: Attr<SymbolName>,
    function_type: Attr<TypeAttrOf<FunctionType>>,
    body: Region,
}

impl Function for FuncOp {}

impl Symbol for FuncOp {
    fn is_discardable(&self, ir: &Ir) -> bool {
        self.attr(ir, "own.internal").is_some()
    }
}

#[op(dialect = Own, name = "return", traits = [Terminator, ReturnLike], format = "$value attr-dict `:` type($value)")]
pub struct ReturnOp {
    value: Operand,
}

#[op(dialect = Own, name = "call", traits = [Call], format = "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)")]
pub struct CallOp {
    callee: Attr<FlatSymbolRef>,
    operands: Vec<Operand>,
    result: OpResult,
}

impl Call for CallOp {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Symbol(self.callee_attr(ir))
    }

    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.operands(ir)
    }
}

#[op(dialect = Own, name = "cast", format = "$input attr-dict `:` type($input) `to` type($result)")]
pub struct CastOp {
    input: Operand,
    result: OpResult,
}

#[op(dialect = Own, name = "note", format = "`(` $values `:` type($values) `)` attr-dict")]
pub struct NoteOp {
    values: Vec<Operand>,
}

#[op(dialect = Own, name = "slot", traits = [SlotAllocation], format = "attr-dict")]
pub struct SlotOp {
    pointer: OpResult<Index>,
}

impl SlotAllocation for SlotOp {
    fn slot(&self, ir: &Ir) -> Option<Slot> {
        Some(Slot { pointer: self.pointer(ir), ty: Type::I32 })
    }

    fn initial_value(&self, b: &mut Builder<'_>, slot: Slot) -> Result<Value> {
        odessa_dialects::arith::ConstantOp::int(b, slot.ty, 0)
    }
}

/// Does with a slot what `kind` says.
#[op(dialect = Own, name = "use", traits = [SlotUser], format = "$kind `(` $operands `)` attr-dict `:` functional-type($operands, $results)")]
pub struct UseOp {
    kind: Attr<SymbolName>,
    operands: Vec<Operand>,
    results: Vec<OpResult>,
}

impl SlotUser for UseOp {
    fn access(&self, ir: &Ir, _: Slot) -> Option<Access> {
        Some(match self.kind(ir).as_str() {
            "load" => Access::Load,
            "add" => Access::Update,
            "alias" => Access::Alias,
            "end" => Access::Marker,
            "watch" => Access::Watch,
            _ => return None,
        })
    }

    fn loaded(&self, b: &mut Builder<'_>, _: Slot, held: Value) -> Result<Value> {
        let ty = self.results(b)[0].ty(b);
        b.value(CastOp::build(held).result(ty))
    }

    fn stored(&self, b: &mut Builder<'_>, _: Slot, held: Option<Value>) -> Result<Value> {
        let more = self.operands(b)[1];
        b.value(odessa_dialects::arith::AddIOp::build(held.unwrap(), more))
    }

    fn describe(&self, b: &mut Builder<'_>, _: Slot, held: Value) -> Result {
        b.create(NoteOp::build([held])).map(drop)
    }
}

/// The ops within the functions of `program` after `pass`, on one line.
fn bodies(program: &str, pass: &str) -> String {
    let text = transform(program, &[pass]);
    text.lines().filter(|line| line.starts_with("    ")).map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_dialect_casts_adjusts_and_refuses_an_inlining() {
    let program = "own.func @same(%x: i32) -> i32 attributes {own.internal} { own.return %x : i32 }
        own.func @main(%x: i8) -> i64 { %r = own.call @same(%x) : (i8) -> i64  own.return %r : i64 }";
    assert_eq!(
        bodies(program, "--inline"),
        "%0 = own.cast %arg0 : i8 to i32; own.note(%0 : i32); %1 = own.cast %0 : i32 to i64; own.return %1 : i64"
    );
    for refused in [program.replace("i64", "f64"), program.replace("return %x", "return %x {own.pinned}")] {
        assert!(bodies(&refused, "--inline").contains("own.call"));
    }
}

#[test]
fn a_slot_goes_with_its_aliases_markers_and_partial_stores() {
    let program = "own.func @f(%x: i32) -> f32 {
          %slot = own.slot
          %alias = own.use @alias(%slot) : (index) -> index
          own.use @watch(%slot) : (index) -> ()
          own.use @add(%alias, %x) : (index, i32) -> ()
          %r = own.use @load(%slot) : (index) -> f32
          own.use @end(%alias) : (index) -> ()
          own.return %r : f32
        }";
    assert_eq!(
        bodies(program, "--mem2reg"),
        "%c0_i32 = arith.constant 0 : i32; %0 = arith.addi %c0_i32, %arg0 : i32; own.note(%0 : i32); \
         %1 = own.cast %0 : i32 to f32; own.return %1 : f32"
    );
    let volatile = program.replace("@end", "@volatile");
    assert_eq!(transform(&volatile, &["--mem2reg"]), transform(&volatile, &[]));
}

#[type_def(dialect = Own, name = "named", format = "`<` $name (`=` $parts^)? `>`")]
pub struct NamedType {
    pub name: String,
    #[field(body)]
    pub parts: Option<Vec<Type>>,
}

#[test]
fn a_symbol_in_a_recursive_type_is_a_use_that_can_not_be_renamed() -> Result {
    let mut ir = Ir::new(&Context::new());
    let module = ir.parse(
        r#"func.func private @f() attributes {my.self = @f}
        func.func private @g(!own.named<"list" = [!own.named<"list">, tensor<1xi8, @f>]>)"#,
    )?;
    let before = module.display(&ir).to_string();
    let mut symbols = odessa::symbols::SymbolIndex::new(*module, &ir);
    let function = symbols.get(*module, "f", &ir).unwrap();
    assert_eq!(symbols.users(function, &ir).len(), 2);
    let error = symbols.rename(function, "h", &mut ir).unwrap_err();
    assert!(error.to_string().contains("can't replace inside the named type"), "{error}");
    assert_eq!(module.display(&ir).to_string(), before);
    Ok(())
}
