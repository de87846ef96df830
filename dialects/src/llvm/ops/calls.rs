//! Calls: of functions, of intrinsics by their names, and of assembly.

use odessa::constraints::{ArrayAttr, FlatSymbolRef, TypeAttrOf};
use odessa::interfaces::{Call, Callee, Effect, EffectKind, MemoryEffects, Resource};
use odessa::prelude::*;
use odessa::text::UnresolvedOperand;
use odessa::{Analyses, LocationKind, Text};

use super::symbols::find;
use crate::llvm::stamps::memory_access;
use crate::llvm::syntax::{
    Bundles, CallSignature, optional_case, optional_clause, print_case_unless, print_clause,
};
use crate::llvm::{
    AliasOp, AsmDialect, CConv, DiSubprogramAttr, Dictionaries, FastmathFlags, FuncOp, FunctionType, IFuncOp,
    Llvm, LlvmType, MemoryAccess, MemoryEffectsAttr, PointerType, TailCallKind,
};

memory_access! {
    /// Calls a function, by its name or through a pointer.
    ///
    /// ```mlir
    /// llvm.func @printf(!llvm.ptr, ...) -> i32
    /// llvm.func @report(%format: !llvm.ptr, %done: !llvm.ptr) {
    ///   %n = llvm.call @printf(%format) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
    ///   llvm.call tail %done(%n) : !llvm.ptr, (i32) -> ()
    ///   llvm.return
    /// }
    /// ```
    #[op(
        dialect = Llvm,
        name = "call",
        traits = [MemoryAccess, Call],
        parse = Self::parse,
        print = Self::print,
        verify = Self::check,
        verify_uses = Self::check_callee
    )]
    pub struct CallOp {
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
        /// Further operands, in lists with a tag each.
        #[field(segments = "op_bundle_sizes")]
        op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
        op_bundle_tags: Option<Attr<ArrayAttr>>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        #[field(name = "TailCallKind", default = TailCallKind::None)]
        tail_call_kind: Attr<TailCallKind>,
        memory_effects: Option<Attr<MemoryEffectsAttr>>,
        convergent: Attr<UnitAttr>,
        no_unwind: Attr<UnitAttr>,
        will_return: Attr<UnitAttr>,
        no_inline: Attr<UnitAttr>,
        always_inline: Attr<UnitAttr>,
        inline_hint: Attr<UnitAttr>,
        result: Option<OpResult<LlvmType>>,
    }
}

impl Call for CallOp {
    fn target(&self, ir: &Ir) -> Callee {
        target(self.callee_attr(ir), self.callee_operands(ir))
    }

    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        arguments(self.callee_attr(ir), self.callee_operands(ir))
    }
}

/// An op that has neither a name nor a pointer doesn't verify, and names no symbol.
pub(super) fn target(callee: Option<Attribute>, operands: &[Value]) -> Callee {
    match (callee, operands.first()) {
        (None, Some(&pointer)) => Callee::Value(pointer),
        _ => Callee::Symbol(callee.unwrap_or(Attribute::UNIT)),
    }
}

pub(super) fn arguments(callee: Option<Attribute>, operands: &[Value]) -> &[Value] {
    if callee.is_some() { operands } else { operands.get(1..).unwrap_or_default() }
}

/// What the syntax of calls spells out. The last is in the dictionary unless it is empty.
const SPELLED: [&str; 9] = [
    "callee",
    "intrin",
    "var_callee_type",
    "CConv",
    "TailCallKind",
    "op_bundle_tags",
    "arg_attrs",
    "res_attrs",
    "fastmathFlags",
];

pub(super) fn print_other_attrs(p: &mut OpPrinter<'_>, flags: FastmathFlags) {
    p.op_attrs(&SPELLED[..SPELLED.len() - usize::from(!flags.is_empty())]);
}

impl CallOp {
    fn check(self, ir: &Ir) -> Result {
        Bundles::check(ir, self.op_bundle_operands(ir), self.op_bundle_tags(ir))
    }

    fn check_callee(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        check_variadic_type(*self, self.var_callee_type(ir), self.arguments(ir), ir)?;
        let Some(name) = self.callee(ir) else {
            let pointer = self.callee_operands(ir).first().map(|pointer| pointer.ty(ir));
            ensure!(
                pointer.is_some_and(|ty| ty.is::<PointerType>(ir)),
                "needs a 'callee', or a pointer as its first operand"
            );
            return Ok(());
        };
        let Some(symbol) = find(*self, name, ir, analyses)? else { return Ok(()) };
        let ty = if let Some(function) = symbol.cast::<FuncOp>(ir) {
            self.check_location(function, ir)?;
            Some(function.function_type(ir))
        } else if let Some(function) = symbol.cast::<IFuncOp>(ir) {
            Some(function.i_func_type(ir))
        } else {
            symbol.cast::<AliasOp>(ir).map(|alias| alias.alias_type(ir))
        };
        let Some(ty) = ty.filter(|ty| ty.is::<FunctionType>(ir)) else {
            bail!("refers to '@{name}', which is not a function of LLVM")
        };
        let is_variadic = ty.get::<FunctionType>(ir).is_some_and(|signature| signature.var_arg);
        ensure!(
            !is_variadic || self.var_callee_type(ir).is_some(),
            "calls a variadic function, so it needs 'vararg({ty})'"
        );
        check_fits(*self, ty, self.arguments(ir), ir)
    }

    /// LLVM can't inline one function with debug information into another without knowing where.
    fn check_location(self, callee: FuncOp, ir: &Ir) -> Result {
        if self.location(ir) != Location::UNKNOWN || callee.body(ir).is_empty(ir) {
            return Ok(());
        }
        let caller = self.ancestors(ir).find(|op| op.is::<FuncOp>(ir));
        let is_described = |function: Op| subprogram(function.location(ir), ir).is_some();
        ensure!(
            !(is_described(*callee) && caller.is_some_and(is_described)),
            "needs a location, since both functions have debug information"
        );
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<CallOpBuilder<'static>> {
        let cconv = optional_case(p).unwrap_or(CConv::C);
        let tail_call_kind = optional_case(p).unwrap_or(TailCallKind::None);
        let head = Head::parse(p)?;
        let tail = head.parse_tail(p)?;
        let mut call = CallOp::build(tail.signature.arguments, tail.bundles.operands)
            .cconv(cconv)
            .tail_call_kind(tail_call_kind)
            .callee_attr(head.callee)
            .var_callee_type_attr(tail.var_callee_type)
            .op_bundle_tags_attr(tail.bundles.tags)
            .arg_attrs_attr(tail.signature.arg_attrs)
            .res_attrs_attr(tail.signature.res_attrs);
        if let Some(ty) = tail.signature.result {
            call = call.result(ty);
        }
        Ok(call)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_case_unless(p, self.cconv(ir), CConv::C);
        print_case_unless(p, self.tail_call_kind(ir), TailCallKind::None);
        print_head(p, self.target(ir), self.arguments(ir));
        print_clause(p, "vararg", self.var_callee_type_attr(ir));
        Bundles::print(p, self.op_bundle_operands(ir), self.op_bundle_tags(ir));
        print_other_attrs(p, self.fastmath_flags(ir));
        print_pointer_type(p, self.target(ir));
        CallSignature::print(
            p,
            *self,
            self.arguments(ir),
            [self.arg_attrs_attr(ir), self.res_attrs_attr(ir)],
        );
    }
}

/// The debug information that the location of a function carries.
fn subprogram(location: Location, cx: &Context) -> Option<Attribute> {
    match *location.kind(cx) {
        LocationKind::Fused { metadata, .. } => metadata.filter(|attr| attr.is::<DiSubprogramAttr>(cx)),
        _ => None,
    }
}

pub(super) fn check_variadic_type(call: Op, ty: Option<Type>, arguments: &[Value], ir: &Ir) -> Result {
    let Some(ty) = ty else { return Ok(()) };
    ensure!(
        ty.get::<FunctionType>(ir).is_some_and(|it| it.var_arg),
        "has 'vararg({ty})', which is not variadic"
    );
    check_fits(call, ty, arguments, ir)
}

/// Checks that a function of type `ty` takes `arguments`, and returns what `call` gives.
fn check_fits(call: Op, ty: Type, arguments: &[Value], ir: &Ir) -> Result {
    let Some(signature) = ty.get::<FunctionType>(ir) else { return Ok(()) };
    let fixed = if signature.var_arg { signature.params.len() } else { usize::MAX };
    let takes = arguments.iter().take(fixed).map(|value| value.ty(ir)).eq(signature.params.iter().copied());
    ensure!(takes, "passes {} to a function of type {ty}", ir.types_of(arguments));
    let returns = call.result_types(ir).eq(signature.results(ir).iter().copied());
    ensure!(returns, "expects {} from a function of type {ty}", ir.types_of(call.results(ir)));
    Ok(())
}

/// `@callee(%a, %b)` or `%pointer(%a, %b)`
pub(super) struct Head {
    pub callee: Option<Attribute>,
    pointer: Option<UnresolvedOperand>,
    arguments: Vec<UnresolvedOperand>,
}

/// `vararg(type) [bundles] {attributes} : types`
pub(super) struct Tail {
    pub var_callee_type: Option<Attribute>,
    pub bundles: Bundles,
    /// Its arguments start with the pointer, if one is called.
    pub signature: CallSignature,
}

impl Head {
    pub fn parse(p: &mut OpParser<'_>) -> Result<Head> {
        let pointer = p.optional_operand()?;
        let callee =
            if pointer.is_some() { None } else { Some(Attribute::symbol_ref(p.context(), p.symbol_name()?)) };
        Ok(Head { callee, pointer, arguments: p.delimited("(", ")", OpParser::operand)? })
    }

    pub fn parse_tail(&self, p: &mut OpParser<'_>) -> Result<Tail> {
        let var_callee_type = optional_clause(p, "vararg", |p| p.attribute())?;
        let bundles = Bundles::parse(p)?;
        p.op_attrs()?;
        p.expect(":")?;
        let mut pointer = None;
        if let Some(name) = self.pointer {
            let ty = p.ty()?;
            pointer = Some(p.resolve(name, ty)?);
            p.expect(",")?;
        }
        let mut signature = CallSignature::parse(p, &self.arguments)?;
        signature.arguments.splice(..0, pointer);
        Ok(Tail { var_callee_type, bundles, signature })
    }
}

pub(super) fn print_head(p: &mut OpPrinter<'_>, target: Callee, arguments: &[Value]) {
    p.write(" ");
    match target {
        Callee::Symbol(name) => p.attribute(name),
        Callee::Value(pointer) => p.operand(pointer),
    }
    p.write("(");
    p.operands(arguments);
    p.write(")");
}

pub(super) fn print_pointer_type(p: &mut OpPrinter<'_>, target: Callee) {
    p.write(" : ");
    if let Callee::Value(pointer) = target {
        p.types_of(&[pointer]);
        p.write(", ");
    }
}

/// Calls any intrinsic of LLVM by its name.
///
/// ```mlir
/// %r = llvm.call_intrinsic "llvm.canonicalize"(%x) : (f32) -> f32
/// ```
#[op(dialect = Llvm, name = "call_intrinsic", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct CallIntrinsicOp {
    /// The name, with its `llvm.`.
    intrin: Attr<StringAttr>,
    args: Vec<Operand<LlvmType>>,
    /// Further operands, in lists with a tag each.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    op_bundle_tags: Option<Attr<ArrayAttr>>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    arg_attrs: Option<Attr<Dictionaries>>,
    res_attrs: Option<Attr<Dictionaries>>,
    result: Option<OpResult<LlvmType>>,
}

impl CallIntrinsicOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(
            self.intrin(ir).starts_with("llvm."),
            "needs the name of an intrinsic, which starts with 'llvm.'"
        );
        Bundles::check(ir, self.op_bundle_operands(ir), self.op_bundle_tags(ir))
    }

    fn parse(p: &mut OpParser<'_>) -> Result<CallIntrinsicOpBuilder<'static>> {
        let name: Text = p.string()?;
        let arguments = p.delimited("(", ")", OpParser::operand)?;
        let bundles = Bundles::parse(p)?;
        p.op_attrs()?;
        p.expect(":")?;
        let signature = CallSignature::parse(p, &arguments)?;
        let mut call = CallIntrinsicOp::build(name, signature.arguments, bundles.operands)
            .op_bundle_tags_attr(bundles.tags)
            .arg_attrs_attr(signature.arg_attrs)
            .res_attrs_attr(signature.res_attrs);
        if let Some(ty) = signature.result {
            call = call.result(ty);
        }
        Ok(call)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_head(p, Callee::Symbol(self.intrin_attr(ir)), self.args(ir));
        Bundles::print(p, self.op_bundle_operands(ir), self.op_bundle_tags(ir));
        print_other_attrs(p, self.fastmath_flags(ir));
        p.write(" : ");
        CallSignature::print(p, *self, self.args(ir), [self.arg_attrs_attr(ir), self.res_attrs_attr(ir)]);
    }
}

/// Runs assembly.
///
/// ```mlir
/// %swapped = llvm.inline_asm "bswap $0", "=r,0" %x : (i32) -> i32
/// ```
#[op(
    dialect = Llvm,
    name = "inline_asm",
    traits = [MemoryEffects],
    format = "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
              (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
              (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints $operands
              `:` functional-type($operands, $res)",
    verify = Self::check
)]
pub struct InlineAsmOp {
    operands: Vec<Operand<LlvmType>>,
    asm_string: Attr<StringAttr>,
    /// Where the result and the operands go, and what else it changes.
    constraints: Attr<StringAttr>,
    /// Whether it does more than its constraints say.
    has_side_effects: Attr<UnitAttr>,
    /// Whether it needs the stack aligned as for a call.
    is_align_stack: Attr<UnitAttr>,
    #[field(default = TailCallKind::None)]
    tail_call_kind: Attr<TailCallKind>,
    asm_dialect: Option<Attr<AsmDialect>>,
    /// A dictionary for each operand.
    operand_attrs: Option<Attr<ArrayAttr>>,
    res: Option<OpResult<LlvmType>>,
}

impl InlineAsmOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(self.tail_call_kind(ir) != TailCallKind::MustTail, "can't be 'musttail'");
        Ok(())
    }
}

impl MemoryEffects for InlineAsmOp {
    fn memory_effects(&self, ir: &Ir) -> Vec<Effect> {
        // A `*` marks an operand that is reached through memory.
        let constraints = self.constraints(ir);
        if !self.has_side_effects(ir) && !constraints.contains('*') && !constraints.contains("{memory}") {
            return Vec::new();
        }
        vec![
            Effect::new(EffectKind::Read, Resource::MEMORY),
            Effect::new(EffectKind::Write, Resource::MEMORY),
        ]
    }
}

/// Takes the next of a variadic function's further arguments.
///
/// ```mlir
/// %next = llvm.va_arg %list : (!llvm.ptr) -> i32
/// ```
#[op(dialect = Llvm, name = "va_arg", format = "$arg attr-dict `:` functional-type($arg, $res)")]
pub struct VaArgOp {
    /// The list of those arguments.
    arg: Operand<PointerType>,
    res: OpResult<LlvmType>,
}
