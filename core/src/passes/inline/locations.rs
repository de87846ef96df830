//! The locations of inlined ops: `callsite(where it was at the call)`.

use crate::ir::{Context, Ir, Location, LocationKind, Op, Region, Value};

/// How many calls a location tells of. Past that it keeps the innermost place and the outermost call, since a chain
/// of calls may be far longer than text can nest.
const MAX_CALLS: usize = 16;

pub(super) fn mark_as_called_from(body: Region, call: Location, ir: &mut Ir) {
    let outer_calls = 1 + count_calls(call, ir);
    let called = |callee: Location, cx: &Context| {
        let kind = if outer_calls + count_calls(callee, cx) <= MAX_CALLS {
            LocationKind::CallSite { callee, caller: call }
        } else {
            LocationKind::CallSite {
                callee: follow(callee, cx, |(callee, _)| callee),
                caller: follow(call, cx, |(_, caller)| caller),
            }
        };
        Location::new(cx, kind)
    };
    let ops: Vec<Op> = body.walk(ir).collect();
    let blocks = body.blocks(ir).skip(1).chain(ops.iter().flat_map(|op| op.blocks(ir)));
    let arguments: Vec<Value> = blocks.flat_map(|block| block.arguments(ir)).copied().collect();
    for op in ops {
        op.set_location(ir, called(op.location(ir), ir));
    }
    for argument in arguments {
        argument.set_location(ir, called(argument.location(ir), ir));
    }
}

fn callee_and_caller(location: Location, cx: &Context) -> Option<(Location, Location)> {
    match *location.kind(cx) {
        LocationKind::CallSite { callee, caller } => Some((callee, caller)),
        _ => None,
    }
}

/// It stops counting past the limit.
fn count_calls(location: Location, cx: &Context) -> usize {
    let mut count = 0;
    let mut pending = smallvec::SmallVec::<[Location; MAX_CALLS]>::from_slice(&[location]);
    while count <= MAX_CALLS
        && let Some(next) = pending.pop()
    {
        if let Some((callee, caller)) = callee_and_caller(next, cx) {
            count += 1;
            pending.extend([callee, caller]);
        }
    }
    count
}

/// The place at the end of one `side` of nested call sites.
fn follow(mut location: Location, cx: &Context, side: fn((Location, Location)) -> Location) -> Location {
    while let Some(both) = callee_and_caller(location, cx) {
        location = side(both);
    }
    location
}
