//! What is said of a function, and of the target that it is compiled for.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::prelude::*;
use odessa::{IntegerAttr, Text, TypeAttr};

use crate::llvm::{Llvm, ModRefInfo};

/// What a function may do to each kind of memory.
#[attr_def(dialect = Llvm, name = "memory_effects", camel_case, format = "`<` struct(params) `>`")]
pub struct MemoryEffectsAttr {
    pub other: ModRefInfo,
    pub arg_mem: ModRefInfo,
    pub inaccessible_mem: ModRefInfo,
    pub errno_mem: ModRefInfo,
    pub target_mem0: ModRefInfo,
    pub target_mem1: ModRefInfo,
}

/// The bounds of the factor by which scalable vectors grow.
#[attr_def(dialect = Llvm, name = "vscale_range", camel_case, format = "`<` struct(params) `>`")]
pub struct VScaleRangeAttr {
    pub min_range: Attr<IntegerAttr>,
    pub max_range: Attr<IntegerAttr>,
}

/// The features that are turned on, as `"+sse"`, and off, as `"-sse"`.
#[attr_def(
    dialect = Llvm,
    name = "target_features",
    format = "`<` `[` $features `]` `>`",
    verify = Self::check
)]
pub struct TargetFeaturesAttr {
    pub features: Vec<Text>,
}

impl TargetFeaturesAttr {
    fn check(&self, _: &Context) -> Result {
        for feature in &self.features {
            ensure!(feature.starts_with(['+', '-']), "the feature '{feature}' must start with '+' or '-'");
            ensure!(!feature.contains(','), "the feature '{feature}' can't hold a comma");
        }
        Ok(())
    }
}

/// A processor to compile for.
#[attr_def(dialect = Llvm, name = "target", format = "`<` struct(params) `>`")]
pub struct TargetAttr {
    pub triple: Text,
    pub chip: Text,
    pub features: Option<Attr<TargetFeaturesAttr>>,
}

/// The type that an OpenCL kernel mostly computes with.
#[attr_def(dialect = Llvm, name = "vec_type_hint", format = "`<` struct(params) `>`")]
pub struct VecTypeHintAttr {
    pub hint: Attr<TypeAttr>,
    #[field(default = false)]
    pub is_signed: bool,
}

/// The memory that a kernel's argument shares with its workgroup.
#[attr_def(
    dialect = Llvm,
    name = "mlir.workgroup_attribution",
    format = "`<` $num_elements `,` $element_type `>`"
)]
pub struct WorkgroupAttributionAttr {
    pub num_elements: Attr<IntegerAttr>,
    pub element_type: Attr<TypeAttr>,
}
