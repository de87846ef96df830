//! Ops, blocks, regions and values, in dense arenas.
//!
//! Slots are never reused, so a handle to something erased never names something else.

mod append;
mod attributes;
mod block;
mod clone;
mod equality;
mod erase;
mod fields;
mod links;
mod op;
mod order;
mod parts;
mod placement;
mod pool;
mod region;
mod storage;
mod value;
mod walk;

pub(crate) use attributes::{Inherent, OPERAND_SEGMENTS, RESULT_SEGMENTS};
pub use block::Block;
pub use clone::Mapping;
pub use op::Op;
pub use parts::{Lists, Parts};
pub use placement::InsertPoint;
pub use region::Region;
pub use storage::Ir;
pub(crate) use storage::{NewOp, OpName};
pub use value::{Definition, Use, Value};
