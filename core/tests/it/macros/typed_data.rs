//! Types and attributes with typed parameters, bodies, shapes, symbols and attached interfaces.

use odessa::constraints::{DenseI64Array, FlatSymbolRef, Has, Rank, ShapedOf, TensorOf, TypeOf};
use odessa::prelude::*;
use odessa::shapes::{Shaped, TensorEncoding};
use odessa::traits::SameOperandsAndResultShape;
use odessa::{Analyses, Builtin, Dim, IntegerAttr, IntegerType, Nested, TypeKind};

use crate::support::{assert_says, ops_named, parse, try_parse};

#[dialect(name = "rich")]
pub struct Rich;

#[attr_def(dialect = Rich, name = "scope", format = "`<` struct(params) `>`")]
pub struct ScopeAttr {
    pub depth: Attr<IntegerAttr>,
    pub parent: Option<Attr<ScopeAttr>>,
}

#[type_def(dialect = Rich, name = "cell", format = "`<` $width `>`")]
pub struct CellType {
    pub width: u8,
}

#[type_def(dialect = Rich, name = "sheet", format = "`<` $first `,` qualified($second) $sizes `[` $rest `]` `>`")]
pub struct SheetType {
    pub first: TypeOf<CellType>,
    #[field(constraint = CellType)]
    pub second: Type,
    pub sizes: Attr<DenseI64Array>,
    #[field(constraint = AnyOf<(F32, Index)>)]
    pub rest: Vec<Type>,
}

fn reprinted(cx: &Context, ty: &str) -> String {
    Type::parse(cx, ty).unwrap().display(cx).to_string()
}

#[test]
fn a_typed_parameter_loses_its_prefix_and_gives_its_value() -> Result {
    let cx = Context::new();
    let short = "!rich.sheet<<1>, !rich.cell<2> [3, 4][f32, index]>";
    assert_eq!(reprinted(&cx, "!rich.sheet<!rich.cell<1>, <2> array<i64: 3, 4> [f32, index]>"), short);
    let sheet = Type::parse(&cx, short)?.get::<SheetType>(&cx).unwrap();
    assert_eq!((sheet.first.value(&cx).width, sheet.sizes.value(&cx)), (1, vec![3, 4]));

    let nested = "#rich.scope<depth = 2 : i8, parent = <depth = 1 : i8>>";
    assert_eq!(Attribute::parse(&cx, nested)?.display(&cx).to_string(), nested);
    Ok(())
}

#[test]
fn a_constraint_is_checked_however_the_value_is_made() -> Result {
    let cx = Context::new();
    let error = Type::parse(&cx, "!rich.sheet<<1>, <2> [] [i8]>").unwrap_err();
    assert_says(&error, "parameter 'rest' must be f32 or index, but got 'i8'");
    assert_says(&TypeOf::<CellType>::cast(&cx, Type::I8).unwrap_err(), "must be !rich.cell, but got 'i8'");

    let sheet = Type::parse(&cx, "!rich.sheet<<1>, <2> [] []>")?;
    let first = *TypeOf::new(&cx, CellType { width: 1 })?;
    let replaced = sheet.replace(&cx, |part| (part == first.into()).then_some(Type::I8.into()));
    assert_says(&replaced.unwrap_err(), "parameter 'first' must be !rich.cell");
    Ok(())
}

#[type_def(dialect = Rich, name = "record", format = "`<` $name (`=` $fields^)? `>`")]
pub struct RecordType {
    pub name: String,
    #[field(body)]
    pub fields: Option<Vec<Type>>,
}

#[test]
fn types_that_hold_each_other_are_printed_read_and_walked() -> Result {
    let even = r#"!rich.record<"even" = [tuple<!rich.record<"odd" = [i1, !rich.record<"even">]>>]>"#;
    let odd = r#"!rich.record<"odd" = [i1, !rich.record<"even" = [tuple<!rich.record<"odd">>]>]>"#;
    let (ir, module) = parse(&format!("%0:2 = \"x.values\"() : () -> ({even}, !rich.record<\"odd\">)"));
    let printed = module.display(&ir).to_string();
    assert!(printed.contains(&format!("({even}, {odd})")), "{printed}");
    let (again, module) = parse(&printed);
    assert_eq!(module.display(&again).to_string(), printed);

    let ty = Type::parse(&ir, even)?;
    assert_eq!(ty.walk(&ir).count(), 4);
    assert_eq!(ty.replace(&ir, |_| None)?, ty);
    let widen = |part| (part == Nested::Type(Type::I1)).then_some(Type::I8.into());
    assert_says(&ty.replace(&ir, widen).unwrap_err(), "can't replace inside the named type");
    let other = Type::new(&ir, RecordType { name: "even".into(), fields: Some(Vec::new()) });
    assert_says(&other.unwrap_err(), "a named type keeps its first body");
    Ok(())
}

#[interface(on = Type)]
pub trait Measured {
    fn unit() -> &'static str;
    fn size(&self) -> u32;
}

#[attach]
impl Measured for IntegerType {
    fn unit() -> &'static str {
        "bits"
    }

    fn size(&self) -> u32 {
        self.width
    }
}

#[attach]
impl Measured for RecordType {
    fn unit() -> &'static str {
        "fields"
    }

    fn size(&self) -> u32 {
        self.fields.as_ref().map_or(0, |fields| fields.len() as u32)
    }
}

#[interface(on = Attribute)]
pub trait Labelled {
    fn label(&self) -> &str;
}

#[attach]
impl Labelled for StringAttr {
    fn label(&self) -> &str {
        &self.value
    }
}

#[interface(on = Dialect)]
pub trait Owned {
    fn owner(&self) -> &str;
}

#[attach]
impl Owned for Builtin {
    fn owner(&self) -> &str {
        "everyone"
    }
}

#[op(dialect = Rich, name = "pack")]
pub struct PackOp {
    items: Operand<AnyOf<(TensorOf<dyn Measured>, Has<dyn Measured>)>>,
    label: Attr<dyn Labelled>,
}

#[test]
fn interfaces_are_attached_to_types_attributes_and_dialects() -> Result {
    let (mut ir, module) = parse(
        r#"%0 = "x.value"() : () -> tensor<2xi4>
           "rich.pack"(%0) <{label = "box"}> : (tensor<2xi4>) -> ()"#,
    );
    let pack = ops_named(module, "rich.pack", &ir)[0].cast::<PackOp>(&ir).unwrap();
    assert_eq!(pack.label(&ir).label(), "box");
    assert_says(
        &pack.set_label(&mut ir, Attribute::UNIT).unwrap_err(),
        "must be an attribute that has Labelled",
    );

    let size = |ty: Type| ty.interface::<dyn Measured>(&ir).map(Measured::size);
    assert_eq!([Type::I16, Type::F32].map(size), [Some(16), None]);
    let record = Type::parse(&ir, r#"!rich.record<"late">"#)?;
    assert_eq!(size(record), Some(0));
    Type::parse(&ir, r#"!rich.record<"late" = [i1, i1]>"#)?;
    assert_eq!(size(record), Some(2));

    assert_eq!(IntegerType::def().statics::<dyn Measured>().map(MeasuredStatics::unit), Some("bits"));
    assert_eq!(Builtin::def().interface::<dyn Owned>().map(Owned::owner), Some("everyone"));
    Ok(())
}

#[type_def(dialect = Rich, name = "grid", traits = [Shaped], format = "`<` `[` $sizes `]` $element `>`")]
pub struct GridType {
    pub sizes: Vec<Dim>,
    pub element: Type,
}

impl Shaped for GridType {
    fn shape(&self) -> Option<&[Dim]> {
        Some(&self.sizes)
    }

    fn element_type(&self) -> Type {
        self.element
    }

    fn with(&self, cx: &Context, shape: Option<&[Dim]>, element: Type) -> Result<Type> {
        Type::new(cx, GridType { sizes: shape.unwrap_or_default().to_vec(), element })
    }
}

#[op(dialect = Rich, name = "test", traits = [SameOperandsAndResultShape], format = "$input attr-dict `:` type($input)")]
pub struct TestOp {
    input: Operand<AllOf<(ShapedOf<AnyFloat>, Rank<2>)>>,
    #[field(computed = odessa::constraints::bool_like(input))]
    mask: OpResult,
}

#[test]
fn a_dialects_shaped_type_meets_the_constraints_on_shapes() {
    let text = |ty| format!("%0 = \"x.value\"() : () -> {ty}  %1 = rich.test %0 : {ty}");
    let (mut ir, module) = parse(&text("!rich.grid<[2, ?] f32>"));
    let mask = ops_named(module, "rich.test", &ir)[0].results(&ir)[0].ty(&ir);
    assert_eq!(mask.display(&ir).to_string(), "!rich.grid<[2, ?] i1>");
    assert_eq!(mask.with_shape(&ir, [3]).unwrap().display(&ir).to_string(), "!rich.grid<[3] i1>");
    assert_says(&try_parse(&mut ir, &text("!rich.grid<[2] f32>")).err().unwrap(), "of rank 2");
}

#[attr_def(dialect = Rich, name = "order", traits = [TensorEncoding], verify_uses = Self::verify_uses, format = "`<` $rank `by` $function `>`")]
pub struct OrderAttr {
    pub rank: usize,
    pub function: Attr<FlatSymbolRef>,
}

impl TensorEncoding for OrderAttr {
    fn verify_encoding(&self, _: &Context, shape: &[Dim], _: Type) -> Result {
        ensure!(shape.len() == self.rank, "this order is for rank {}", self.rank);
        Ok(())
    }
}

impl OrderAttr {
    fn verify_uses(&self, user: Op, ir: &Ir, analyses: &mut Analyses) -> Result {
        let name = self.function.value(ir);
        ensure!(analyses.symbol(user, name, ir).is_some(), "is ordered by '{name}', which is not defined");
        Ok(())
    }
}

#[test]
fn an_encoding_checks_its_tensor_and_the_symbol_that_it_names() {
    let mut ir = Ir::new(&Context::new());
    assert_says(
        &Type::parse(&ir, "tensor<4xf32, #rich.order<2 by @f>>").unwrap_err(),
        "this order is for rank 2",
    );
    let user = r#"%0 = "x.value"() : () -> tuple<tensor<4xf32, #rich.order<1 by @f>>>"#;
    assert!(try_parse(&mut ir, &format!("module @f {{}}  {user}")).is_ok());
    // The same type is fine in one table and not in the next.
    let error =
        try_parse(&mut ir, &format!("module @f {{}}  {user}\nmodule {{ {} }}", user.replace("%0", "%1")))
            .err()
            .unwrap();
    assert_says(&error, "test.mlir:2:15: error: 'x.value' op is ordered by 'f', which is not defined");
}
