//! The passes that are a driver and no more.

use super::{Pass, PassOption};
use crate::analysis::{Loops, PostDominance};
use crate::ir::{Ir, Op, Result};
use crate::rewrite::{Greedy, Patterns, RegionSimplify, Schedule, reconcile_casts};
use crate::support::suggest::closest;
use crate::{bail, pass};

/// Folds, applies canonicalisation patterns, and erases dead ops, dead block arguments and unreachable blocks.
///
/// It is also the set of the patterns that name no other.
#[pass(name = "canonicalize", isolated)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Canonicalize {
    /// Fail after this many rewrites, in place of 10,000 and 20 for each op.
    pub max_rewrites: Option<usize>,
    /// Stop after this many sweeps over all ops; -1 for no limit.
    max_iterations: Limit,
    /// End a sweep once this many patterns have applied; -1 for no limit.
    max_num_rewrites: Limit,
    /// Fail if `max-iterations` ends the work.
    test_convergence: bool,
    /// Start each sweep at the first op, not the last.
    #[option(default = true)]
    top_down: bool,
    /// Beside the default, `normal`, `disabled` keeps dead block arguments and dead cycles; `aggressive` merges equal blocks.
    region_simplify: RegionSimplify,
    /// The patterns to leave out.
    disable_patterns: Vec<String>,
    /// The only patterns to apply.
    enable_patterns: Vec<String>,
}

impl Pass for Canonicalize {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        let schedule = Schedule {
            is_bottom_up: !self.top_down,
            max_iterations: self.max_iterations.0,
            max_patterns_per_iteration: self.max_num_rewrites.0,
            must_converge: self.test_convergence,
            region_simplify: self.region_simplify,
        };
        Greedy::new(self.patterns()?).max_rewrites(self.max_rewrites).schedule(schedule).apply(op, ir)?;
        Ok(())
    }
}

impl Canonicalize {
    fn patterns(&self) -> Result<Patterns<'static>> {
        let mut patterns = Patterns::of::<Self>();
        for name in self.disable_patterns.iter().chain(&self.enable_patterns) {
            match closest(name, patterns.names()) {
                _ if patterns.names().any(|known| known == name) => {}
                Some(guess) => bail!("there is no pattern '{name}'; did you mean '{guess}'?"),
                None => bail!("there is no pattern '{name}'"),
            }
        }
        patterns.retain(|name| {
            let is_in = |list: &[String]| list.iter().any(|listed| listed == name);
            !is_in(&self.disable_patterns)
                && (self.enable_patterns.is_empty() || is_in(&self.enable_patterns))
        });
        Ok(patterns)
    }
}

/// A count or, spelt -1 as in MLIR, none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Limit(Option<usize>);

impl PassOption for Limit {
    const EXPECTED: &'static str = "a count or -1";

    fn parse(text: &str) -> Option<Limit> {
        if text == "-1" { Some(Limit(None)) } else { Some(Limit(Some(text.parse().ok()?))) }
    }
}

impl PassOption for RegionSimplify {
    const EXPECTED: &'static str = "disabled, normal or aggressive";

    fn parse(text: &str) -> Option<RegionSimplify> {
        match text {
            "disabled" => Some(RegionSimplify::Disabled),
            "normal" => Some(RegionSimplify::Normal),
            "aggressive" => Some(RegionSimplify::Aggressive),
            _ => None,
        }
    }
}

/// Removes chains of unrealized casts that end in the types they start from, and unused ones.
#[pass(name = "reconcile-unrealized-casts", isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        let casts: Vec<_> = op.walk(ir).skip(1).filter_map(|op| op.cast(ir)).collect();
        reconcile_casts(&casts, ir)
    }
}
