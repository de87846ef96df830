//! Functions and calls.

mod inlining;
mod patterns;

use odessa::constraints::{ArrayOf, FlatSymbolRef, SymbolName, TypeAttrOf};
use odessa::inlining::Inliner;
use odessa::interfaces::{Call, Callee, Function, MaterializeConstant, Symbol};
use odessa::prelude::*;
use odessa::text::FunctionSyntax;
use odessa::traits::{AutomaticAllocationScope, ConstantLike, HasParent, IsolatedFromAbove, ReturnLike};
use odessa::{Analyses, AttrConstraint, DictionaryAttr, FunctionType, Text, error};

/// Functions and calls.
#[dialect(name = "func", traits = [MaterializeConstant, Inliner])]
pub struct Func;

impl MaterializeConstant for Func {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        let name = FlatSymbolRef::read(b, value).filter(|_| ty.is::<FunctionType>(b))?.clone();
        b.value(ConstantOp::build(name).result(ty)).ok()
    }
}

/// A function. Without a body it declares one that is defined elsewhere.
///
/// ```mlir
/// func.func private @log(f32)
/// func.func @same(%x: i32) -> i32 {
///   return %x : i32
/// }
/// ```
#[op(
    dialect = Func,
    name = "func",
    traits = [AutomaticAllocationScope, IsolatedFromAbove, Symbol, Function],
    parse = FunctionSyntax::parse,
    print = FunctionSyntax::print,
    default_dialect = Func
)]
pub struct FuncOp {
    /// Its name.
    sym_name: Attr<SymbolName>,
    /// Its signature.
    function_type: Attr<TypeAttrOf<FunctionType>>,
    /// `public`, `private` or `nested`.
    sym_visibility: Option<Attr<StringAttr>>,
    /// A dictionary for each argument.
    arg_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// A dictionary for each result.
    res_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// Whether it must stay a call.
    no_inline: Attr<UnitAttr>,
    /// Its blocks; the first takes the arguments.
    body: Region,
}

impl Function for FuncOp {}

impl Symbol for FuncOp {
    fn is_declaration(&self, ir: &Ir) -> bool {
        self.body(ir).is_empty(ir)
    }
}

/// Leaves the function, with its results.
///
/// ```mlir
/// func.func @pair(%x: i32) -> (i32, i32) {
///   return %x, %x : i32, i32
/// }
/// ```
#[op(
    dialect = Func,
    name = "return",
    traits = [HasParent<FuncOp>, Pure, Terminator, ReturnLike],
    format = "attr-dict ($operands^ `:` type($operands))?",
    verify = Self::check
)]
pub struct ReturnOp {
    /// The function's results.
    operands: Vec<Operand>,
}

impl ReturnOp {
    fn check(self, ir: &Ir) -> Result {
        let Some(function) = self.parent(ir).and_then(|parent| parent.cast::<FuncOp>(ir)) else {
            return Ok(());
        };
        ensure!(
            self.operand_types(ir).eq(function.outputs(ir).iter().copied()),
            "returns {}, but '@{}' must return {}",
            self.operand_types(ir).collect::<Vec<_>>(),
            function.sym_name(ir),
            function.outputs(ir)
        );
        Ok(())
    }
}

/// Calls a function by name.
///
/// ```mlir
/// func.func @forever(%x: i32) -> i32 {
///   %y = call @forever(%x) : (i32) -> i32
///   return %y : i32
/// }
/// ```
#[op(
    dialect = Func,
    name = "call",
    traits = [Call],
    format = "$callee `(` $operands `)` attr-dict `:` functional-type($operands, $results)",
    verify_uses = Self::check_callee
)]
pub struct CallOp {
    /// The function.
    callee: Attr<FlatSymbolRef>,
    /// Its arguments.
    operands: Vec<Operand>,
    /// A dictionary for each argument.
    arg_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// A dictionary for each result.
    res_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// Whether it must stay a call.
    no_inline: Attr<UnitAttr>,
    /// Its results.
    results: Vec<OpResult>,
}

impl CallOp {
    fn check_callee(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let function = find_function(*self, self.callee(ir), ir, analyses)?;
        let same = |values: &[Value], types: &[Type]| {
            values.iter().map(|value| value.ty(ir)).eq(types.iter().copied())
        };
        if same(self.operands(ir), function.inputs(ir)) && same(self.results(ir), function.outputs(ir)) {
            return Ok(());
        }
        Err(mismatch(function, Type::function(ir, self.operand_types(ir), self.result_types(ir)), ir))
    }
}

impl Call for CallOp {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Symbol(self.callee_attr(ir))
    }

    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.operands(ir)
    }
}

/// Calls a function that is a value.
///
/// ```mlir
/// %y = func.call_indirect %f(%x) : (i32) -> f32
/// ```
#[op(dialect = Func, name = "call_indirect", traits = [Call], format = "$callee `(` $callee_operands `)` attr-dict `:` type($callee)")]
pub struct CallIndirectOp {
    /// The function.
    callee: Operand<FunctionType>,
    /// Its arguments.
    #[field(computed = input_types(callee))]
    callee_operands: Vec<Operand>,
    /// A dictionary for each argument.
    arg_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// A dictionary for each result.
    res_attrs: Option<Attr<ArrayOf<DictionaryAttr>>>,
    /// Its results.
    #[field(computed = result_types(callee))]
    results: Vec<OpResult>,
}

fn input_types(cx: &Context, function: Type) -> Option<Vec<Type>> {
    Some(function.get::<FunctionType>(cx)?.inputs.clone())
}

fn result_types(cx: &Context, function: Type) -> Option<Vec<Type>> {
    Some(function.get::<FunctionType>(cx)?.results.clone())
}

impl Call for CallIndirectOp {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Value(self.callee(ir))
    }

    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        self.callee_operands(ir)
    }
}

/// A function as a value.
///
/// ```mlir
/// func.func private @step(i32) -> i32
/// %f = func.constant @step : (i32) -> i32
/// ```
#[op(
    dialect = Func,
    name = "constant",
    traits = [ConstantLike, Pure],
    format = "attr-dict $value `:` type($result)",
    verify_uses = Self::check_function
)]
pub struct ConstantOp {
    /// The function.
    value: Attr<FlatSymbolRef>,
    /// A value of the function's type.
    #[field(hint = "f")]
    result: OpResult,
}

impl ConstantOp {
    fn check_function(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let function = find_function(*self, self.value(ir), ir, analyses)?;
        let ty = self.result(ir).ty(ir);
        if function.function_type(ir) == ty { Ok(()) } else { Err(mismatch(function, ty, ir)) }
    }
}

fn find_function(from: Op, name: &Text, ir: &Ir, analyses: &mut Analyses) -> Result<FuncOp> {
    let Some(symbol) = analyses.symbol(from, name, ir) else {
        bail!("refers to '@{name}', which is not defined")
    };
    symbol.cast(ir).ok_or_else(|| {
        error!("refers to '@{name}', which is not a 'func.func'")
            .note_at(symbol.location(ir), "it is defined here")
    })
}

fn mismatch(function: FuncOp, used_as: Type, ir: &Ir) -> Diagnostic {
    error!("uses '@{}' as {used_as}, but it has type {}", function.sym_name(ir), function.function_type(ir))
        .note_at(function.location(ir), "it is defined here")
}
