//! Control flow into, between and out of the regions of an op.
//!
//! The op says where control may go and what receives values there, and its terminators say what they forward. From
//! both come its [`Edge`]s, which are all that the verifier and the analyses look at.

use super::{Branch, Loop};
use crate::ir::{Attribute, Context, Diagnostic, Dyn, Ir, Op, Region, Result, Type, Value};
use crate::traits::{ExitsEarly, NeverContinues, Terminator};
use crate::{error, interface, message};

/// One end of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegionPoint {
    /// The op itself: where control comes from first, and where it leaves to.
    Parent,
    /// One of its regions.
    Region(Region),
}

impl From<Region> for RegionPoint {
    fn from(region: Region) -> RegionPoint {
        RegionPoint::Region(region)
    }
}

/// An op that passes control and values to its regions, between them and back.
///
/// Results and block arguments that no edge feeds are unknown to analyses.
#[interface(has_regions, verify_regions = verify_edges)]
pub trait RegionBranch {
    /// Where control may go from `from`. `constants` has, for each of this op's operands, its value if known.
    fn targets(&self, ir: &Ir, from: RegionPoint, constants: &[Option<Attribute>]) -> Vec<RegionPoint>;

    /// The operands that it forwards when control goes from itself to `to`.
    fn entry_operands<'a>(&self, _ir: &'a Ir, _to: RegionPoint) -> &'a [Value] {
        &[]
    }

    /// The results or block arguments that receive what is forwarded to `to`.
    fn receivers<'a>(&self, ir: &'a Ir, to: RegionPoint) -> &'a [Value] {
        match to {
            RegionPoint::Parent => self.results(ir),
            RegionPoint::Region(region) => region.arguments(ir),
        }
    }

    /// Whether a value of type `from` may be forwarded to one of type `to`.
    fn can_forward(&self, _cx: &Context, from: Type, to: Type) -> bool {
        from == to
    }
}

/// A terminator that leaves a region of a [`RegionBranch`] op along that op's edges.
#[interface(requires = [Terminator], results = 0)]
pub trait RegionTerminator {
    /// The operands that it forwards to `to`; perhaps none.
    fn forwarded<'a>(&self, ir: &'a Ir, _to: RegionPoint) -> &'a [Value] {
        self.operands(ir)
    }

    /// Whether control may go to `to`, given for each of its own operands the value if known.
    fn may_go_to(&self, _ir: &Ir, _to: RegionPoint, _constants: &[Option<Attribute>]) -> bool {
        true
    }
}

/// A way that control can take, with the values that go along.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// The op that control leaves: the region-branch op, or a terminator in it.
    pub source: Op,
    /// Where it goes.
    pub to: RegionPoint,
    /// The operands of `source` that are forwarded.
    pub values: &'a [Value],
    /// What receives them, one for one in verified IR.
    pub receivers: &'a [Value],
}

impl Dyn<dyn RegionBranch> {
    /// The edges that leave `source`, which is this op or one of its region terminators. `constant` gives the
    /// values that are known, which may rule edges out.
    pub fn edges_from(
        self,
        ir: &Ir,
        source: Op,
        constant: impl Fn(Value) -> Option<Attribute>,
    ) -> Vec<Edge<'_>> {
        let constants = |op: Op| op.operands(ir).iter().map(|&value| constant(value)).collect::<Vec<_>>();
        let edge = |to, values| Edge { source, to, values, receivers: self.receivers(ir, to) };
        if source == *self {
            let targets = self.targets(ir, RegionPoint::Parent, &constants(source));
            return targets.into_iter().map(|to| edge(to, self.entry_operands(ir, to))).collect();
        }
        let Some(terminator) = source.interface::<dyn RegionTerminator>(ir) else { return Vec::new() };
        let Some(region) = source.parent_region(ir) else { return Vec::new() };
        let targets = self.targets(ir, region.into(), &constants(*self));
        let own = constants(source);
        let taken = targets.into_iter().filter(|&to| terminator.may_go_to(ir, to, &own));
        taken.map(|to| edge(to, terminator.forwarded(ir, to))).collect()
    }

    /// All its edges, whatever the operands.
    pub fn edges(self, ir: &Ir) -> Vec<Edge<'_>> {
        let mut edges = Vec::new();
        for source in std::iter::once(*self).chain(self.terminators(ir)) {
            edges.append(&mut self.edges_from(ir, source, |_| None));
        }
        edges
    }

    /// Whether its edges are all the ways that control and values can take. They are not if a block of it ends
    /// in an unregistered op, or an op at any depth within it exits early.
    pub fn models_complete_dataflow(self, ir: &Ir) -> bool {
        self.has_registered_terminators(ir) && !self.walk(ir).skip(1).any(|op| op.has::<ExitsEarly>(ir))
    }

    pub(crate) fn has_registered_terminators(self, ir: &Ir) -> bool {
        self.terminators(ir).all(|last| last.def(ir).is_some())
    }

    fn terminators(self, ir: &Ir) -> impl Iterator<Item = Op> {
        self.blocks(ir).filter_map(|block| block.last_op(ir))
    }
}

impl Op {
    /// Whether control is known to leave it from each of its regions.
    pub(crate) fn runs_one_region_once(self, ir: &Ir) -> bool {
        let Some(branch) = self.interface::<dyn RegionBranch>(ir) else { return false };
        let unknown = vec![None; self.operands(ir).len()];
        let mut targets =
            self.regions(ir).iter().flat_map(|&region| branch.targets(ir, region.into(), &unknown));
        !self.has::<dyn Loop>(ir) && targets.all(|target| target == RegionPoint::Parent)
    }
}

fn verify_edges(op: Dyn<dyn RegionBranch>, ir: &Ir) -> Result {
    if let Some(last) = op.terminators(ir).find(|&last| !is_accounted_for(last, ir)) {
        let error =
            error!("has a block that ends in '{}', which does not say where control goes", last.name(ir));
        return Err(error.note_at(
            last.location(ir),
            "it must be a RegionTerminator or a Branch, or have NeverContinues or ExitsEarly",
        ));
    }
    op.edges(ir).iter().try_for_each(|edge| verify_edge(op, edge, ir))
}

/// An unregistered op can't be judged, and so passes.
fn is_accounted_for(last: Op, ir: &Ir) -> bool {
    last.def(ir).is_none()
        || last.has::<dyn RegionTerminator>(ir)
        || last.has::<dyn Branch>(ir)
        || last.has::<NeverContinues>(ir)
        || last.has::<ExitsEarly>(ir)
}

fn verify_edge(op: Dyn<dyn RegionBranch>, edge: &Edge<'_>, ir: &Ir) -> Result {
    let mut pairs = edge.values.iter().zip(edge.receivers);
    if edge.values.len() == edge.receivers.len()
        && pairs.all(|(from, to)| op.can_forward(ir, from.ty(ir), to.ty(ir)))
    {
        return Ok(());
    }
    let from =
        if edge.source == *op { "its operands".to_owned() } else { format!("'{}'", edge.source.name(ir)) };
    let to = match edge.to {
        RegionPoint::Parent => "its results".to_owned(),
        RegionPoint::Region(region) => format!("region #{}", region.position(ir)),
    };
    let sent = ir.types_of(edge.values);
    let expected = ir.types_of(edge.receivers);
    let error =
        Diagnostic::error(message!("forwards {sent} from {from} to {to}, where {expected} is expected"));
    Err(if edge.source == *op {
        error
    } else {
        error.note_at(edge.source.location(ir), "the values leave here")
    })
}
