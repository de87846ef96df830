//! Global variables, and other names for globals and functions.

use std::collections::HashSet;

use odessa::constraints::{ArrayAttr, ArrayOf, AtLeast, FlatSymbolRef, SymbolName};
use odessa::interfaces::Symbol;
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{IsolatedFromAbove, SingleBlockImplicitTerminator};
use odessa::{Analyses, DenseElementsAttr, Scalar, SymbolRefAttr, TypeAttr, TypeConstraint};

use super::constants::check_string;
use super::function::is_discardable;
use super::symbols::{check_comdat, check_is_in_module, find};
use crate::llvm::syntax::{optional_case, optional_clause, print_case_unless, print_clause};
use crate::llvm::{
    AddressOfOp, ArrayType, DiGlobalVariableExpressionAttr, FuncOp, LabelType, Linkage, Llvm, LlvmType,
    MetadataType, PointerType, ReturnOp, TargetExtType, TokenType, UnnamedAddr, Visibility, VoidType,
};

/// A variable that lives as long as the program. Without a value or an initialiser it is defined elsewhere.
///
/// ```mlir
/// llvm.mlir.global private constant @greeting("hello\00")
/// llvm.mlir.global @message() : !llvm.ptr {
///   %p = llvm.mlir.addressof @greeting : !llvm.ptr
///   llvm.return %p : !llvm.ptr
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "mlir.global",
    traits = [IsolatedFromAbove, SingleBlockImplicitTerminator<ReturnOp>, Symbol],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    verify_regions = Self::check_initializer,
    verify_uses = Self::check_comdat
)]
pub struct GlobalOp {
    sym_name: Attr<SymbolName>,
    /// The type of what it holds.
    global_type: Attr<TypeAttr>,
    linkage: Attr<Linkage>,
    /// Whether it is never written.
    constant: Attr<UnitAttr>,
    /// Whether no other shared library can replace it.
    dso_local: Attr<UnitAttr>,
    #[field(name = "visibility_", default = Visibility::Default)]
    visibility: Attr<Visibility>,
    /// Whether each thread has its own.
    #[field(name = "thread_local_")]
    thread_local: Attr<UnitAttr>,
    /// Whether something outside the program may change it before that starts.
    externally_initialized: Attr<UnitAttr>,
    /// What it holds at first, if an attribute can say that.
    value: Option<Attr>,
    /// In bytes.
    alignment: Option<Attr<I64Attr>>,
    #[field(default = 0)]
    addr_space: Attr<AllOf<(I32Attr, AtLeast<0>)>>,
    unnamed_addr: Option<Attr<UnnamedAddr>>,
    /// The section of the object file that it goes into.
    section: Option<Attr<StringAttr>>,
    /// The `llvm.comdat_selector` that it belongs to.
    comdat: Option<Attr<SymbolRefAttr>>,
    /// The variables of the source that it holds.
    dbg_exprs: Option<Attr<ArrayOf<DiGlobalVariableExpressionAttr>>>,
    /// LLVM's attributes that have no field: each a name, or a name and a value.
    target_specific_attrs: Option<Attr<ArrayAttr>>,
    /// Computes what it holds at first, in place of a `value`.
    initializer: Region,
}

impl Symbol for GlobalOp {
    fn is_discardable(&self, ir: &Ir) -> bool {
        is_discardable(**self, self.linkage(ir), ir)
    }
}

impl GlobalOp {
    fn check(self, ir: &Ir) -> Result {
        let ty = self.global_type(ir);
        let value = self.value(ir);
        check_global_type(ir, ty)?;
        check_is_in_module(*self, ir)?;
        if let Some(text) = value.and_then(|value| value.as_text(ir)) {
            check_string(ir, text.as_bytes(), ty)?;
        }
        if let Some(target) = ty.get::<TargetExtType>(ir) {
            ensure!(target.can_be_constant(), "can't hold {ty}");
            ensure!(
                value.is_none(),
                "holds a target's own type, so it needs an initialiser in place of a value"
            );
        }
        match self.linkage(ir) {
            Linkage::Common => {
                ensure!(value.is_none_or(|value| is_zero(ir, value)), "is 'common', so it must start as zero")
            }
            Linkage::Appending => ensure!(ty.is::<ArrayType>(ir), "is 'appending', so it must be an array"),
            _ => {}
        }
        let alignment = self.alignment(ir).unwrap_or(1);
        ensure!(
            alignment.cast_unsigned().is_power_of_two(),
            "has the alignment {alignment}, which is no power of two"
        );
        Ok(())
    }

    fn check_initializer(self, ir: &Ir) -> Result {
        if self.initializer(ir).is_empty(ir) {
            return Ok(());
        }
        let ty = self.global_type(ir);
        let given = returned(self.initializer(ir), ir).map(|value| value.ty(ir));
        ensure!(given == Some(ty), "holds {ty}, so its initialiser must return that");
        check_has_no_effects(self.initializer(ir), ir)?;
        ensure!(self.value(ir).is_none(), "can't have both a value and an initialiser");
        Ok(())
    }

    fn check_comdat(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        check_comdat(*self, self.comdat(ir), ir, analyses)
    }

    fn parse(p: &mut OpParser<'_>) -> Result<GlobalOpBuilder<'static>> {
        let cx = p.context();
        let prefix = Prefix::parse(p);
        let constant = p.eat("constant");
        let name = p.symbol_name()?;
        p.expect("(")?;
        let value = if p.peek(")") { None } else { Some(p.attribute()?) };
        p.expect(")")?;
        let comdat = optional_clause(p, "comdat", |p| p.attribute())?;
        p.op_attrs()?;
        let is_typed = p.eat(":");
        let ty = match value.and_then(|value| value.as_text(cx)) {
            Some(text) if !is_typed => Type::new(
                cx,
                ArrayType { element_type: Type::I8, num_elements: text.as_bytes().len() as u64 },
            )?,
            None if !is_typed => return Err(p.expected("':' and a type, which only a string can do without")),
            _ => p.ty()?,
        };
        let initializer = if is_typed && p.peek("{") { p.region(&[])? } else { Region::new(p.ir()) };
        Ok(GlobalOp::build(name, ty, prefix.linkage)
            .visibility(prefix.visibility)
            .thread_local(prefix.thread_local)
            .unnamed_addr(prefix.unnamed_addr)
            .constant(constant)
            .value_attr(value)
            .comdat_attr(comdat)
            .initializer(initializer))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        Prefix::print(p, self.linkage(ir), self.visibility(ir), self.thread_local(ir), self.unnamed_addr(ir));
        p.write(if self.constant(ir) { " constant " } else { " " });
        p.symbol_name(self.sym_name(ir));
        p.write("(");
        self.value(ir).into_iter().for_each(|value| p.attribute(value));
        p.write(")");
        print_clause(p, "comdat", self.comdat_attr(ir));
        p.op_attrs(&[&Prefix::SPELLED[..], &["global_type", "constant", "value", "comdat"]].concat());
        if !self.value(ir).is_some_and(|value| value.is::<StringAttr>(ir)) {
            print_type_and_initializer(p, self.global_type(ir), self.initializer(ir));
        }
    }
}

fn is_zero(cx: &Context, value: Attribute) -> bool {
    let mut pending = vec![value];
    let mut seen = HashSet::new();
    let is_zero = |scalar| match scalar {
        Scalar::Int(int) => int.is_zero(),
        Scalar::Float(float) => float.is_zero(),
    };
    while let Some(value) = pending.pop() {
        if let Some(items) = value.as_array(cx) {
            pending.extend(items.iter().filter(|&&item| seen.insert(item)));
        } else if let Some(scalar) = value.uniform(cx) {
            if !is_zero(scalar) {
                return false;
            }
        } else if !value.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.scalars(cx).all(is_zero)) {
            return false;
        }
    }
    true
}

/// Another name for an address.
///
/// ```mlir
/// llvm.mlir.global @counter(0 : i32) : i32
/// llvm.mlir.alias external @count : i32 {
///   %p = llvm.mlir.addressof @counter : !llvm.ptr
///   llvm.return %p : !llvm.ptr
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "mlir.alias",
    traits = [IsolatedFromAbove, SingleBlockImplicitTerminator<ReturnOp>, Symbol],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    verify_regions = Self::check_initializer
)]
pub struct AliasOp {
    sym_name: Attr<SymbolName>,
    /// The type of what is at the address.
    alias_type: Attr<TypeAttr>,
    linkage: Attr<Linkage>,
    /// Whether no other shared library can replace it.
    dso_local: Attr<UnitAttr>,
    #[field(name = "visibility_", default = Visibility::Default)]
    visibility: Attr<Visibility>,
    /// Whether each thread has its own.
    #[field(name = "thread_local_")]
    thread_local: Attr<UnitAttr>,
    unnamed_addr: Option<Attr<UnnamedAddr>>,
    /// Computes the address.
    #[field(blocks = 1)]
    initializer: Region,
}

impl Symbol for AliasOp {
    fn is_discardable(&self, ir: &Ir) -> bool {
        is_discardable(**self, self.linkage(ir), ir)
    }
}

impl AliasOp {
    /// The address that it names.
    pub fn target(self, ir: &Ir) -> Option<Value> {
        returned(self.initializer(ir), ir)
    }

    fn check(self, ir: &Ir) -> Result {
        check_global_type(ir, self.alias_type(ir))?;
        let linkage = self.linkage(ir);
        ensure!(
            !matches!(linkage, Linkage::Appending | Linkage::ExternWeak | Linkage::Common),
            "can't be '{linkage}'"
        );
        Ok(())
    }

    fn check_initializer(self, ir: &Ir) -> Result {
        ensure!(
            self.target(ir).is_some_and(|target| target.ty(ir).is::<PointerType>(ir)),
            "must return a pointer"
        );
        check_has_no_effects(self.initializer(ir), ir)
    }

    fn parse(p: &mut OpParser<'_>) -> Result<AliasOpBuilder<'static>> {
        let prefix = Prefix::parse(p);
        let name = p.symbol_name()?;
        p.op_attrs()?;
        p.expect(":")?;
        Ok(AliasOp::build(name, p.ty()?, prefix.linkage)
            .visibility(prefix.visibility)
            .thread_local(prefix.thread_local)
            .unnamed_addr(prefix.unnamed_addr)
            .initializer(p.region(&[])?))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        Prefix::print(p, self.linkage(ir), self.visibility(ir), self.thread_local(ir), self.unnamed_addr(ir));
        p.write(" ");
        p.symbol_name(self.sym_name(ir));
        p.op_attrs(&[&Prefix::SPELLED[..], &["alias_type"]].concat());
        print_type_and_initializer(p, self.alias_type(ir), self.initializer(ir));
    }
}

/// A function whose address another one works out when the program is loaded.
///
/// ```mlir
/// llvm.func @choose() -> !llvm.ptr {
///   %p = llvm.mlir.zero : !llvm.ptr
///   llvm.return %p : !llvm.ptr
/// }
/// llvm.mlir.ifunc external @best : !llvm.func<void ()>, !llvm.ptr @choose
/// ```
#[op(
    dialect = Llvm,
    name = "mlir.ifunc",
    traits = [IsolatedFromAbove, Symbol],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    verify_uses = Self::check_resolver
)]
pub struct IFuncOp {
    sym_name: Attr<SymbolName>,
    /// Its signature.
    i_func_type: Attr<TypeAttr>,
    /// The function that gives its address.
    resolver: Attr<FlatSymbolRef>,
    /// The type of the resolver's own address.
    resolver_type: Attr<TypeAttr>,
    linkage: Attr<Linkage>,
    /// Whether no other shared library can replace it.
    dso_local: Attr<UnitAttr>,
    #[field(name = "visibility_", default = Visibility::Default)]
    visibility: Attr<Visibility>,
    #[field(default = 0)]
    address_space: Attr<AllOf<(I32Attr, AtLeast<0>)>>,
    #[field(default = UnnamedAddr::None)]
    unnamed_addr: Attr<UnnamedAddr>,
}

impl Symbol for IFuncOp {
    fn is_discardable(&self, ir: &Ir) -> bool {
        is_discardable(**self, self.linkage(ir), ir)
    }
}

impl IFuncOp {
    fn check(self, ir: &Ir) -> Result {
        use Linkage::{Appending, AvailableExternally, Common, ExternWeak};
        let linkage = self.linkage(ir);
        ensure!(
            !matches!(linkage, Appending | AvailableExternally | Common | ExternWeak),
            "can't be '{linkage}'"
        );
        Ok(())
    }

    fn check_resolver(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        let mut symbol = find(*self, self.resolver(ir), ir, analyses)?;
        let mut seen = HashSet::new();
        while let Some(alias) = symbol.and_then(|op| op.cast::<AliasOp>(ir)) {
            ensure!(seen.insert(*alias), "has a resolver that is an alias of itself");
            let address = alias.target(ir).and_then(|target| target.defined_by::<AddressOfOp>(ir));
            symbol = address.and_then(|address| analyses.symbol(*address, address.global_name(ir), ir));
        }
        let Some(symbol) = symbol else { return Ok(()) };
        let Some(resolver) = symbol.cast::<FuncOp>(ir) else {
            bail!("has a resolver that is not an 'llvm.func'")
        };
        let is_defined =
            !resolver.body(ir).is_empty(ir) && resolver.linkage(ir) != Linkage::AvailableExternally;
        ensure!(is_defined, "has a resolver that is defined elsewhere");
        ensure!(
            resolver.signature(ir).return_type.is::<PointerType>(ir),
            "has a resolver that returns no pointer"
        );
        let expected = PointerType::of(ir, self.address_space(ir) as u32);
        ensure!(self.resolver_type(ir) == expected, "must have {expected} as the type of its resolver");
        Ok(())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<IFuncOpBuilder<'static>> {
        let prefix = Prefix::parse(p);
        ensure!(!prefix.thread_local, "can't be 'thread_local'");
        let name = p.symbol_name()?;
        p.expect(":")?;
        let ty = p.ty()?;
        p.expect(",")?;
        let resolver_type = p.ty()?;
        let resolver = p.symbol_name()?;
        p.op_attrs()?;
        Ok(IFuncOp::build(name, ty, resolver, resolver_type, prefix.linkage)
            .visibility(prefix.visibility)
            .unnamed_addr(prefix.unnamed_addr))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        Prefix::print(p, self.linkage(ir), self.visibility(ir), false, Some(self.unnamed_addr(ir)));
        p.write(" ");
        p.symbol_name(self.sym_name(ir));
        p.write(" : ");
        p.types([self.i_func_type(ir), self.resolver_type(ir)]);
        p.write(" ");
        p.symbol_name(self.resolver(ir));
        let default_space = if self.address_space(ir) == 0 { "address_space" } else { "" };
        p.op_attrs(
            &[&Prefix::SPELLED[..], &["i_func_type", "resolver_type", "resolver", default_space]].concat(),
        );
    }
}

/// The words before the name of a global or an alias.
struct Prefix {
    linkage: Linkage,
    visibility: Visibility,
    thread_local: bool,
    unnamed_addr: UnnamedAddr,
}

impl Prefix {
    const SPELLED: [&str; 5] = ["sym_name", "linkage", "visibility_", "thread_local_", "unnamed_addr"];

    fn parse(p: &mut OpParser<'_>) -> Prefix {
        Prefix {
            linkage: optional_case(p).unwrap_or(Linkage::External),
            visibility: optional_case(p).unwrap_or(Visibility::Default),
            thread_local: p.eat("thread_local"),
            unnamed_addr: optional_case(p).unwrap_or(UnnamedAddr::None),
        }
    }

    fn print(
        p: &mut OpPrinter<'_>,
        linkage: Linkage,
        visibility: Visibility,
        thread_local: bool,
        unnamed_addr: Option<UnnamedAddr>,
    ) {
        p.display(format_args!(" {linkage}"));
        print_case_unless(p, visibility, Visibility::Default);
        p.write(if thread_local { " thread_local" } else { "" });
        print_case_unless(p, unnamed_addr.unwrap_or(UnnamedAddr::None), UnnamedAddr::None);
    }
}

fn print_type_and_initializer(p: &mut OpPrinter<'_>, ty: Type, initializer: Region) {
    p.write(" : ");
    p.ty(ty);
    if !initializer.is_empty(p.ir()) {
        p.write(" ");
        p.region(initializer, RegionStyle::FULL);
    }
}

fn returned(initializer: Region, ir: &Ir) -> Option<Value> {
    initializer.terminator(ir)?.cast::<ReturnOp>(ir)?.arg(ir)
}

fn check_global_type(cx: &Context, ty: Type) -> Result {
    let has_no_place = ty.is::<VoidType>(cx)
        || ty.is::<TokenType>(cx)
        || ty.is::<MetadataType>(cx)
        || ty.is::<LabelType>(cx);
    ensure!(LlvmType::accepts(cx, ty) && !has_no_place, "can't hold {ty}");
    Ok(())
}

fn check_has_no_effects(initializer: Region, ir: &Ir) -> Result {
    match initializer.ops(ir).find(|op| !op.is_effect_free(ir)) {
        Some(op) => Err(op.error(ir, "may have effects, so it can't stand in an initialiser")),
        None => Ok(()),
    }
}
