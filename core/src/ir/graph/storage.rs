//! The arenas and their records.
//!
//! The records are small and hold no allocation: their lists are spans of pools, and what most ops lack is kept apart
//! in an [`Extra`]. So creating an op allocates nothing of its own, and dropping an `Ir` frees a few vectors.

use super::links::UseLists;
use super::names::GivenNames;
use super::pool::{Pool, Span};
use super::stand_in::Inspected;
use super::transaction::Edit;
use super::{Block, Op, Region, Value};
use crate::ir::analyses::AnalysisCache;
use crate::ir::handle::Owner;
use crate::ir::registry::{OpInfo, Registry};
use crate::ir::{Attribute, Context, Diagnostic, Location, Name, NamedAttr, Type};

/// Owns ops, blocks, regions and values. Read them through `&Ir`, change them through `&mut Ir`.
///
/// It derefs to its [`Context`], so it serves wherever one is asked for. Erasing frees no memory until the
/// `Ir` is [compacted](Ir::compact) or dropped. In a clone, the handles of the original name the copies.
///
/// # Panics
/// Every method panics on a handle to something erased and, in debug builds, on one from another `Ir`.
#[derive(Clone)]
pub struct Ir {
    cx: Context,
    pub(super) registered: &'static [OpInfo],
    pub(super) owner: Owner,
    pub(super) ops: Vec<OpData>,
    pub(super) extras: Vec<Extra>,
    pub(super) blocks: Vec<BlockData>,
    pub(super) regions: Vec<RegionData>,
    pub(super) values: Vec<ValueData>,
    /// Every value's own handle, so that an op's results are a plain slice.
    pub(super) value_handles: Vec<Value>,
    pub(super) arguments: Vec<ArgumentData>,
    pub(super) operands: UseLists<Value>,
    pub(super) successors: UseLists<Block>,
    pub(super) inherent: Pool<Option<Attribute>>,
    pub(super) discardable: Pool<NamedAttr>,
    pub(super) segments: Pool<u32>,
    pub(super) region_lists: Pool<Region>,
    pub(super) argument_lists: Pool<Value>,
    pub(super) names: GivenNames,
    pub(super) inspected: Inspected,
    /// While a driver listens, the ops that were created or changed, or that lost a user.
    pub(super) journal: Option<Vec<Op>>,
    /// While a transaction is open, what has been changed.
    pub(super) edits: Option<Vec<Edit>>,
    /// How many edits there have ever been.
    pub(super) edit_count: u64,
    pub(in crate::ir) analyses: AnalysisCache,
    pub(super) warnings: Vec<Diagnostic>,
}

/// What kind of op something is.
#[derive(Clone, Copy)]
pub(crate) enum OpName {
    Registered(&'static OpInfo),
    Unregistered(Name),
}

/// The bit of an op's kind that says that the rest is the index of a name.
const UNREGISTERED: u32 = 1 << 31;
/// The bit of a value's source that says that the rest is not the index of an op.
pub(super) const ARGUMENT: u32 = 1 << 31;
/// The bit that says that other ops have the same inherent slots. Such an op gets a copy before it changes one.
pub(super) const SHARED: u32 = 1 << 31;
/// The kind of an erased op, and the source of an erased value.
pub(super) const ERASED: u32 = u32::MAX;
/// The source of a value that stands in for one that is defined later.
pub(super) const PENDING: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(super) struct OpData {
    /// A registered op's slot, or `UNREGISTERED` and the index of a name, or `ERASED`.
    pub(super) kind: u32,
    pub(super) parent: Option<Block>,
    pub(super) prev: Option<Op>,
    pub(super) next: Option<Op>,
    /// Grows along the block.
    pub(super) order: u64,
    pub(super) location: Location,
    pub(super) operands: Span,
    pub(super) results: Span,
    /// Where its slots start, and perhaps the bit `SHARED`. There is one for each attribute field; an unregistered op has
    /// one, for its properties.
    pub(super) inherent: u32,
    /// 0 is a shared, empty record.
    pub(super) extra: u32,
}

/// What most ops don't have.
#[derive(Clone, Copy, Default)]
pub(super) struct Extra {
    pub(super) regions: Span,
    pub(super) successors: Span,
    pub(super) segments: Span,
    pub(super) discardable: Span,
}

#[derive(Clone, Default)]
pub(super) struct BlockData {
    pub(super) parent: Option<Region>,
    pub(super) prev: Option<Block>,
    pub(super) next: Option<Block>,
    pub(super) first: Option<Op>,
    pub(super) last: Option<Op>,
    pub(super) arguments: Span,
    pub(super) erased: bool,
}

#[derive(Clone, Default)]
pub(super) struct RegionData {
    pub(super) parent: Option<Op>,
    pub(super) position: u32,
    pub(super) first: Option<Block>,
    pub(super) last: Option<Block>,
    pub(super) erased: bool,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub(super) ty: Type,
    /// The index of an op, or `ARGUMENT` and that of an argument record, or `PENDING`, or `ERASED`.
    pub(super) source: u32,
}

#[derive(Clone)]
pub(super) struct ArgumentData {
    pub(super) block: Block,
    pub(super) position: u32,
    pub(super) location: Location,
}

/// The parts of an op whose shape has been checked.
pub(crate) struct NewOp<'a> {
    pub(crate) name: OpName,
    pub(crate) location: Location,
    pub(crate) operands: &'a [Value],
    pub(crate) results: &'a [Type],
    pub(crate) inherent: &'a [Option<Attribute>],
    /// Sorted by name.
    pub(crate) discardable: &'a [NamedAttr],
    pub(crate) segments: &'a [u32],
    /// Detached.
    pub(crate) regions: &'a [Region],
    pub(crate) successors: &'a [Block],
}

/// Declares the getters of an arena's records. They panic unless the handle is live, so calling one is also how a
/// handle is checked before it is stored.
macro_rules! records {
    ($($get:ident, $get_mut:ident: $arena:ident[$handle:ty] -> $data:ty, $what:literal, $live:expr;)*) => {$(
        #[inline]
        #[track_caller]
        pub(super) fn $get(&self, handle: $handle) -> &$data {
            self.owner.check(handle.owner, $what, "Ir");
            let data = &self.$arena[handle.index()];
            assert!($live(data), concat!("this ", $what, " has been erased"));
            data
        }

        #[inline]
        #[track_caller]
        pub(super) fn $get_mut(&mut self, handle: $handle) -> &mut $data {
            self.$get(handle);
            &mut self.$arena[handle.index()]
        }
    )*};
}

impl Ir {
    /// An empty IR.
    pub fn new(cx: &Context) -> Ir {
        Ir {
            cx: cx.clone(),
            registered: &Registry::global().ops,
            owner: Owner::fresh(),
            ops: Vec::new(),
            extras: vec![Extra::default()],
            blocks: Vec::new(),
            regions: Vec::new(),
            values: Vec::new(),
            value_handles: Vec::new(),
            arguments: Vec::new(),
            operands: UseLists::default(),
            successors: UseLists::default(),
            inherent: Pool::default(),
            discardable: Pool::default(),
            segments: Pool::default(),
            region_lists: Pool::default(),
            argument_lists: Pool::default(),
            names: GivenNames::default(),
            inspected: Inspected::default(),
            journal: None,
            edits: None,
            edit_count: 0,
            analyses: AnalysisCache::default(),
            warnings: Vec::new(),
        }
    }

    /// Its context. Clone it to hold a type's parameters while changing the IR.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    records! {
        op_data, op_mut: ops[Op] -> OpData, "op", |op: &OpData| op.kind != ERASED;
        block_data, block_mut: blocks[Block] -> BlockData, "block", |block: &BlockData| !block.erased;
        region_data, region_mut: regions[Region] -> RegionData, "region", |region: &RegionData| !region.erased;
        value_data, value_mut: values[Value] -> ValueData, "value", |value: &ValueData| value.source != ERASED;
    }

    #[inline]
    #[track_caller]
    pub(super) fn op_name(&self, op: Op) -> OpName {
        let kind = self.op_data(op).kind;
        match self.registered.get(kind as usize) {
            Some(info) => OpName::Registered(info),
            None => OpName::Unregistered(Name::at((kind & !UNREGISTERED) as usize, self.cx.uniquer().owner)),
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn extra(&self, op: Op) -> &Extra {
        &self.extras[self.op_data(op).extra as usize]
    }

    pub(super) fn extra_mut(&mut self, op: Op) -> &mut Extra {
        if self.op_data(op).extra == 0 {
            self.op_mut(op).extra = self.extras.len() as u32;
            self.extras.push(Extra::default());
        }
        let index = self.op_data(op).extra;
        &mut self.extras[index as usize]
    }

    #[inline]
    pub(super) fn new_value(&mut self, ty: Type, source: u32) -> Value {
        self.cx.uniquer().owner.check(ty.owner, "type", "Context");
        let value = Value::at(self.values.len(), self.owner);
        self.values.push(ValueData { ty, source });
        self.value_handles.push(value);
        self.operands.add_target();
        value
    }

    /// Stores an op, which starts out detached.
    pub(crate) fn new_op(&mut self, new: NewOp<'_>) -> Op {
        let op = Op::at(self.ops.len(), self.owner);
        for &operand in new.operands {
            self.value_data(operand);
        }
        let results = Span::new(self.values.len(), new.results.len());
        for &ty in new.results {
            self.new_value(ty, op.index() as u32);
        }
        self.ops.push(OpData {
            kind: match new.name {
                OpName::Registered(info) => info.def.slot.get() as u32,
                OpName::Unregistered(name) => UNREGISTERED | name.index() as u32,
            },
            parent: None,
            prev: None,
            next: None,
            order: 0,
            location: new.location,
            operands: self.operands.add(op, new.operands),
            results,
            inherent: self.inherent.add(new.inherent).start,
            extra: 0,
        });
        if new.regions.len() + new.successors.len() + new.segments.len() + new.discardable.len() > 0 {
            for &successor in new.successors {
                self.block_data(successor);
            }
            for (position, &region) in new.regions.iter().enumerate() {
                let data = self.region_mut(region);
                data.parent = Some(op);
                data.position = position as u32;
            }
            *self.extra_mut(op) = Extra {
                regions: self.region_lists.add(new.regions),
                successors: self.successors.add(op, new.successors),
                segments: self.segments.add(new.segments),
                discardable: self.discardable.add(new.discardable),
            };
        }
        self.touch(op);
        op
    }

    /// A number that grows with every change.
    pub(crate) fn revision(&self) -> u64 {
        self.edit_count + (self.ops.len() + self.blocks.len()) as u64
    }

    /// How many ops were ever created: the length of a side table.
    pub(crate) fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub(crate) fn value_count(&self) -> usize {
        self.values.len()
    }
}

impl std::ops::Deref for Ir {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        &self.cx
    }
}

impl std::fmt::Debug for Ir {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ir").field("ops", &self.ops.len()).finish_non_exhaustive()
    }
}
