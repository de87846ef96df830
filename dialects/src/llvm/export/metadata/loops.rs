//! What is attached to the branch of a loop.

use odessa::IntegerAttr;
use odessa::prelude::*;

use super::{Node, string};
use crate::llvm::LoopAnnotationAttr;
use crate::llvm::export::Exporter;

type Truth = Option<Attr<BoolAttr>>;

impl Exporter<'_> {
    pub(in crate::llvm::export) fn loop_node(&mut self, attr: Attribute) -> Node {
        let annotation = attr.get::<LoopAnnotationAttr>(self.ir);
        self.node_for(attr, |exporter| {
            let mut properties = Properties { exporter, nodes: Vec::new() };
            if let Some(annotation) = annotation {
                properties.add_all(annotation);
            }
            let nodes = properties.nodes;
            exporter.metadata.self_naming(nodes)
        })
    }
}

struct Properties<'a, 'ir> {
    exporter: &'a mut Exporter<'ir>,
    nodes: Vec<String>,
}

impl Properties<'_, '_> {
    fn add_all(&mut self, all: &LoopAnnotationAttr) {
        let cx = self.exporter.ir;
        self.flag("loop.disable_nonforced", all.disable_nonforced);
        self.flag("loop.mustprogress", all.must_progress);
        if let Some(is_vectorized) = truth(all.is_vectorized) {
            self.add("loop.isvectorized", [format!("i32 {}", u8::from(is_vectorized))]);
        }
        if let Some(vectorize) = all.vectorize.map(|attr| attr.value(cx)) {
            self.boolean("loop.vectorize.enable", truth(vectorize.disable).map(|disable| !disable));
            self.boolean("loop.vectorize.predicate.enable", truth(vectorize.predicate_enable));
            self.boolean("loop.vectorize.scalable.enable", truth(vectorize.scalable_enable));
            self.count("loop.vectorize.width", vectorize.width);
            self.followup("loop.vectorize.followup_vectorized", vectorize.followup_vectorized);
            self.followup("loop.vectorize.followup_epilogue", vectorize.followup_epilogue);
            self.followup("loop.vectorize.followup_all", vectorize.followup_all);
        }
        self.count("loop.interleave.count", all.interleave.map(|attr| attr.value(cx).count));
        if let Some(unroll) = all.unroll.map(|attr| attr.value(cx)) {
            self.switch("loop.unroll", unroll.disable);
            self.count("loop.unroll.count", unroll.count);
            self.boolean("loop.unroll.runtime.disable", truth(unroll.runtime_disable));
            self.flag("loop.unroll.full", unroll.full);
            self.followup("loop.unroll.followup_unrolled", unroll.followup_unrolled);
            self.followup("loop.unroll.followup_remainder", unroll.followup_remainder);
            self.followup("loop.unroll.followup_all", unroll.followup_all);
        }
        if let Some(jam) = all.unroll_and_jam.map(|attr| attr.value(cx)) {
            self.switch("loop.unroll_and_jam", jam.disable);
            self.count("loop.unroll_and_jam.count", jam.count);
            self.followup("loop.unroll_and_jam.followup_outer", jam.followup_outer);
            self.followup("loop.unroll_and_jam.followup_inner", jam.followup_inner);
            self.followup("loop.unroll_and_jam.followup_remainder_outer", jam.followup_remainder_outer);
            self.followup("loop.unroll_and_jam.followup_remainder_inner", jam.followup_remainder_inner);
            self.followup("loop.unroll_and_jam.followup_all", jam.followup_all);
        }
        if let Some(licm) = all.licm.map(|attr| attr.value(cx)) {
            self.flag("licm.disable", licm.disable);
            self.flag("loop.licm_versioning.disable", licm.versioning_disable);
        }
        if let Some(distribute) = all.distribute.map(|attr| attr.value(cx)) {
            self.boolean("loop.distribute.enable", truth(distribute.disable).map(|disable| !disable));
            self.followup("loop.distribute.followup_coincident", distribute.followup_coincident);
            self.followup("loop.distribute.followup_sequential", distribute.followup_sequential);
            self.followup("loop.distribute.followup_fallback", distribute.followup_fallback);
            self.followup("loop.distribute.followup_all", distribute.followup_all);
        }
        if let Some(pipeline) = all.pipeline.map(|attr| attr.value(cx)) {
            self.boolean("loop.pipeline.disable", truth(pipeline.disable));
            self.count("loop.pipeline.initiationinterval", pipeline.initiationinterval);
        }
        self.count("loop.peeled.count", all.peeled.and_then(|attr| attr.value(cx).count));
        self.flag(
            "loop.unswitch.partial.disable",
            all.unswitch.and_then(|attr| attr.value(cx).partial_disable),
        );
        if !all.parallel_accesses.is_empty() {
            let groups =
                all.parallel_accesses.iter().map(|group| self.exporter.access_group(**group).to_string());
            let groups: Vec<_> = groups.collect();
            self.add("loop.parallel_accesses", groups);
        }
    }

    fn add(&mut self, name: &str, values: impl IntoIterator<Item = String>) {
        let items = [string(format!("llvm.{name}"))].into_iter().chain(values);
        self.nodes.push(self.exporter.metadata.tuple(items).to_string());
    }

    /// One that has no value, and is there or not.
    fn flag(&mut self, name: &str, value: Truth) {
        if truth(value) == Some(true) {
            self.add(name, []);
        }
    }

    fn boolean(&mut self, name: &str, value: Option<bool>) {
        if let Some(value) = value {
            self.add(name, [format!("i1 {value}")]);
        }
    }

    /// One of the flags `enable` and `disable`.
    fn switch(&mut self, name: &str, disable: Truth) {
        if let Some(disable) = truth(disable) {
            self.add(&format!("{name}.{}", if disable { "disable" } else { "enable" }), []);
        }
    }

    fn count(&mut self, name: &str, value: Option<Attr<IntegerAttr>>) {
        if let Some(count) = value.and_then(|count| count.as_i64(self.exporter.ir)) {
            self.add(name, [format!("i32 {}", count as i32)]);
        }
    }

    fn followup(&mut self, name: &str, annotation: Option<Attr<LoopAnnotationAttr>>) {
        if let Some(annotation) = annotation {
            let node = self.exporter.loop_node(*annotation);
            self.add(name, [node.to_string()]);
        }
    }
}

fn truth(value: Truth) -> Option<bool> {
    value?.as_bool()
}
