//! Ops, blocks, regions and values, in dense arenas.
//!
//! A handle is an index into an arena of the [`Ir`]. The ops of a block and the blocks of a region are doubly linked
//! lists, and so are the uses of each value and each block. These hold after every public call, in every build:
//!
//! - Slots are never reused, so a handle to something erased never names something else. Only compaction, which is
//!   asked for by name, gives out handles anew.
//! - Nothing that is live uses a value or a block that is erased.
//! - Ops, regions and blocks form a forest: nothing lies within itself, and nothing has two parents.
//! - A registered op has the counts and attributes that its definition asks for, so its accessors can't fail.
//!
//! Whatever changes an op reports it twice: to the `journal`, for a rewrite driver's worklist, and to the log of an
//! open `transaction`.

mod append;
mod attributes;
mod block;
mod clone;
mod confinement;
mod equality;
mod erase;
mod expand;
mod extract;
mod fields;
mod journal;
mod links;
mod names;
mod op;
mod order;
mod parts;
mod placement;
mod pool;
mod region;
mod stand_in;
mod storage;
mod transaction;
mod value;
mod walk;
mod warnings;

pub(crate) use append::Shift;
pub(crate) use attributes::{Inherent, OPERAND_SEGMENTS, RESULT_SEGMENTS, SharedInherent};
pub use block::Block;
pub use clone::Mapping;
pub use extract::Renumbering;
pub use op::Op;
pub use parts::{Lists, Parts};
pub use placement::InsertPoint;
pub use region::Region;
pub use storage::Ir;
pub(crate) use storage::{NewOp, OpName};
pub(crate) use transaction::{Checkpoint, Transaction};
pub use value::{Definition, Use, Value};
