//! Valid instances of a dialect's ops, found by a seeded search over what their definitions allow.

mod samples;
mod search;

use std::collections::BTreeSet;

use samples::Samples;
use search::Search;

use crate::builtin::ModuleOp;
use crate::ir::{Context, DialectDef, Ir, Result};
use crate::text::{ParseOptions, PrintOptions, Source};
use crate::{ensure, error};

/// How many valid instances of each op are enough, and how many tries are.
const WANTED: usize = 12;
const TRIES: usize = 1500;

/// Generates valid instances of every op of `dialect`, and checks that each survives printing and parsing in
/// both syntaxes. Returns the names of the ops of which it found no valid instance.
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
        let (mut search, mut ir) = (Search::new(&samples, &cx), Ir::new(&cx));
        let found: Vec<ModuleOp> =
            (0..TRIES).filter_map(|_| search.attempt(def, &mut ir)).take(WANTED).collect();
        for module in found {
            round_trip(module, &mut ir).map_err(|problem| problem.in_context(&cx))?;
            // A terminator is found as a part of the op that it ends.
            module.walk(&ir).for_each(|op| _ = missing.remove(op.name(&ir)));
        }
    }
    Ok(missing.into_iter().collect())
}

fn round_trip(module: ModuleOp, ir: &mut Ir) -> Result {
    let [custom, generic] = [false, true].map(|generic| PrintOptions { generic, ..PrintOptions::default() });
    let expected = module.to_text(ir, &generic);
    for text in [module.to_text(ir, &custom), expected.clone()] {
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let parsed = ir.parse_source(&Source::new("<generated>", text.as_str()), &options);
        let parsed =
            parsed.map_err(|problem| error!("this valid IR does not parse:\n{text}").and(problem))?;
        let found = parsed.module.to_text(ir, &generic);
        ensure!(
            found == expected,
            "this valid IR:\n{expected}\nprints as:\n{text}\nwhich reads as:\n{found}"
        );
    }
    Ok(())
}
