//! Replacing calls by the bodies of their callees.
//!
//! It makes two sweeps over the call graph. The first goes from callees to callers and copies the small callees, so a
//! function grows by at most the threshold for each call in it. The second goes from callers to callees and moves in
//! those that have one use, whatever their size. In that order each op moves once; from the callees up, a chain of n
//! functions would move n² ops.
//!
//! The first sweep leaves recursive callees alone, and each step of the second erases a function. So both end.

mod calls;
mod legality;
mod locations;
mod splice;

use rustc_hash::FxHashMap;

use self::calls::{PendingCall, calls_in};
use super::{Pass, Statistic};
use crate::analysis::CallGraph;
use crate::inlining::{CallSite, Inliner};
use crate::ir::{Ir, Mapping, Op, Region, Result};
use crate::pass;
use crate::symbols::SymbolIndex;

/// Replaces calls by their callees, where those are small or have no other use, and erases the private ones that this
/// leaves unused.
#[pass(name = "inline", gives_way, isolated)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Inline {
    /// The most ops that a callee may have in order to be copied.
    #[option(default = 64)]
    pub threshold: usize,
    /// Calls that were replaced by their callees.
    #[statistic]
    inlined_calls: Statistic,
    /// Callees that this left unused.
    #[statistic]
    erased_callees: Statistic,
}

impl Pass for Inline {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        let symbols = SymbolIndex::new(root, ir);
        let graph = CallGraph::new(root, &symbols, ir);
        let functions = graph.bottom_up().flatten();
        let references = functions.map(|&function| (function, symbols.reference_count(function))).collect();
        let mut run = Run { pass: self, symbols, graph: &graph, references, is_small: FxHashMap::default() };
        for &function in graph.bottom_up().flatten() {
            run.inline_into(function, Sweep::Small, ir)?;
            let is_small = !function.is_erased(ir) && function.walk(ir).skip(1).nth(self.threshold).is_none();
            run.is_small.insert(function, is_small && !graph.is_recursive(function));
        }
        for &function in graph.bottom_up().rev().flatten() {
            run.inline_into(function, Sweep::UsedOnce, ir)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Sweep {
    Small,
    UsedOnce,
}

struct Run<'a> {
    pass: &'a Inline,
    symbols: SymbolIndex,
    /// As it was at first. Inlining makes no function recursive that was not.
    graph: &'a CallGraph,
    /// By function, how many references to it there are now.
    references: FxHashMap<Op, usize>,
    /// For the functions that the first sweep is done with.
    is_small: FxHashMap<Op, bool>,
}

impl Run<'_> {
    fn inline_into(&mut self, caller: Op, sweep: Sweep, ir: &mut Ir) -> Result {
        if caller.is_erased(ir) || self.graph.calls_in(caller).is_empty() {
            return Ok(());
        }
        // The last call comes first, so that splitting a block at a call moves no op twice.
        let mut pending = calls_in(caller.regions(ir)[0], false, ir);
        while let Some(PendingCall { call, repeats }) = pending.pop() {
            let Some(callee) = self.symbols.callee(call, ir) else { continue };
            let is_last_use = self.has_one_use(callee, ir);
            let is_wanted = match sweep {
                // It would only move again, with the caller.
                Sweep::Small if is_last_use && self.has_one_use(caller, ir) => false,
                Sweep::Small => self.is_small.get(&callee) == Some(&true),
                Sweep::UsedOnce => is_last_use,
            };
            if !is_wanted || callee.contains(ir, call) {
                continue;
            }
            let site = CallSite {
                call,
                caller,
                callee,
                frame: legality::frame(call, caller, ir),
                repeats,
                is_caller_recursive: self.graph.is_recursive(caller),
            };
            let Some(dialects) = legality::consenting_dialects(&site, &mut self.symbols, ir) else {
                continue;
            };
            let body = self.take_body(&site, is_last_use, &dialects, ir)?;
            if is_last_use {
                pending.extend(calls_in(body, repeats, ir));
            }
            splice::replace_call(&site, body, ir)?;
            self.pass.inlined_calls.add(1);
            if is_last_use {
                self.pass.erased_callees.add(1);
                callee.erase(ir)?;
            }
        }
        Ok(())
    }

    /// Whether `function` can go once that use is inlined.
    fn has_one_use(&self, function: Op, ir: &Ir) -> bool {
        self.references.get(&function) == Some(&1) && self.symbols.knows_all_users(function, ir)
    }

    /// The callee's body or a copy of it, as it is to stand in the call's place. The call no longer counts as a use.
    fn take_body(
        &mut self,
        site: &CallSite,
        is_last_use: bool,
        dialects: &[&dyn Inliner],
        ir: &mut Ir,
    ) -> Result<Region> {
        let original = site.callee.regions(ir)[0];
        let body = Region::new(ir);
        self.count_references([site.call], site.call, -1, ir);
        if is_last_use {
            self.count_references(site.callee.walk(ir), site.callee, -1, ir);
            original.move_blocks_to(ir, body);
        } else {
            original.clone_into(ir, body, &mut Mapping::default());
        }
        locations::mark_as_called_from(body, site.call.location(ir), ir);
        for dialect in dialects {
            dialect.adjust(body, site, ir).map_err(|error| site.call.blame(ir, error))?;
        }
        self.count_references(body.walk(ir), site.call, 1, ir);
        Ok(body)
    }

    /// Adds `change` for each reference that `ops` hold, which have the symbol table of `place`.
    fn count_references(&mut self, ops: impl IntoIterator<Item = Op>, place: Op, change: isize, ir: &Ir) {
        let Some(table) = self.symbols.table_around(place, ir) else { return };
        for op in ops {
            self.symbols.for_each_used(op, table, ir, |symbol| {
                self.references
                    .entry(symbol)
                    .and_modify(|count| *count = count.saturating_add_signed(change));
            });
        }
    }
}
