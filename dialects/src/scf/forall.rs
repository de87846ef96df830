//! The parallel loop whose iterations each write a part of its results.

use odessa::constraints::{ArrayOf, DenseI64Array, RankedTensorOf};
use odessa::interfaces::{DestinationStyle, InParallel, Loop, Mixed};
use odessa::prelude::*;
use odessa::text::{DynamicIndexList, RegionStyle};
use odessa::traits::{
    AutomaticAllocationScope, HasParent, NoRegionArguments, NoTerminator, RecursiveMemoryEffects,
    SingleBlock, SingleBlockImplicitTerminator,
};

use super::{BODY, Scf, check_arguments, print_result_list};

/// An attribute that says which processing unit runs one dimension of an `scf.forall`.
#[attr_trait]
pub struct LoopMapping;

odessa::attr_constraint! {
    /// An attribute with the trait [`LoopMapping`](struct@LoopMapping).
    pub AnyLoopMapping = "a loop mapping", |cx, attr| attr.has::<LoopMapping>(cx);
}

/// A nest of loops whose iterations run at once, and each write a part of the shared outputs.
///
/// It is no `RegionBranch`, since its results are merged and not forwarded.
///
/// ```mlir
/// %r = scf.forall (%i) in (8) shared_outs(%out = %init) -> (tensor<8xf32>) {
///   scf.forall.in_parallel {
///     tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
///   }
/// }
/// ```
#[op(
    dialect = Scf,
    name = "forall",
    traits = [
        SingleBlockImplicitTerminator<InParallelOp>, AutomaticAllocationScope, RecursiveMemoryEffects, Loop,
        DestinationStyle
    ],
    parse = Self::parse,
    print = Self::print,
    infer = Self::infer,
    verify = Self::check
)]
pub struct ForallOp {
    /// The lower bounds that are not constants.
    #[field(name = "dynamicLowerBound")]
    lower_bounds: Vec<Operand<Index>>,
    /// The upper bounds that are not constants.
    #[field(name = "dynamicUpperBound")]
    upper_bounds: Vec<Operand<Index>>,
    /// The steps that are not constants.
    #[field(name = "dynamicStep")]
    steps: Vec<Operand<Index>>,
    /// All lower bounds, the dynamic ones marked.
    #[field(name = "staticLowerBound")]
    static_lower_bounds: Attr<DenseI64Array>,
    /// All upper bounds, the dynamic ones marked.
    #[field(name = "staticUpperBound")]
    static_upper_bounds: Attr<DenseI64Array>,
    /// All steps, the dynamic ones marked.
    #[field(name = "staticStep")]
    static_steps: Attr<DenseI64Array>,
    /// What the results are, where no iteration writes.
    outputs: Vec<Operand<RankedTensorOf>>,
    /// For each dimension, what runs it.
    mapping: Option<Attr<ArrayOf<AnyLoopMapping>>>,
    /// The outputs with all writes applied.
    results: Vec<OpResult>,
    /// The body, which takes the induction variables and the shared outputs.
    #[field(name = "region", blocks = 1)]
    body: Region,
}

impl ForallOp {
    /// A builder from lower bounds, upper bounds and steps that are each a constant or a value.
    pub fn build_mixed<'a>(
        bounds: [Vec<Mixed>; 3],
        outputs: impl IntoIterator<Item = Value>,
    ) -> ForallOpBuilder<'a> {
        let [(static_lower, lower), (static_upper, upper), (static_steps, steps)] = bounds.map(Mixed::split);
        ForallOp::build(lower, upper, steps, static_lower, static_upper, static_steps, outputs)
    }

    /// Its lower bounds, upper bounds and steps.
    pub fn bounds(self, ir: &Ir) -> [Vec<Mixed>; 3] {
        self.lists(ir).map(|(statics, values)| Mixed::join(&statics, values))
    }

    fn lists(self, ir: &Ir) -> [(Vec<i64>, &[Value]); 3] {
        [
            (self.static_lower_bounds(ir), self.lower_bounds(ir)),
            (self.static_upper_bounds(ir), self.upper_bounds(ir)),
            (self.static_steps(ir), self.steps(ir)),
        ]
    }

    fn infer(op: ForallOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        Ok(ir.types_of(op.outputs()))
    }

    fn check(self, ir: &Ir) -> Result {
        let rank = self.static_lower_bounds(ir).len();
        let outputs = self.outputs(ir);
        let results = self.results(ir).len();
        ensure!(outputs.len() == results, "has {} shared outputs, but {results} results", outputs.len());
        check_arguments(self.body(ir), &[vec![Type::INDEX; rank], ir.types_of(outputs)].concat(), ir)?;
        let mapped = self.mapping(ir).map_or(0, |mapping| mapping.len());
        ensure!(mapped == 0 || mapped == rank, "has {rank} dimensions, but a mapping for {mapped}");
        for (name, (statics, values)) in
            ["lower bounds", "upper bounds", "steps"].into_iter().zip(self.lists(ir))
        {
            ensure!(statics.len() == rank, "has {rank} dimensions, but {} {name}", statics.len());
            Mixed::verify(name, &statics, values)?;
        }
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<ForallOpBuilder<'static>> {
        let mut arguments = p.delimited("(", ")", |p| p.argument(Type::INDEX))?;
        let is_normal = p.peek("in");
        let mut list = |before| -> Result<Vec<Mixed>> {
            p.expect(before)?;
            let (operands, statics) = DynamicIndexList::parse_between(p, "(", ")")?;
            let values = p.resolve_each(&operands, Type::INDEX)?;
            Mixed::verify("bounds", &statics, &values)?;
            Ok(Mixed::join(&statics, &values))
        };
        let all = |constant| vec![Mixed::Static(constant); arguments.len()];
        let bounds =
            if is_normal { [all(0), list("in")?, all(1)] } else { [list("=")?, list("to")?, list("step")?] };
        let mut outputs = Vec::new();
        let mut types = Vec::new();
        if p.eat("shared_outs") {
            let initializers = p.initializers()?;
            types = p.optional_arrow_types()?;
            let (shared, values) = p.initialize(initializers, &types)?;
            arguments.extend(shared);
            outputs = values;
        }
        let body = p.terminated_region(&arguments)?;
        p.op_attrs()?;
        Ok(ForallOp::build_mixed(bounds, outputs).results(types).body(body))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" (");
        p.operands(self.induction_variables(ir));
        p.write(")");
        let [lower, _, steps] = self.bounds(ir);
        let all = |list: &[Mixed], constant| list.iter().all(|entry| entry.constant(ir) == Some(constant));
        let keywords = if all(&lower, 0) && all(&steps, 1) {
            [None, Some(" in "), None]
        } else {
            [" = ", " to ", " step "].map(Some)
        };
        for (keyword, (statics, values)) in keywords.into_iter().zip(self.lists(ir)) {
            let Some(keyword) = keyword else { continue };
            p.write(keyword);
            DynamicIndexList::print_between(p, "(", ")", values, &statics);
        }
        p.initializers(" shared_outs", self.carried_arguments(ir), self.outputs(ir));
        print_result_list(p, self.results(ir));
        p.write(" ");
        p.region(self.body(ir), if self.results(ir).is_empty() { BODY } else { RegionStyle::UNLABELLED });
        p.op_attrs(&["staticLowerBound", "staticUpperBound", "staticStep"]);
    }
}

impl Loop for ForallOp {
    fn induction_variables<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        let arguments = self.body(ir).arguments(ir);
        &arguments[..arguments.len().saturating_sub(self.outputs(ir).len())]
    }

    fn initial_values<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.outputs(ir)
    }

    fn carried_arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.body(ir).arguments(ir)[self.induction_variables(ir).len()..]
    }
}

impl DestinationStyle for ForallOp {
    fn destinations<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.outputs(ir)
    }
}

/// Ends the body of `scf.forall`, with the ops that write this iteration's parts of the shared outputs.
///
/// ```mlir
/// %r = scf.forall (%i) in (8) shared_outs(%out = %init) -> (tensor<8xf32>) {
///   scf.forall.in_parallel {
///   }
/// }
/// ```
#[op(
    dialect = Scf,
    name = "forall.in_parallel",
    traits = [HasParent<ForallOp>, SingleBlock, NoTerminator, NoRegionArguments, Pure, Terminator, InParallel],
    format = "$region attr-dict",
    verify = Self::check_kinds,
    verify_regions = Self::check_combining_ops
)]
pub struct InParallelOp {
    /// The combining ops, in no order.
    #[field(blocks = 1, graph)]
    region: Region,
}

impl InParallelOp {
    fn check_kinds(self, ir: &Ir) -> Result {
        self.interface::<dyn InParallel>(ir)
            .map_or(Ok(()), |terminator| terminator.verify_only_combining_ops(ir))
    }

    fn check_combining_ops(self, ir: &Ir) -> Result {
        self.interface::<dyn InParallel>(ir).map_or(Ok(()), |terminator| terminator.verify_combining_ops(ir))
    }
}

impl InParallel for InParallelOp {
    fn shared_outputs<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.parent(ir)
            .and_then(|parent| parent.cast::<ForallOp>(ir))
            .map_or(&[], |forall| forall.carried_arguments(ir))
    }
}
