//! What `odessa-dialects` has, by MLIR's names for it in C++.

use std::rc::Rc;

use super::Sort;
use super::catalog::Def;
use super::enums::Cases;
use super::parameters::{Accessor, Holds};
use crate::rust::Path;

/// Each dialect's name, its namespace, and its struct.
const DIALECTS: [(&str, &str, &str); 12] = [
    ("arith", "mlir::arith", "Arith"),
    ("cf", "mlir::cf", "Cf"),
    ("dlti", "mlir", "Dlti"),
    ("func", "mlir::func", "Func"),
    ("index", "mlir::index", "IndexDialect"),
    ("llvm", "mlir::LLVM", "Llvm"),
    ("math", "mlir::math", "Math"),
    ("memref", "mlir::memref", "MemRef"),
    ("scf", "mlir::scf", "Scf"),
    ("tensor", "mlir::tensor", "Tensor"),
    ("ub", "mlir::ub", "Ub"),
    ("builtin", "mlir", "Builtin"),
];

/// Each of these is a class of `mlir` and then our name for it, if that is another.
const OPS: &str = "func::FuncOp func::ReturnOp LLVM::LLVMFuncOp=FuncOp LLVM::GlobalOp scf::ExecuteRegionOp scf::ForOp \
    scf::ForallOp scf::IfOp scf::InParallelOp scf::IndexSwitchOp scf::ParallelOp scf::ReduceOp scf::WhileOp scf::YieldOp";
const TYPES: &str = "LLVM::LLVMArrayType=ArrayType LLVM::LLVMFunctionType=FunctionType LLVM::LLVMStructType=StructType \
    LLVM::LLVMPointerType=PointerType LLVM::LLVMTargetExtType=TargetExtType";
const FIXED_TYPES: &str = "LLVM::LLVMLabelType=LabelType LLVM::LLVMMetadataType=MetadataType LLVM::LLVMVoidType=VoidType \
    LLVM::LLVMPPCFP128Type=PpcFp128Type LLVM::LLVMTokenType=TokenType LLVM::LLVMX86AMXType=X86AmxType";
const ATTRIBUTES: &str = "ub::PoisonAttr DataLayoutEntryAttr LLVM::AccessGroupAttr LLVM::AddressSpaceAttr \
    LLVM::AliasScopeAttr LLVM::AliasScopeDomainAttr LLVM::ConstantRangeAttr LLVM::DereferenceableAttr \
    LLVM::LoopAnnotationAttr LLVM::MemoryEffectsAttr LLVM::TargetAttr LLVM::TargetFeaturesAttr LLVM::VScaleRangeAttr \
    LLVM::TBAATagAttr=TbaaTagAttr LLVM::DIExpressionAttr=DiExpressionAttr LLVM::DIFileAttr=DiFileAttr \
    LLVM::DILocalVariableAttr=DiLocalVariableAttr LLVM::DISubprogramAttr=DiSubprogramAttr \
    LLVM::DIGlobalVariableExpressionAttr=DiGlobalVariableExpressionAttr";
const FLAG_ATTRIBUTES: &str = "arith::FastMathFlagsAttr=FastMath arith::IntegerOverflowFlagsAttr=Overflow \
    LLVM::FastmathFlagsAttr=FastmathFlags";
const ENUM_ATTRIBUTES: &str = "index::IndexCmpPredicateAttr=CmpPredicate LLVM::FramePointerKindAttr=FramePointerKind \
    LLVM::UWTableKindAttr=UwTableKind";
const INTEGER_ENUMS: &str = "arith::AtomicRMWKind=AtomicRmwKind arith::CmpFPredicate arith::CmpIPredicate \
    arith::RoundingMode LLVM::AtomicBinOp LLVM::AtomicOrdering LLVM::FCmpPredicate LLVM::ICmpPredicate";

/// Whether we have all of that dialect of MLIR's. We have only a part of `omp`, so that one can be imported.
pub fn is_whole(name: &str, namespace: &str) -> bool {
    DIALECTS.iter().any(|dialect| (dialect.0, dialect.1) == (name, namespace))
}

pub fn has_name(name: &str) -> bool {
    name == "omp" || DIALECTS.iter().any(|dialect| dialect.0 == name)
}

/// Nothing in a .td file tells that C++ adds ops of its own. Of MLIR's dialects, `affine` does.
pub fn has_ops_outside_ods(namespace: &str) -> bool {
    namespace == "mlir::affine"
}

/// Each dialect's name, its namespace and its struct.
pub fn dialects() -> impl Iterator<Item = (&'static str, &'static str, Path)> {
    DIALECTS.into_iter().map(|(name, namespace, rust)| match name {
        "builtin" => (name, namespace, Path::odessa(rust)),
        _ => (name, namespace, item(name, rust)),
    })
}

pub fn item(dialect: &str, name: &str) -> Path {
    Path::new(&format!("odessa_dialects::{dialect}"), name)
}

fn entries(table: &'static str) -> impl Iterator<Item = (String, Path)> {
    table.split_whitespace().map(|entry| {
        let (class, rust) = entry.split_once('=').unwrap_or((entry, crate::cpp::last_segment(entry)));
        let dialect = class.split_once("::").map_or("dlti".into(), |(namespace, _)| namespace.to_lowercase());
        (format!("mlir::{class}"), item(&dialect, rust))
    })
}

pub fn ops() -> impl Iterator<Item = (String, Path)> {
    entries(OPS).chain([("mlir::ModuleOp".into(), Path::odessa("ModuleOp"))])
}

pub fn defs() -> impl Iterator<Item = (String, Rc<Def>)> {
    let tables = [
        (TYPES, Sort::Type, false, None),
        (FIXED_TYPES, Sort::Type, true, None),
        (ATTRIBUTES, Sort::Attribute, false, None),
        (FLAG_ATTRIBUTES, Sort::Attribute, false, Some(Cases::Shipped { is_flags: true })),
        (ENUM_ATTRIBUTES, Sort::Attribute, false, Some(Cases::Shipped { is_flags: false })),
    ];
    tables.into_iter().flat_map(|(table, sort, is_fixed, cases)| {
        let def = move |path| Rc::new(Def { path, sort, is_fixed, cases: cases.clone(), is_integer: false });
        entries(table).map(move |(class, path)| (class, def(path)))
    })
}

/// Our enum for the one of that full name in C++, where it is stored as an integer.
pub fn integer_enum(name: &str) -> Option<Path> {
    entries(INTEGER_ENUMS).find(|(class, _)| class == name).map(|(_, path)| path)
}

pub fn accessors() -> impl Iterator<Item = (Path, Vec<Accessor>)> {
    let field = |name: &str, holds| Accessor { name: name.into(), holds };
    let array =
        vec![field("element_type", Holds::Handle(Sort::Type)), field("num_elements", Holds::Integer("u64"))];
    let pointer = vec![field("address_space", Holds::Integer("u32"))];
    [(item("llvm", "ArrayType"), array), (item("llvm", "PointerType"), pointer)].into_iter()
}
