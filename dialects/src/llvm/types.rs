//! The types that LLVM has beyond the builtin integers, floats and vectors.
//!
//! Inside one of them, another is written without its `!llvm.`.

use odessa::layout::HasLayout;
use odessa::prelude::*;
use odessa::text::{Parser, Printer};
use odessa::{Text, VectorElement};

use super::Llvm;

/// A pointer to anything: `!llvm.ptr`, or `!llvm.ptr<3>` into another address space.
#[type_def(dialect = Llvm, name = "ptr", traits = [VectorElement, HasLayout], format = "(`<` $address_space^ `>`)?")]
pub struct PointerType {
    /// Which memory it points into.
    #[field(default = 0)]
    pub address_space: u32,
}

impl PointerType {
    /// The pointer into `address_space`.
    pub fn of(cx: &Context, address_space: u32) -> Type {
        Type::new(cx, PointerType { address_space }).expect("every address space has a pointer")
    }
}

/// Elements of one type, one after the other: `!llvm.array<4 x i32>`.
#[type_def(
    dialect = Llvm,
    name = "array",
    traits = [HasLayout],
    format = "`<` $num_elements `x` custom<Inner>($element_type) `>`",
    verify = Self::check
)]
pub struct ArrayType {
    /// The type of each.
    pub element_type: Type,
    /// How many there are.
    pub num_elements: u64,
}

impl ArrayType {
    fn check(&self, cx: &Context) -> Result {
        ensure!(can_be_member(cx, self.element_type), "an array can't hold {}", self.element_type);
        Ok(())
    }
}

/// A signature: `!llvm.func<i32 (ptr, ...)>`.
#[type_def(dialect = Llvm, name = "func", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct FunctionType {
    /// What it returns, which is [`VoidType`] for nothing.
    pub return_type: Type,
    /// The arguments that every call has.
    pub params: Vec<Type>,
    /// Whether a call may have more.
    pub var_arg: bool,
}

impl FunctionType {
    /// What it returns: one type, or none for `void`.
    pub fn results(&self, cx: &Context) -> &[Type] {
        if self.return_type.is::<VoidType>(cx) { &[] } else { std::slice::from_ref(&self.return_type) }
    }

    /// The signature that returns `results`, of which there is at most one.
    pub fn of(cx: &Context, params: &[Type], results: &[Type], var_arg: bool) -> Result<Type> {
        let return_type = match *results {
            [] => Type::new(cx, VoidType)?,
            [only] => only,
            _ => bail!("an LLVM function has at most one result, but this has {}", results.len()),
        };
        Type::new(cx, FunctionType { return_type, params: params.to_vec(), var_arg })
    }

    fn check(&self, cx: &Context) -> Result {
        let result = self.return_type;
        ensure!(
            !result.is::<FunctionType>(cx) && !result.is::<MetadataType>(cx) && !result.is::<LabelType>(cx),
            "a function can't return {result}"
        );
        for &param in &self.params {
            ensure!(
                !param.is::<VoidType>(cx) && !param.is::<FunctionType>(cx),
                "a function can't take {param}"
            );
        }
        Ok(())
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("<")?;
        let return_type = Inner::parse(p)?;
        let mut var_arg = false;
        let params = p.delimited("(", ")", |p| {
            ensure!(!var_arg, "nothing can follow '...'");
            var_arg = p.eat("...");
            (!var_arg).then(|| Inner::parse(p)).transpose()
        })?;
        p.expect(">")?;
        Ok(FunctionType { return_type, params: params.into_iter().flatten().collect(), var_arg })
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.write("<");
        Inner::print(p, &self.return_type);
        p.write(" (");
        p.list(&self.params, Inner::print);
        if self.var_arg {
            p.write(if self.params.is_empty() { "..." } else { ", ..." });
        }
        p.write(")>");
    }
}

/// What a struct holds.
#[param_def(parse = Self::parse, print = Self::print)]
pub struct StructBody {
    /// Whether there is no padding between the fields.
    pub packed: bool,
    /// The types of the fields; `None` if they are not known, which is written `opaque`.
    pub elements: Option<Vec<Type>>,
}

impl StructBody {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        if p.eat("opaque") {
            return Ok(StructBody { packed: false, elements: None });
        }
        let packed = p.eat("packed");
        Ok(StructBody { packed, elements: Some(p.delimited("(", ")", Inner::parse)?) })
    }

    fn print(&self, p: &mut Printer<'_>) {
        let Some(elements) = &self.elements else { return p.write("opaque") };
        p.write(if self.packed { "packed (" } else { "(" });
        p.list(elements, Inner::print);
        p.write(")");
    }
}

/// Fields of several types: `!llvm.struct<(i32, ptr)>`, or with a name `!llvm.struct<"pair", (i32, ptr)>`.
#[type_def(
    dialect = Llvm,
    name = "struct",
    traits = [HasLayout],
    parse = Self::parse, print = Self::print, verify = Self::check
)]
pub struct StructType {
    /// What a named struct is known by.
    pub name: Option<Text>,
    /// What a struct without a name holds, and is known by.
    pub literal: Option<StructBody>,
    /// What a named struct holds.
    #[field(body)]
    pub body: Option<StructBody>,
}

impl StructType {
    /// The struct of `elements` that has padding and no name.
    pub fn of(cx: &Context, elements: impl IntoIterator<Item = Type>) -> Result<Type> {
        let literal = StructBody { packed: false, elements: Some(elements.into_iter().collect()) };
        Type::new(cx, StructType { name: None, literal: Some(literal), body: None })
    }

    /// The types of its fields; none if it is opaque.
    pub fn elements(&self) -> &[Type] {
        self.contents().and_then(|body| body.elements.as_deref()).unwrap_or_default()
    }

    /// Whether there is no padding between its fields.
    pub fn is_packed(&self) -> bool {
        self.contents().is_some_and(|body| body.packed)
    }

    /// Whether its fields are not known.
    pub fn is_opaque(&self) -> bool {
        self.contents().is_none_or(|body| body.elements.is_none())
    }

    fn contents(&self) -> Option<&StructBody> {
        self.literal.as_ref().or(self.body.as_ref())
    }

    fn check(&self, cx: &Context) -> Result {
        if self.name.is_some() {
            ensure!(self.literal.is_none(), "a named struct has its fields in 'body'");
        } else {
            ensure!(self.body.is_none(), "a struct without a name has its fields in 'literal'");
            ensure!(!self.is_opaque(), "only a named struct can be opaque");
        }
        ensure!(!(self.is_opaque() && self.is_packed()), "an opaque struct can't be packed");
        for &element in self.elements() {
            ensure!(can_be_member(cx, element), "a struct can't hold {element}");
        }
        Ok(())
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("<")?;
        let mut parsed = StructType { name: p.optional_string(), literal: None, body: None };
        if parsed.name.is_none() {
            parsed.literal = Some(StructBody::parse(p)?);
        } else if p.eat(",") {
            parsed.body = Some(StructBody::parse(p)?);
        }
        p.expect(">")?;
        Ok(parsed)
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.write("<");
        if let Some(name) = &self.name {
            p.string(name);
            p.write(if self.body.is_some() { ", " } else { "" });
        }
        if let Some(contents) = self.contents() {
            contents.print(p);
        }
        p.write(">");
    }
}

/// A type that only a target understands: `!llvm.target<"spirv.Image", f32, 1, 0>`.
#[type_def(dialect = Llvm, name = "target", parse = Self::parse, print = Self::print)]
pub struct TargetExtType {
    /// The target's name for it.
    pub ext_type_name: Text,
    /// The types among its parameters.
    pub type_params: Vec<Type>,
    /// The numbers, which follow those.
    pub int_params: Vec<u32>,
}

impl TargetExtType {
    /// Whether it can be allocated, loaded and stored.
    pub(super) fn can_be_in_memory(&self) -> bool {
        self.can_be_constant() || self.ext_type_name.as_str() == "aarch64.svcount"
    }

    /// Whether it has a zero, and can be the type of a global.
    pub(super) fn can_be_constant(&self) -> bool {
        self.ext_type_name.starts_with("spirv.")
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("<")?;
        let mut parsed =
            TargetExtType { ext_type_name: p.string()?, type_params: vec![], int_params: vec![] };
        while p.eat(",") {
            match p.optional_integer()? {
                Some(number) => parsed.int_params.push(number),
                None if parsed.int_params.is_empty() => parsed.type_params.push(Inner::parse(p)?),
                None => return Err(p.expected("a number, since types come first")),
            }
        }
        p.expect(">")?;
        Ok(parsed)
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.write("<");
        p.string(&self.ext_type_name);
        for &ty in &self.type_params {
            p.write(", ");
            p.ty(ty);
        }
        for number in &self.int_params {
            p.display(format_args!(", {number}"));
        }
        p.write(">");
    }
}

/// What a function without a result returns.
#[type_def(dialect = Llvm, name = "void")]
pub struct VoidType;

/// A value whose origin must stay visible: no block argument or selection can stand for it.
#[type_def(dialect = Llvm, name = "token")]
pub struct TokenType;

/// The type of a block.
#[type_def(dialect = Llvm, name = "label")]
pub struct LabelType;

/// The type of metadata that an intrinsic takes.
#[type_def(dialect = Llvm, name = "metadata")]
pub struct MetadataType;

/// A tile register of x86's matrix extension.
#[type_def(dialect = Llvm, name = "x86_amx")]
pub struct X86AmxType;

/// PowerPC's float of 128 bits, which is a pair of doubles.
#[type_def(dialect = Llvm, name = "ppc_fp128", traits = [VectorElement, HasLayout])]
pub struct PpcFp128Type;

fn can_be_member(cx: &Context, ty: Type) -> bool {
    !(ty.is::<VoidType>(cx)
        || ty.is::<LabelType>(cx)
        || ty.is::<MetadataType>(cx)
        || ty.is::<FunctionType>(cx)
        || ty.is::<TokenType>(cx))
}

/// A type inside one of this dialect.
struct Inner;

impl Inner {
    fn parse(p: &mut Parser<'_>) -> Result<Type> {
        let Some(def) = Llvm::def().types().iter().find(|def| p.peek(def.name)) else { return p.ty() };
        p.keyword()?;
        p.stripped_type(def)
    }

    fn print(p: &mut Printer<'_>, &ty: &Type) {
        let cx = p.context();
        let def = ty.def(cx);
        // MLIR leaves this one its prefix.
        if !std::ptr::eq((def.dialect)(), Llvm::def()) || ty.is::<PpcFp128Type>(cx) {
            return p.ty(ty);
        }
        p.write(def.name);
        let is_plain_pointer = ty.get::<PointerType>(cx).is_some_and(|pointer| pointer.address_space == 0);
        if !def.params.is_empty() && !is_plain_pointer {
            p.stripped_type(ty);
        }
    }
}
