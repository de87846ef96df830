//! What is said of a whole module.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::constraints::{ArrayOf, FlatSymbolRef};
use odessa::prelude::*;
use odessa::{AttrConstraint, FloatAttr, IntegerAttr, Text};

use crate::llvm::{Comdat, Llvm, ModFlagBehavior, ProfileSummaryFormatKind};

/// A setting that the linker merges between modules.
#[attr_def(
    dialect = Llvm,
    name = "mlir.module_flag",
    format = "`<` $behavior `,` $key `,` $value `>`",
    verify = Self::check
)]
pub struct ModuleFlagAttr {
    pub behavior: ModFlagBehavior,
    pub key: Text,
    pub value: Attribute,
}

impl ModuleFlagAttr {
    fn check(&self, cx: &Context) -> Result {
        match self.key.as_str() {
            "CG Profile" => self.check_value::<ArrayOf<ModuleFlagCgProfileEntryAttr>>(cx),
            "ProfileSummary" => self.check_value::<ModuleFlagProfileSummaryAttr>(cx),
            _ => self.check_value::<AnyOf<(IntegerAttr, StringAttr)>>(cx),
        }
    }

    fn check_value<C: AttrConstraint>(&self, cx: &Context) -> Result {
        ensure!(C::accepts(cx, self.value), "the flag '{}' must be {}", self.key, C::describe());
        Ok(())
    }
}

/// How often one function called another.
#[attr_def(dialect = Llvm, name = "cgprofile_entry", format = "`<` struct(params) `>`")]
pub struct ModuleFlagCgProfileEntryAttr {
    pub from: Option<Attr<FlatSymbolRef>>,
    pub to: Option<Attr<FlatSymbolRef>>,
    pub count: u64,
}

/// The totals of a profile.
#[attr_def(dialect = Llvm, name = "profile_summary", format = "`<` struct(params) `>`")]
pub struct ModuleFlagProfileSummaryAttr {
    pub format: ProfileSummaryFormatKind,
    pub total_count: u64,
    pub max_count: u64,
    pub max_internal_count: u64,
    pub max_function_count: u64,
    pub num_counts: u64,
    pub num_functions: u64,
    pub is_partial_profile: Option<u64>,
    pub partial_profile_ratio: Option<Attr<FloatAttr>>,
    #[field(unbracketed)]
    pub detailed_summary: Vec<Attr<ModuleFlagProfileSummaryDetailedAttr>>,
}

/// The counters that make up one share of a profile.
#[attr_def(dialect = Llvm, name = "profile_summary_detailed", format = "`<` struct(params) `>`")]
pub struct ModuleFlagProfileSummaryDetailedAttr {
    pub cut_off: u32,
    pub min_count: u64,
    pub num_counts: u32,
}

/// The libraries to link with.
#[attr_def(dialect = Llvm, name = "dependent_libraries", format = "`<` $libs `>`")]
pub struct DependentLibrariesAttr {
    pub libs: Vec<Text>,
}

/// A kind of comdat, as an attribute of its own.
#[attr_def(dialect = Llvm, name = "comdat", format = "$comdat")]
pub struct ComdatAttr {
    pub comdat: Comdat,
}
