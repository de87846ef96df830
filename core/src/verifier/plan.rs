//! An op's verifiers, gathered once from its definition and its traits.

use std::sync::{LazyLock, OnceLock};

use super::{counts, fields};
use crate::interfaces::HandleRole;
use crate::ir::registry::Registry;
use crate::ir::{Analyses, Arity, Implied, Ir, Op, OpDef, Result, Verifiers};

type Rule = fn(Op, &Ir) -> Result;

pub(super) struct Plan {
    /// Stages 1 to 4.
    before: Vec<Rule>,
    /// Stage 6.
    after: Vec<Rule>,
    /// Stage 8.
    pub(super) uses: Vec<fn(Op, &Ir, &mut Analyses) -> Result>,
    pub(super) has_handles: bool,
}

impl Plan {
    #[inline]
    pub(super) fn of(def: &'static OpDef) -> &'static Plan {
        static BY_SLOT: LazyLock<Vec<OnceLock<Plan>>> =
            LazyLock::new(|| Registry::global().ops.iter().map(|_| OnceLock::new()).collect());
        BY_SLOT[def.slot.get()].get_or_init(|| Plan::new(def))
    }

    fn new(def: &'static OpDef) -> Plan {
        let all = || def.traits().iter().map(|entry| &entry.verifiers).chain([&def.verifiers]);
        let stage = |pick: fn(&Verifiers) -> Option<Rule>| all().filter_map(pick).collect::<Vec<_>>();
        let is_implied = def.traits().iter().any(|entry| (entry.def)().same_type == Implied::All)
            && def.results.iter().all(|field| field.arity == Arity::Single);
        let inferred = match def.infer {
            Some(_) => Some(fields::verify_inferred_types as Rule),
            None => is_implied.then_some(fields::verify_implied_types as Rule),
        };
        let counts = counts::may_fall_short(def).then_some(counts::verify as Rule);
        Plan {
            before: [Vec::from_iter(counts), stage(|v| v.structure), vec![fields::verify], stage(|v| v.op)]
                .concat(),
            after: [&stage(|v| v.regions), inferred.as_slice()].concat(),
            uses: all().filter_map(|verifiers| verifiers.uses).collect(),
            has_handles: def.operands.iter().chain(def.results).any(|field| HandleRole::of(field).is_some()),
        }
    }

    #[inline]
    pub(super) fn before_nested(&self, op: Op, ir: &Ir) -> Result {
        self.before.iter().try_for_each(|rule| rule(op, ir))
    }

    #[inline]
    pub(super) fn after_nested(&self, op: Op, ir: &Ir) -> Result {
        self.after.iter().try_for_each(|rule| rule(op, ir))
    }

    #[inline]
    pub(super) fn reads_others(&self) -> bool {
        self.has_handles || !self.uses.is_empty()
    }
}
