//! What tells a debugger about variables and labels.

use odessa::prelude::*;

use crate::llvm::{DiExpressionAttr, DiLabelAttr, DiLocalVariableAttr, Llvm, LlvmType, PointerType};

/// Says where in memory a variable lives.
///
/// ```mlir
/// llvm.intr.dbg.declare #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "/">, name = "x"> = %p : !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "intr.dbg.declare",
    format = "qualified($var_info) (qualified($location_expr)^)? `=` $addr `:` qualified(type($addr)) attr-dict"
)]
pub struct DbgDeclareOp {
    addr: Operand<PointerType>,
    /// The variable.
    #[field(name = "varInfo")]
    var_info: Attr<DiLocalVariableAttr>,
    /// How it follows from the operand.
    #[field(name = "locationExpr", default = DiExpressionAttr { operations: Vec::new() })]
    location_expr: Attr<DiExpressionAttr>,
}

/// Says which value a variable has from here on.
///
/// ```mlir
/// llvm.intr.dbg.value #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "/">, name = "x"> = %x : i32
/// ```
#[op(
    dialect = Llvm,
    name = "intr.dbg.value",
    format = "qualified($var_info) (qualified($location_expr)^)? `=` $value `:` qualified(type($value)) attr-dict"
)]
pub struct DbgValueOp {
    value: Operand<LlvmType>,
    /// The variable.
    #[field(name = "varInfo")]
    var_info: Attr<DiLocalVariableAttr>,
    /// How it follows from the operand.
    #[field(name = "locationExpr", default = DiExpressionAttr { operations: Vec::new() })]
    location_expr: Attr<DiExpressionAttr>,
}

/// Says that a label of the source is here.
///
/// ```mlir
/// llvm.intr.dbg.label <scope = #llvm.di_file<"a.c" in "/">, name = "retry">
/// ```
#[op(dialect = Llvm, name = "intr.dbg.label", format = "$label attr-dict")]
pub struct DbgLabelOp {
    label: Attr<DiLabelAttr>,
}
