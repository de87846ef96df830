//! MLIR's builtin classes and their tests, as our standard constraints.

use super::Constraint::{self, *};
use super::{Measure, Step};
use crate::rust::Path;
use crate::translate::Sort;

/// The class of each float, and its constraint, which is also the name of its format.
const FLOATS: [(&str, &str); 18] = [
    ("BFloat16Type", "BF16"),
    ("Float16Type", "F16"),
    ("Float32Type", "F32"),
    ("Float64Type", "F64"),
    ("Float80Type", "F80"),
    ("Float128Type", "F128"),
    ("FloatTF32Type", "TF32"),
    ("Float4E2M1FNType", "F4E2M1FN"),
    ("Float6E2M3FNType", "F6E2M3FN"),
    ("Float6E3M2FNType", "F6E3M2FN"),
    ("Float8E3M4Type", "F8E3M4"),
    ("Float8E4M3Type", "F8E4M3"),
    ("Float8E4M3FNType", "F8E4M3FN"),
    ("Float8E4M3FNUZType", "F8E4M3FNUZ"),
    ("Float8E4M3B11FNUZType", "F8E4M3B11FNUZ"),
    ("Float8E5M2Type", "F8E5M2"),
    ("Float8E5M2FNUZType", "F8E5M2FNUZ"),
    ("Float8E8M0FNUType", "F8E8M0FNU"),
];

const TYPES: [(&str, &str); 15] = [
    ("IntegerType", "AnyInteger"),
    ("IndexType", "Index"),
    ("FloatType", "AnyFloat"),
    ("NoneType", "NoneType"),
    ("ComplexType", "ComplexType"),
    ("FunctionType", "FunctionType"),
    ("TupleType", "TupleType"),
    ("VectorType", "VectorType"),
    ("TensorType", "TensorOf"),
    ("RankedTensorType", "RankedTensorType"),
    ("UnrankedTensorType", "UnrankedTensorType"),
    ("BaseMemRefType", "AnyRankMemRefOf"),
    ("MemRefType", "MemRefType"),
    ("UnrankedMemRefType", "UnrankedMemRefType"),
    ("ShapedType", "ShapedOf"),
];

/// The attributes whose constraint has the name of their class.
const ATTRIBUTES: [&str; 16] = [
    "UnitAttr",
    "BoolAttr",
    "IntegerAttr",
    "FloatAttr",
    "StringAttr",
    "TypeAttr",
    "ArrayAttr",
    "DictionaryAttr",
    "SymbolRefAttr",
    "AffineMapAttr",
    "IntegerSetAttr",
    "LocationAttr",
    "StridedLayoutAttr",
    "DenseArrayAttr",
    "TypedAttr",
    "ElementsAttr",
];

const RENAMED_ATTRIBUTES: [(&str, &str); 9] = [
    ("FlatSymbolRefAttr", "FlatSymbolRef"),
    ("DenseIntOrFPElementsAttr", "DenseElementsAttr"),
    ("DenseBoolArrayAttr", "DenseBoolArray"),
    ("DenseI8ArrayAttr", "DenseI8Array"),
    ("DenseI16ArrayAttr", "DenseI16Array"),
    ("DenseI32ArrayAttr", "DenseI32Array"),
    ("DenseI64ArrayAttr", "DenseI64Array"),
    ("DenseF32ArrayAttr", "DenseF32Array"),
    ("DenseF64ArrayAttr", "DenseF64Array"),
];

fn find(table: &[(&str, &'static str)], class: &str) -> Option<Constraint> {
    table.iter().find(|(own, _)| *own == class).map(|(_, name)| Standard(name))
}

/// What is an instance of the builtin `class`, which has no namespace.
pub fn class(class: &str) -> Option<(Sort, Constraint)> {
    let vector = |kind| All(vec![Standard("VectorType"), Standard(kind)]);
    let ty = match class {
        "Type" => Some(Any),
        "FixedVectorType" => Some(vector("FixedVector")),
        "ScalableVectorType" => Some(vector("ScalableVector")),
        _ => find(&TYPES, class).or_else(|| find(&FLOATS, class)),
    };
    ty.map(|ty| (Sort::Type, ty)).or_else(|| Some((Sort::Attribute, attribute_class(class)?)))
}

fn attribute_class(class: &str) -> Option<Constraint> {
    let dense = |element: Constraint| {
        All(vec![Standard("DenseElementsAttr"), element.at(&[Step::TypeOf, Step::Element])])
    };
    let kind = |name: &str, description: &str| Test {
        name: format!("Any{name}"),
        description: description.into(),
        code: format!("attr.is::<{}>(cx)", Path::odessa(name)),
    };
    let strings = || kind("DenseStringsAttr", "dense strings");
    match class {
        "Attribute" => Some(Any),
        "DenseIntElementsAttr" => Some(dense(OneOf(vec![Standard("AnyInteger"), Standard("Index")]))),
        "DenseFPElementsAttr" => Some(dense(Standard("AnyFloat"))),
        "DenseElementsAttr" => Some(OneOf(vec![Standard("DenseElementsAttr"), strings()])),
        "DenseStringElementsAttr" => Some(strings()),
        "DenseResourceElementsAttr" => Some(kind("DenseResourceAttr", "elements in a resource")),
        "SparseElementsAttr" => Some(kind("SparseElementsAttr", "sparse elements")),
        _ => ATTRIBUTES
            .iter()
            .find(|name| **name == class)
            .map(|name| Standard(name))
            .or_else(|| find(&RENAMED_ATTRIBUTES, class)),
    }
}

/// What passes a test of `mlir::Type`, such as `isInteger`, with the width that it may take.
pub fn type_test(method: &str, width: Option<u32>) -> Option<Constraint> {
    let one_of =
        |names: &[&'static str]| Constraint::one_of(names.iter().map(|name| Standard(name)).collect());
    let kind = method.strip_prefix("is")?;
    let sized =
        |name, width: u32| All(vec![Standard(name), Range(Measure::Width, width.into(), width.into())]);
    Some(match (kind, width) {
        ("SignlessInteger", Some(width)) => Integer("Signless", width),
        ("SignedInteger", Some(width)) => Integer("Signed", width),
        ("UnsignedInteger", Some(width)) => Integer("Unsigned", width),
        ("Integer", Some(width)) => sized("AnyInteger", width),
        ("Float", Some(width)) => sized("AnyFloat", width),
        (_, Some(_)) => return None,
        ("Integer", _) => Standard("AnyInteger"),
        ("Float", _) => Standard("AnyFloat"),
        ("Index", _) => Standard("Index"),
        ("SignlessInteger" | "Signless", _) => Standard("SignlessInteger"),
        ("SignedInteger" | "Signed", _) => Standard("SignedInteger"),
        ("UnsignedInteger" | "Unsigned", _) => Standard("UnsignedInteger"),
        ("SignlessIntOrIndex", _) => Standard("SignlessIntegerOrIndex"),
        ("SignlessIntOrFloat", _) => one_of(&["SignlessInteger", "AnyFloat"]),
        ("SignlessIntOrIndexOrFloat", _) => one_of(&["SignlessIntegerOrIndex", "AnyFloat"]),
        ("IntOrIndex", _) => one_of(&["AnyInteger", "Index"]),
        ("IntOrFloat", _) => one_of(&["AnyInteger", "AnyFloat"]),
        ("IntOrIndexOrFloat", _) => one_of(&["AnyInteger", "Index", "AnyFloat"]),
        ("Scalable", _) => Standard("ScalableVector"),
        ("Strided", _) => Standard("Strided"),
        _ => Standard(FLOATS.iter().find(|(_, name)| *name == kind)?.1),
    })
}

pub fn is_float(name: &str) -> bool {
    FLOATS.iter().any(|(_, own)| *own == name)
}

/// Whether an integer type can be so wide.
pub fn is_width(width: u32) -> bool {
    width < 1 << 24
}

/// Whether no imported type or attribute passes the standard constraint by hiding what it is.
pub fn is_exact(name: &str) -> bool {
    !matches!(name, "ShapedOf" | "StaticShape" | "Unranked" | "TypedAttr" | "PowerOfTwo")
}

/// The path of a standard constraint.
pub fn path(name: &str) -> Path {
    let is_struct = name.ends_with("Type") && name != "AnyType";
    Path::odessa(&if is_struct { name.to_owned() } else { format!("constraints::{name}") })
}

/// The constraint that takes an element type, for a standard one that passes such a container.
pub fn container(name: &str) -> Option<&'static str> {
    Some(match name {
        "TensorOf" => "TensorOf",
        "RankedTensorType" => "RankedTensorOf",
        "VectorType" => "VectorOf",
        "MemRefType" => "MemRefOf",
        "AnyRankMemRefOf" => "AnyRankMemRefOf",
        "ShapedOf" => "ShapedOf",
        _ => return None,
    })
}

/// Whether one of MLIR's classes is a kind of the other.
pub fn implies(narrow: &Constraint, wide: &Constraint) -> bool {
    let is_ranked = |name| matches!(name, "RankedTensorType" | "VectorType" | "MemRefType");
    match (narrow, wide) {
        (Integer(signedness, _), Standard(wide)) => {
            *wide == "AnyInteger" || wide.starts_with(&format!("{signedness}Integer"))
        }
        (Standard(narrow), Range(Measure::Rank, 0, i64::MAX)) => is_ranked(narrow),
        (Standard(narrow), Standard(wide)) => match *wide {
            "AnyFloat" => is_float(narrow),
            "AnyInteger" => matches!(*narrow, "SignlessInteger" | "SignedInteger" | "UnsignedInteger"),
            "ShapedOf" => {
                container(narrow).is_some() || narrow.starts_with("Unranked") || *narrow == "ValueSemantics"
            }
            "TensorOf" => narrow.ends_with("ankedTensorType"),
            "AnyRankMemRefOf" => narrow.ends_with("MemRefType"),
            "IntegerAttr" => *narrow == "BoolAttr",
            "StringAttr" => *narrow == "SymbolName",
            "SymbolRefAttr" => *narrow == "FlatSymbolRef",
            "ElementsAttr" => *narrow == "DenseElementsAttr",
            "DenseArrayAttr" => narrow.starts_with("Dense") && narrow.ends_with("Array"),
            _ => false,
        },
        _ => false,
    }
}
