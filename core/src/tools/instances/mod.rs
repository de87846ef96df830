//! Valid instances of a dialect's ops, found by a seeded search over what their definitions allow.

mod round_trip;
mod samples;
mod search;

use std::collections::BTreeSet;

use fastrand::Rng;
use samples::Samples;
use search::{Instance, Search};

use crate::ir::{Context, DialectDef, Ir, OpDef, Result};

/// How many valid instances of each op are enough, and how many tries are. Its combinations share them.
const WANTED: usize = 12;
const TRIES: usize = 1500;
const MIN_TRIES_PER_COMBINATION: usize = 30;
/// With more optional parts than this, only as many combinations are tried as this many would have.
const MAX_EXHAUSTIVE_PARTS: usize = 10;

/// Generates valid instances of every op of `dialect`, and checks that each survives printing and parsing in
/// both syntaxes. Returns the names of the ops of which it found no valid instance.
///
/// It tries every combination of an op's optional parts, each before several kinds of op and at the end of a block,
/// with and without locations.
///
/// It draws on builtin types and attributes, on those of the dialects that it can spell from their formats,
/// and on `samples`, each the text of a type or an attribute.
///
/// # Panics
/// If an instance does not come back the same, or a sample does not parse.
#[track_caller]
pub fn test_generated_ops(dialect: &'static DialectDef, samples: &[&str]) -> Vec<&'static str> {
    match generate(dialect, samples) {
        Ok(missing) => missing,
        Err(problem) => panic!("{problem}"),
    }
}

fn generate(dialect: &'static DialectDef, given: &[&str]) -> Result<Vec<&'static str>> {
    let cx = Context::try_new()?;
    let samples = Samples::new(&cx, given)?;
    let mut missing: BTreeSet<_> = dialect.ops().iter().map(|def| def.full_name()).collect();
    for def in dialect.ops() {
        let mut ir = Ir::new(&cx);
        for instance in instances(def, &samples, &cx, &mut ir) {
            // A terminator is found as a part of the op that it ends.
            for op in instance.module.walk(&ir) {
                missing.remove(op.name(&ir));
            }
            round_trip::check(instance, &mut ir).map_err(|problem| problem.in_context(&cx))?;
        }
    }
    Ok(missing.into_iter().collect())
}

fn instances(def: &'static OpDef, samples: &Samples, cx: &Context, ir: &mut Ir) -> Vec<Instance> {
    let combinations = combinations(search::optional_parts(def));
    let tries = (TRIES / combinations.len()).max(MIN_TRIES_PER_COMBINATION);
    let wanted = WANTED.div_ceil(combinations.len());
    let mut search = Search::new(samples, cx);
    let mut found = Vec::new();
    for present in &combinations {
        found.extend((0..tries).filter_map(|_| search.attempt(def, present, ir)).take(wanted));
    }
    found
}

/// Each says for each of `parts` whether it is there.
fn combinations(parts: usize) -> Vec<Vec<bool>> {
    let by_rule = |is_present: &mut dyn FnMut(usize) -> bool| (0..parts).map(is_present).collect::<Vec<_>>();
    if parts <= MAX_EXHAUSTIVE_PARTS {
        return (0..1_usize << parts).map(|bits| by_rule(&mut |part| bits >> part & 1 == 1)).collect();
    }
    // Syntax mostly goes wrong between two parts: so none, each alone, each pair, all, and then some at random.
    let mut all = vec![vec![false; parts], vec![true; parts]];
    for first in 0..parts {
        all.extend((first..parts).map(|second| by_rule(&mut |part| part == first || part == second)));
    }
    let mut rng = Rng::with_seed(0);
    while all.len() < 1 << MAX_EXHAUSTIVE_PARTS {
        all.push(by_rule(&mut |_| rng.bool()));
    }
    all
}
