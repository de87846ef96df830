//! Builders, adaptors and inference.

use odessa::constraints::{TensorOf, element_type};
use odessa::prelude::*;
use odessa::traits::SingleBlockImplicitTerminator;

use crate::support::{assert_says, module_with_values};

#[dialect(name = "build")]
struct Building;

#[op(dialect = Building, name = "sample")]
struct SampleOp {
    points: Vec<Operand<F32>>,
    seed: Option<Operand<I64>>,
    label: Attr<StringAttr>,
    count: OpResult<Index>,
}

#[op(dialect = Building, name = "first")]
struct FirstOp {
    list: Operand<TensorOf>,
    #[field(computed = element_type(list))]
    element: OpResult,
}

#[op(dialect = Building, name = "pair", infer = Self::infer)]
struct PairOp {
    half: Operand<AnyInteger>,
    pair: OpResult,
}

impl PairOp {
    fn infer(op: PairOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        let width = op.half().ty(ir).int_width(ir).expect("the operand's constraint has been checked");
        Ok(vec![Type::integer(ir, 2 * width)])
    }
}

#[op(dialect = Building, name = "open")]
struct OpenOp {
    result: OpResult,
}

#[op(dialect = Building, name = "scope", traits = [SingleBlockImplicitTerminator<EndOp>])]
struct ScopeOp {
    body: Region,
}

#[op(dialect = Building, name = "end", traits = [Terminator])]
struct EndOp {}

fn at_end<'a>(ir: &'a mut Ir, module: ModuleOp) -> Builder<'a> {
    let end = InsertPoint::End(module.body_block(ir));
    Builder::new(ir, end)
}

#[test]
fn result_types_come_from_constraints_relations_and_functions() -> Result {
    let (mut ir, module, values) = module_with_values("tensor<2xi16>, f32");
    let b = &mut at_end(&mut ir, module);
    let element = b.value(FirstOp::build(values[0]))?;
    let pair = b.value(PairOp::build(element))?;
    let count = b.value(SampleOp::build([values[1]], "x"))?;
    assert_eq!([element, pair, count].map(|value| value.ty(b)), [Type::I16, Type::I32, Type::INDEX]);
    assert_says(&b.create(OpenOp::build()).unwrap_err(), "needs the type of result 'result'");
    assert_says(
        &b.create(PairOp::build(values[1])).unwrap_err(),
        "operand 'half' must be an integer, but got 'f32'",
    );
    module.verify(b)?;

    b.create(PairOp::build(element).pair(Type::I64))?;
    assert_says(
        &module.verify(b).unwrap_err(),
        "has the result types ('i64'), but its other fields give ('i32')",
    );
    Ok(())
}

#[test]
fn an_op_built_in_rust_is_located_at_its_caller() {
    let (mut ir, module, values) = module_with_values("i1");
    let (_, line) = (at_end(&mut ir, module).create(SampleOp::build([values[0]], "x")).unwrap(), line!());
    let error = module.verify(&ir).unwrap_err();
    assert!(error.to_string().starts_with(&format!("{}:{line}:", file!())), "{error}");
    assert_says(&error, "error: 'build.sample' op operand 'points' #0 must be f32, but got 'i1'");
}

#[test]
fn a_closure_fills_a_region_which_gets_its_terminator() -> Result {
    let (mut ir, module, _) = module_with_values("");
    let fill = |b: &mut Builder<'_>, arguments: &[Value]| b.create(PairOp::build(arguments[0])).map(|_| ());
    let scope = at_end(&mut ir, module).create(ScopeOp::build().body_with([Type::I8], fill))?;
    assert_eq!(
        scope.body(&ir).ops(&ir).map(|op| op.name(&ir)).collect::<Vec<_>>(),
        ["build.pair", "build.end"]
    );
    module.verify(&ir).map(|_| ())
}

#[test]
fn a_failure_leaves_no_op_block_or_use() {
    let (mut ir, module, values) = module_with_values("i8");
    let (before, mut inner) = (module.display(&ir).to_string(), None);
    let failing = ScopeOp::build().body_with([], |b, _| {
        let op = b.create(PairOp::build(values[0]))?;
        inner = Some((op, op.block(b).unwrap()));
        bail!("gives up")
    });
    assert_says(&at_end(&mut ir, module).create(failing).unwrap_err(), "'build.scope' op gives up");
    let (op, block) = inner.unwrap();
    assert!(op.is_erased(&ir) && block.is_erased(&ir) && !values[0].is_used(&ir));
    assert_eq!(module.display(&ir).to_string(), before);
}

#[test]
fn the_dynamic_builder_and_the_adaptor_make_the_same_checks() -> Result {
    let (mut ir, module, values) = module_with_values("f32, f32, i64");
    let unlabelled = |ir: &Ir| {
        OpState::named(ir, "build.sample")
            .map(|op| op.operand_field("seed", [values[2]]).operand_field("points", values[..2].to_vec()))
    };
    let mut state = unlabelled(&ir)?;
    let error = SampleOpAdaptor::verify(&mut state, &mut ir).map(|_| ()).unwrap_err();
    assert_says(&error, "'build.sample' op requires attribute 'label'");
    assert_says(
        &at_end(&mut ir, module).create(state).unwrap_err(),
        "'build.sample' op requires attribute 'label'",
    );

    let mut state = unlabelled(&ir)?.attr("label", Attribute::string(&ir, "x"));
    let adaptor = SampleOpAdaptor::verify(&mut state, &mut ir)?;
    assert_eq!((adaptor.points(), adaptor.seed(), adaptor.label()), (&values[..2], Some(values[2]), "x"));
    let op = at_end(&mut ir, module).create(state)?.cast::<SampleOp>(&ir).unwrap();
    assert_eq!(op.adaptor_with(&ir, &['a', 'b', 'c']).unwrap().seed(), Some('c'));
    assert!(op.adaptor_with(&ir, &['a']).is_none());
    Ok(())
}

#[test]
fn changes_keep_the_shape() -> Result {
    let (mut ir, module, values) = module_with_values("f32, i64");
    let op = at_end(&mut ir, module).create(SampleOp::build([values[0]], "x"))?;
    assert_says(
        &op.set_attr(&mut ir, "label", Attribute::TRUE).unwrap_err(),
        "'label' must be a string, but got true",
    );
    assert_says(&op.remove_attr(&mut ir, "label").unwrap_err(), "requires attribute 'label'");
    assert_says(&op.set_attr(&mut ir, "operandSegmentSizes", Attribute::UNIT).unwrap_err(), "derives");
    assert_says(&op.set_operand_field(&mut ir, 1, &values).unwrap_err(), "can't hold a list of 2 in 'seed'");
    assert_eq!((op.label(&ir), op.seed(&ir)), ("x", None));
    Ok(())
}
