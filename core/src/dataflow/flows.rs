//! Which region branches and functions say all about where their values go, and so can be followed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::CallGraph;
use crate::interfaces::{Branch, Call, Function, RegionBranch};
use crate::ir::{Analysis, Dyn, Ir, Op, SideSet, Value};
use crate::traits::{ExitsEarly, NeverContinues, ReturnLike, SymbolTable};

#[derive(Default)]
pub(super) struct Flows {
    /// The ops that hold, at any depth, one that exits early.
    exited_early: SideSet<Op>,
    followed: FxHashSet<Op>,
    /// By call of a followed function.
    callees: FxHashMap<Op, Dyn<dyn Function>>,
}

impl Flows {
    pub(super) fn new(root: Op, ir: &Ir) -> Flows {
        let mut flows = Flows::default();
        let mut has_symbols = false;
        for op in root.walk(ir) {
            has_symbols |= op.has::<SymbolTable>(ir);
            if op.has::<ExitsEarly>(ir) {
                op.ancestors(ir).find(|&outer| !flows.exited_early.insert(outer));
            }
        }
        if has_symbols {
            flows.find_functions(&CallGraph::compute(root, ir), ir);
        }
        flows
    }

    /// `op`, if its edges model all its dataflow. This is `models_complete_dataflow`, without a walk for each level of a
    /// nest.
    pub(super) fn region_branch(&self, op: Op, ir: &Ir) -> Option<Dyn<dyn RegionBranch>> {
        let branch = op.interface::<dyn RegionBranch>(ir)?;
        (branch.has_registered_terminators(ir) && !self.exited_early.contains(op)).then_some(branch)
    }

    pub(super) fn follows(&self, function: Op) -> bool {
        self.followed.contains(&function)
    }

    /// The function that `op` calls, if that is followed, and the arguments that its entry block receives.
    pub(super) fn call<'a>(&self, op: Op, ir: &'a Ir) -> Option<(Dyn<dyn Function>, &'a [Value])> {
        let arguments = op.interface::<dyn Call>(ir)?.arguments(ir);
        let callee = *self.callees.get(&op)?;
        Some((callee, &arguments[..callee.inputs(ir).len()]))
    }

    /// The function that `op` returns from, if that is followed.
    pub(super) fn returns_from(&self, op: Op, ir: &Ir) -> Option<Op> {
        op.has::<ReturnLike>(ir).then(|| op.parent(ir))?.filter(|&parent| self.follows(parent))
    }

    /// One that nothing calls is analysed for any arguments, as a public one is.
    fn find_functions(&mut self, graph: &CallGraph, ir: &Ir) {
        for function in graph.bottom_up().flatten().filter_map(|op| op.interface::<dyn Function>(ir)) {
            let calls = graph.calls_of(*function);
            if graph.knows_all_calls_of(*function)
                && !calls.is_empty()
                && !self.exited_early.contains(*function)
                && has_known_exits(function, ir)
                && calls.iter().all(|&call| fits(call, function, ir))
            {
                self.followed.insert(*function);
                self.callees.extend(calls.iter().map(|&call| (call, function)));
            }
        }
    }
}

fn has_known_exits(function: Dyn<dyn Function>, ir: &Ir) -> bool {
    let is_known = |last: Op| match last.has::<ReturnLike>(ir) {
        true => last.operand_types(ir).eq(function.outputs(ir).iter().copied()),
        false => last.has::<dyn Branch>(ir) || last.has::<NeverContinues>(ir),
    };
    !function.regions(ir)[0].is_empty(ir)
        && function.blocks(ir).all(|it| it.last_op(ir).is_some_and(is_known))
}

/// From another table, a constant that names a symbol would name something else.
fn fits(call: Op, function: Dyn<dyn Function>, ir: &Ir) -> bool {
    call.interface::<dyn Call>(ir).is_some_and(|call| call.arguments(ir).len() >= function.inputs(ir).len())
        && call.result_types(ir).eq(function.outputs(ir).iter().copied())
        && call.symbol_table(ir) == function.parent(ir)
}
