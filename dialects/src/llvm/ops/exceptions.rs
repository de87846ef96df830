//! Calls that may throw, and the blocks where exceptions land.

use odessa::branching::ExtensibleBranch;
use odessa::constraints::{ArrayAttr, DenseI32Array, FlatSymbolRef, TypeAttrOf};
use odessa::interfaces::{Branch, Call, Callee};
use odessa::prelude::*;

use super::branches::check_weights;
use super::calls::{self, Head};
use crate::llvm::syntax::{
    Bundles, CallSignature, optional_case, parse_edge, print_case_unless, print_clause, print_edge,
};
use crate::llvm::{
    AddressOfOp, ArrayType, BitcastOp, CConv, Dictionaries, FastmathFlags, FuncOp, FunctionType, Llvm,
    LlvmType, ZeroOp,
};

/// Calls a function, and goes to one block if that returns and to another if it throws.
///
/// ```mlir
/// llvm.func @personality(...) -> i32
/// llvm.func @try(%f: !llvm.ptr) attributes {personality = @personality} {
///   llvm.invoke %f() to ^done unwind ^failed : !llvm.ptr, () -> ()
/// ^done:
///   llvm.return
/// ^failed:
///   %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
///   llvm.resume %exception : !llvm.struct<(ptr, i32)>
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "invoke",
    traits = [Terminator, Branch, ExtensibleBranch, Call],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check
)]
pub struct InvokeOp {
    /// The function, unless the first operand points to it.
    callee: Option<Attr<FlatSymbolRef>>,
    /// That pointer, if there is one, and then the arguments.
    callee_operands: Vec<Operand<LlvmType>>,
    /// The signature, if it is variadic.
    var_callee_type: Option<Attr<TypeAttrOf<FunctionType>>>,
    #[field(name = "CConv", default = CConv::C)]
    cconv: Attr<CConv>,
    arg_attrs: Option<Attr<Dictionaries>>,
    res_attrs: Option<Attr<Dictionaries>>,
    normal_dest: Successor,
    normal_dest_operands: Vec<Operand<LlvmType>>,
    /// It starts with an `llvm.landingpad`.
    unwind_dest: Successor,
    unwind_dest_operands: Vec<Operand<LlvmType>>,
    /// Further operands, in lists with a tag each.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    op_bundle_tags: Option<Attr<ArrayAttr>>,
    /// How likely each block is, relative to the other.
    branch_weights: Option<Attr<DenseI32Array>>,
    result: Option<OpResult<LlvmType>>,
}

impl Call for InvokeOp {
    fn target(&self, ir: &Ir) -> Callee {
        calls::target(self.callee_attr(ir), self.callee_operands(ir))
    }

    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        calls::arguments(self.callee_attr(ir), self.callee_operands(ir))
    }
}

impl Branch for InvokeOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value] {
        if index == 0 { self.normal_dest_operands(ir) } else { self.unwind_dest_operands(ir) }
    }
}

impl ExtensibleBranch for InvokeOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_normal_dest_operands(ir, &lists[0])?;
        self.set_unwind_dest_operands(ir, &lists[1])
    }
}

impl InvokeOp {
    fn check(self, ir: &Ir) -> Result {
        check_weights(*self, self.branch_weights(ir), ir)?;
        ensure!(
            self.callee(ir).is_some() || !self.callee_operands(ir).is_empty(),
            "needs a 'callee' or a pointer to call"
        );
        calls::check_variadic_type(*self, self.var_callee_type(ir), self.arguments(ir), ir)?;
        let lands = self.unwind_dest(ir).first_op(ir).is_some_and(|first| first.is::<LandingpadOp>(ir));
        ensure!(lands, "unwinds to a block that doesn't start with an 'llvm.landingpad'");
        Bundles::check(ir, self.op_bundle_operands(ir), self.op_bundle_tags(ir))
    }

    fn parse(p: &mut OpParser<'_>) -> Result<InvokeOpBuilder<'static>> {
        let cconv = optional_case(p).unwrap_or(CConv::C);
        let head = Head::parse(p)?;
        p.expect("to")?;
        let (normal, normal_operands) = parse_edge(p)?;
        p.expect("unwind")?;
        let (unwind, unwind_operands) = parse_edge(p)?;
        let tail = head.parse_tail(p)?;
        let operands = tail.signature.arguments;
        let mut invoke = InvokeOp::build(
            operands,
            normal,
            normal_operands,
            unwind,
            unwind_operands,
            tail.bundles.operands,
        )
        .cconv(cconv)
        .callee_attr(head.callee)
        .var_callee_type_attr(tail.var_callee_type)
        .op_bundle_tags_attr(tail.bundles.tags)
        .arg_attrs_attr(tail.signature.arg_attrs)
        .res_attrs_attr(tail.signature.res_attrs);
        if let Some(ty) = tail.signature.result {
            invoke = invoke.result(ty);
        }
        Ok(invoke)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_case_unless(p, self.cconv(ir), CConv::C);
        calls::print_head(p, self.target(ir), self.arguments(ir));
        p.write(" to ");
        print_edge(p, self.normal_dest(ir), self.normal_dest_operands(ir));
        p.write(" unwind ");
        print_edge(p, self.unwind_dest(ir), self.unwind_dest_operands(ir));
        print_clause(p, "vararg", self.var_callee_type_attr(ir));
        Bundles::print(p, self.op_bundle_operands(ir), self.op_bundle_tags(ir));
        calls::print_other_attrs(p, FastmathFlags::None);
        calls::print_pointer_type(p, self.target(ir));
        CallSignature::print(
            p,
            *self,
            self.arguments(ir),
            [self.arg_attrs_attr(ir), self.res_attrs_attr(ir)],
        );
    }
}

/// Starts a block where exceptions land, and gives the one that did.
///
/// ```mlir
/// %any = llvm.mlir.zero : !llvm.ptr
/// %exception = llvm.landingpad (catch %any : !llvm.ptr) : !llvm.struct<(ptr, i32)>
/// ```
#[op(dialect = Llvm, name = "landingpad", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct LandingpadOp {
    /// Whether every exception lands here, to be thrown on.
    cleanup: Attr<UnitAttr>,
    /// Each is a kind of exception to catch, or an array of the only kinds to let pass.
    clauses: Vec<Operand<LlvmType>>,
    res: OpResult<LlvmType>,
}

impl LandingpadOp {
    fn check(self, ir: &Ir) -> Result {
        let function = self.ancestors(ir).find_map(|op| op.cast::<FuncOp>(ir));
        ensure!(
            function.is_none_or(|it| it.personality(ir).is_some()),
            "needs a function with a 'personality'"
        );
        ensure!(self.cleanup(ir) || !self.clauses(ir).is_empty(), "needs a clause, or 'cleanup'");
        for (index, &clause) in self.clauses(ir).iter().enumerate() {
            let uncast = clause.defined_by::<BitcastOp>(ir).map_or(clause, |cast| cast.arg(ir));
            let is_known =
                uncast.defined_by::<AddressOfOp>(ir).is_some() || clause.defined_by::<ZeroOp>(ir).is_some();
            ensure!(
                is_known || is_filter(clause, ir),
                "clause #{index} must catch null or the address of a global"
            );
        }
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<LandingpadOpBuilder<'static>> {
        let cleanup = p.eat("cleanup");
        let mut clauses = Vec::new();
        while p.eat("(") {
            if !p.eat("catch") && !p.eat("filter") {
                return Err(p.expected("'catch' or 'filter'"));
            }
            let clause = p.operand()?;
            p.expect(":")?;
            let ty = p.ty()?;
            clauses.push(p.resolve(clause, ty)?);
            p.expect(")")?;
        }
        p.op_attrs()?;
        p.expect(":")?;
        Ok(LandingpadOp::build(clauses).cleanup(cleanup).res(p.ty()?))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(if self.cleanup(ir) { " cleanup " } else { " " });
        for &clause in self.clauses(ir) {
            p.write(if is_filter(clause, ir) { "(filter " } else { "(catch " });
            p.typed_operands(&[clause]);
            p.write(") ");
        }
        p.op_attrs(&["cleanup"]);
        p.write(": ");
        p.types_of(self.results(ir));
    }
}

fn is_filter(clause: Value, ir: &Ir) -> bool {
    clause.ty(ir).is::<ArrayType>(ir)
}

/// Throws an exception on, out of the function.
///
/// ```mlir
/// llvm.func @rethrow(%exception: !llvm.struct<(ptr, i32)>) {
///   llvm.resume %exception : !llvm.struct<(ptr, i32)>
/// }
/// ```
#[op(dialect = Llvm, name = "resume", traits = [Terminator], format = "$value attr-dict `:` type($value)")]
pub struct ResumeOp {
    value: Operand<LlvmType>,
}
