//! Source locations.

use std::num::NonZeroU64;

use super::handle::Owner;
use super::{Context, Name};

/// Where an op or a block argument came from.
///
/// A plain `file:line:col` is packed into the handle, so that parsing interns nothing per op. Every other
/// kind is an attribute. Equal locations have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    bits: NonZeroU64,
    owner: Owner,
}

const COLUMN_BITS: u32 = 14;
const LINE_BITS: u32 = 26;
const PACKED: u64 = 1 << 63;

impl Location {
    /// No known place.
    pub const UNKNOWN: Location = Location { bits: NonZeroU64::MIN, owner: Owner::ANY };

    /// A place in a file; lines and columns count from 1.
    pub fn file(_cx: &Context, file: Name, line: u32, column: u32) -> Location {
        let bits = ((file.index() as u64) << LINE_BITS | u64::from(line)) << COLUMN_BITS | u64::from(column);
        Location { bits: NonZeroU64::new(PACKED | bits).unwrap_or(NonZeroU64::MIN), owner: file.owner }
    }

    /// The place in the Rust source that calls this.
    #[track_caller]
    pub fn caller(cx: &Context) -> Location {
        let caller = std::panic::Location::caller();
        Location::file(cx, Name::new(cx, caller.file()), caller.line(), caller.column())
    }
}

impl std::fmt::Debug for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Location({:#x})", self.bits)
    }
}
