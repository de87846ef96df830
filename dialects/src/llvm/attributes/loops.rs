//! What a loop asks of LLVM's passes. A `followup` is for a loop that the pass makes of it.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::prelude::*;
use odessa::{IntegerAttr, LocationAttr, LocationKind};

use super::AccessGroupAttr;
use crate::llvm::Llvm;

odessa::attr_constraint! {
    /// A location that joins others.
    #[derive(Debug)]
    pub FusedLocation = "a fused location", |cx, attr| {
        LocationAttr::read(cx, attr).is_some_and(|location| matches!(*location.kind(cx), LocationKind::Fused { .. }))
    };
}

/// All that is said of one loop. It stands on the branch back to its start.
#[attr_def(
    dialect = Llvm,
    name = "loop_annotation",
    alias = "loop_annotation",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopAnnotationAttr {
    pub disable_nonforced: Option<Attr<BoolAttr>>,
    pub vectorize: Option<Attr<LoopVectorizeAttr>>,
    pub interleave: Option<Attr<LoopInterleaveAttr>>,
    pub unroll: Option<Attr<LoopUnrollAttr>>,
    pub unroll_and_jam: Option<Attr<LoopUnrollAndJamAttr>>,
    pub licm: Option<Attr<LoopLicmAttr>>,
    pub distribute: Option<Attr<LoopDistributeAttr>>,
    pub pipeline: Option<Attr<LoopPipelineAttr>>,
    pub peeled: Option<Attr<LoopPeeledAttr>>,
    pub unswitch: Option<Attr<LoopUnswitchAttr>>,
    pub must_progress: Option<Attr<BoolAttr>>,
    pub is_vectorized: Option<Attr<BoolAttr>>,
    pub start_loc: Option<Attr<FusedLocation>>,
    pub end_loc: Option<Attr<FusedLocation>>,
    #[field(unbracketed)]
    pub parallel_accesses: Vec<Attr<AccessGroupAttr>>,
}

/// How to vectorise it.
#[attr_def(
    dialect = Llvm,
    name = "loop_vectorize",
    alias = "loop_vectorize",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopVectorizeAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub predicate_enable: Option<Attr<BoolAttr>>,
    pub scalable_enable: Option<Attr<BoolAttr>>,
    pub width: Option<Attr<IntegerAttr>>,
    pub followup_vectorized: Option<Attr<LoopAnnotationAttr>>,
    pub followup_epilogue: Option<Attr<LoopAnnotationAttr>>,
    pub followup_all: Option<Attr<LoopAnnotationAttr>>,
}

/// How many iterations to interleave.
#[attr_def(
    dialect = Llvm,
    name = "loop_interleave",
    alias = "loop_interleave",
    format = "`<` struct(params) `>`"
)]
pub struct LoopInterleaveAttr {
    pub count: Attr<IntegerAttr>,
}

/// How to unroll it.
#[attr_def(
    dialect = Llvm,
    name = "loop_unroll",
    alias = "loop_unroll",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopUnrollAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub count: Option<Attr<IntegerAttr>>,
    pub runtime_disable: Option<Attr<BoolAttr>>,
    pub full: Option<Attr<BoolAttr>>,
    pub followup_unrolled: Option<Attr<LoopAnnotationAttr>>,
    pub followup_remainder: Option<Attr<LoopAnnotationAttr>>,
    pub followup_all: Option<Attr<LoopAnnotationAttr>>,
}

/// How to unroll it, and to fuse the copies of the loop inside.
#[attr_def(
    dialect = Llvm,
    name = "loop_unroll_and_jam",
    alias = "loop_unroll_and_jam",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopUnrollAndJamAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub count: Option<Attr<IntegerAttr>>,
    pub followup_outer: Option<Attr<LoopAnnotationAttr>>,
    pub followup_inner: Option<Attr<LoopAnnotationAttr>>,
    pub followup_remainder_outer: Option<Attr<LoopAnnotationAttr>>,
    pub followup_remainder_inner: Option<Attr<LoopAnnotationAttr>>,
    pub followup_all: Option<Attr<LoopAnnotationAttr>>,
}

/// Whether to move invariant code out of it.
#[attr_def(
    dialect = Llvm,
    name = "loop_licm",
    alias = "loop_licm",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopLicmAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub versioning_disable: Option<Attr<BoolAttr>>,
}

/// Whether to split it into several loops.
#[attr_def(
    dialect = Llvm,
    name = "loop_distribute",
    alias = "loop_distribute",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopDistributeAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub followup_coincident: Option<Attr<LoopAnnotationAttr>>,
    pub followup_sequential: Option<Attr<LoopAnnotationAttr>>,
    pub followup_fallback: Option<Attr<LoopAnnotationAttr>>,
    pub followup_all: Option<Attr<LoopAnnotationAttr>>,
}

/// How to overlap its iterations.
#[attr_def(
    dialect = Llvm,
    name = "loop_pipeline",
    alias = "loop_pipeline",
    format = "`<` struct(params) `>`"
)]
pub struct LoopPipelineAttr {
    pub disable: Option<Attr<BoolAttr>>,
    pub initiationinterval: Option<Attr<IntegerAttr>>,
}

/// How many iterations have been peeled off it.
#[attr_def(dialect = Llvm, name = "loop_peeled", alias = "loop_peeled", format = "`<` struct(params) `>`")]
pub struct LoopPeeledAttr {
    pub count: Option<Attr<IntegerAttr>>,
}

/// Whether to move conditions out of it.
#[attr_def(
    dialect = Llvm,
    name = "loop_unswitch",
    alias = "loop_unswitch",
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct LoopUnswitchAttr {
    pub partial_disable: Option<Attr<BoolAttr>>,
}
