//! `!llvm.module.flags`.

use odessa::prelude::*;

use super::{Node, string};
use crate::llvm::export::Exporter;
use crate::llvm::export::constants::scalar_text;
use crate::llvm::{
    ModFlagBehavior, ModuleFlagAttr, ModuleFlagCgProfileEntryAttr, ModuleFlagProfileSummaryAttr,
};

impl Exporter<'_> {
    pub(in crate::llvm::export) fn module_flags(&mut self, op: Op) -> Result {
        let cx = self.ir;
        for flag in self.fields(op).list("flags").iter().filter_map(|flag| flag.get::<ModuleFlagAttr>(cx)) {
            let value = if let Some(text) = flag.value.as_text(cx) {
                string(text)
            } else if let Some(number) = flag.value.as_i64(cx) {
                format!("i32 {}", number as i32)
            } else if let Some(summary) = flag.value.get::<ModuleFlagProfileSummaryAttr>(cx) {
                self.profile_summary(summary)?.to_string()
            } else if let Some(calls) = flag.value.as_array(cx) {
                self.call_counts(op, calls)?.to_string()
            } else {
                bail!("has the flag '{}', whose value LLVM can't express", flag.key)
            };
            self.lines.note_module_flag(&flag.key);
            self.add_module_flag(flag.behavior, &flag.key, value);
        }
        Ok(())
    }

    pub(super) fn add_module_flag(
        &mut self,
        behavior: ModFlagBehavior,
        key: impl AsRef<[u8]>,
        value: String,
    ) {
        let node = self.metadata.tuple([format!("i32 {}", behavior.to_u64()), string(key), value]);
        self.metadata.add_named("llvm.module.flags", node);
    }

    fn call_counts(&mut self, op: Op, calls: &[Attribute]) -> Result<Node> {
        let cx = self.ir;
        let mut nodes = Vec::new();
        for call in calls.iter().filter_map(|call| call.get::<ModuleFlagCgProfileEntryAttr>(cx)) {
            let mut items = Vec::new();
            for function in [call.from, call.to] {
                items.push(match function {
                    Some(function) => self.address_of(op, function.value(cx))?,
                    None => "null".into(),
                });
            }
            items.push(format!("i64 {}", call.count));
            nodes.push(self.metadata.tuple(items).to_string());
        }
        Ok(self.metadata.tuple(nodes))
    }

    fn profile_summary(&mut self, summary: &ModuleFlagProfileSummaryAttr) -> Result<Node> {
        let cx = self.ir;
        let counts = [
            ("TotalCount", Some(summary.total_count)),
            ("MaxCount", Some(summary.max_count)),
            ("MaxInternalCount", Some(summary.max_internal_count)),
            ("MaxFunctionCount", Some(summary.max_function_count)),
            ("NumCounts", Some(summary.num_counts)),
            ("NumFunctions", Some(summary.num_functions)),
            ("IsPartialProfile", summary.is_partial_profile),
        ];
        let mut entries = vec![("ProfileFormat", string(summary.format.to_string()))];
        entries.extend(counts.into_iter().filter_map(|(key, count)| Some((key, format!("i64 {}", count?)))));
        if let Some(ratio) = summary.partial_profile_ratio.and_then(|ratio| ratio.as_float(cx)) {
            let ratio = odessa::Float::from(ratio.to_f64()).into();
            entries.push(("PartialProfileRatio", format!("double {}", scalar_text(cx, &ratio, Type::F64)?)));
        }
        let mut shares = Vec::new();
        for share in summary.detailed_summary.iter().map(|share| share.value(cx)) {
            let numbers = [share.cut_off.into(), share.min_count, share.num_counts.into()];
            shares.push(self.metadata.tuple(numbers.map(|number| format!("i64 {number}"))).to_string());
        }
        entries.push(("DetailedSummary", self.metadata.tuple(shares).to_string()));
        let pairs =
            entries.into_iter().map(|(key, value)| self.metadata.tuple([string(key), value]).to_string());
        let pairs: Vec<_> = pairs.collect();
        Ok(self.metadata.tuple(pairs))
    }
}
