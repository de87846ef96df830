//! Linear handles, on a dialect that the library knows nothing of.

use odessa::interfaces::{EffectKind, Resource};
use odessa::prelude::*;
use odessa::traits::NoTerminator;

use crate::support::{ops_named, parse};

#[dialect(name = "job")]
struct Job;

#[type_def(dialect = Job, name = "ticket")]
struct TicketType;

/// By reference: a ticket for `job.assign`.
#[op(dialect = Job, name = "reserve", format = "attr-dict")]
struct ReserveOp {
    #[field(handle = allocates)]
    ticket: OpResult<TicketType>,
}

#[op(dialect = Job, name = "assign", traits = [NoTerminator], format = "$ticket attr-dict-with-keyword ($body^)?")]
struct AssignOp {
    #[field(handle = defines)]
    ticket: Operand<TicketType>,
    body: Region,
}

/// By value: the result is the definition.
#[op(dialect = Job, name = "spawn", format = "attr-dict")]
struct SpawnOp {
    #[field(handle = defines)]
    ticket: OpResult<TicketType>,
}

#[op(dialect = Job, name = "join", format = "$tickets attr-dict")]
struct JoinOp {
    #[field(handle = consumes)]
    tickets: Vec<Operand<TicketType>>,
}

#[test]
fn roles_are_effects_on_a_resource_of_their_own() {
    let (ir, module) = parse("%a = job.reserve  job.assign %a  %b = job.spawn  job.join %a, %b");
    let effects = |name| {
        let op = ops_named(module, name, &ir)[0];
        assert!(!op.is_effect_free(&ir));
        op.effects(&ir)
            .map(|effects| effects.map(|effect| (effect.kind, effect.resource)).collect::<Vec<_>>())
    };
    assert_eq!(effects("job.reserve").unwrap(), [(EffectKind::Allocate, Resource::HANDLES)]);
    assert_eq!(effects("job.spawn").unwrap(), [(EffectKind::Write, Resource::HANDLES)]);
    assert_eq!(effects("job.join").unwrap(), [(EffectKind::Free, Resource::HANDLES); 2]);
    // Nothing is declared about what its region does.
    assert_eq!(effects("job.assign"), None);
}
