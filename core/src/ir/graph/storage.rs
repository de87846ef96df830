//! The arenas and their records.

use super::links::UseLists;
use super::pool::{Pool, Span};
use super::{Block, Op, Region, Value};
use crate::ir::handle::Owner;
use crate::ir::registry::{OpInfo, Registry};
use crate::ir::{Attribute, Context, Location, Name, NamedAttr, Type};

/// Owns ops, blocks, regions and values. Read them through `&Ir`, change them through `&mut Ir`.
///
/// It derefs to its [`Context`], so it serves wherever one is asked for. Erasing frees no memory until the
/// `Ir` is dropped. In a clone, the handles of the original name the copies.
///
/// # Panics
/// Every method panics on a handle to something erased and, in debug builds, on one from another `Ir`.
#[derive(Clone)]
pub struct Ir {
    cx: Context,
    registered: &'static [OpInfo],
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
    /// While a driver listens, the ops that were created or changed, or that lost a user.
    journal: Option<Vec<Op>>,
}

/// What kind of op something is.
#[derive(Clone, Copy)]
pub(crate) enum OpName {
    Registered(&'static OpInfo),
    Unregistered(Name),
}

/// In an op's kind and a value's source, the bit that picks the second of two tables.
pub(super) const SECOND: u32 = 1 << 31;
pub(super) const ERASED: u32 = u32::MAX;
/// The source of a value that stands in for one that is defined later.
pub(super) const PENDING: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(super) struct OpData {
    /// A registered op's slot, or `SECOND` and the index of a name, or `ERASED`.
    pub(super) kind: u32,
    pub(super) parent: Option<Block>,
    pub(super) prev: Option<Op>,
    pub(super) next: Option<Op>,
    /// Grows along the block.
    pub(super) order: u64,
    pub(super) location: Location,
    pub(super) operands: Span,
    pub(super) results: Span,
    /// One slot per attribute field; an unregistered op has one, for its properties.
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
    /// The index of an op, or `SECOND` and that of an argument record, or `PENDING`, or `ERASED`.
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
            journal: None,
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
            None => OpName::Unregistered(Name::at((kind & !SECOND) as usize, self.cx.uniquer().owner)),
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
                OpName::Unregistered(name) => SECOND | name.index() as u32,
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
                (data.parent, data.position) = (Some(op), position as u32);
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

    /// Starts or stops recording which ops change, and returns those recorded so far. They may repeat, and
    /// may have been erased since.
    pub(crate) fn journal(&mut self, keep_recording: bool) -> Vec<Op> {
        std::mem::replace(&mut self.journal, keep_recording.then(Vec::new)).unwrap_or_default()
    }

    /// Runs `work` with a journal of its own. A driver that was listening already learns what is left in that.
    pub(crate) fn recording<T>(&mut self, work: impl FnOnce(&mut Ir) -> T) -> T {
        let outer = self.journal.replace(Vec::new());
        let outcome = work(self);
        let inner = self.journal(false);
        self.journal = outer.map(|outer| [outer, inner].concat());
        outcome
    }

    #[inline]
    pub(super) fn touch(&mut self, op: Op) {
        if let Some(journal) = &mut self.journal {
            journal.push(op);
        }
    }

    /// Records the ops that define `slots`, which are about to lose a use.
    #[inline]
    pub(super) fn touch_definitions(&mut self, slots: Span) {
        if let Some(journal) = &mut self.journal {
            let sources = self.operands.targets(slots).iter().map(|value| self.values[value.index()].source);
            journal.extend(
                sources.filter(|source| source & SECOND == 0).map(|op| Op::at(op as usize, self.owner)),
            );
        }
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
