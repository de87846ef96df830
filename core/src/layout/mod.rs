//! How many bytes a value of a type takes in memory, how it is aligned, and where its parts lie.
//!
//! ```
//! use odessa::layout::DataLayout;
//! use odessa::prelude::*;
//!
//! let cx = Context::new();
//! let pair = DataLayout::new().record(&cx, &[Type::I8, Type::I32], false)?;
//! assert_eq!((pair.size(), pair.alignment(), pair.offsets()), (8, 4, &[0, 4][..]));
//! # Ok::<(), Diagnostic>(())
//! ```

mod builtin;
mod data_layout;

use std::sync::Arc;

pub use data_layout::DataLayout;

use crate::ir::{Attribute, Context, Result, Type};

/// A type that knows its layout.
#[crate::interface(on = Type)]
pub trait HasLayout {
    /// Its layout on the `target`, which also tells those of the types that it is made of.
    fn layout(&self, cx: &Context, target: &mut DataLayout) -> Result<Layout>;
}

/// An attribute that describes the target of the op that holds it, and of all within that op.
#[crate::interface(on = Attribute)]
pub trait LayoutSpec {
    /// What it says of each type. The type's own layout tells what that means.
    fn layout_entries(&self, cx: &Context) -> Vec<(Type, Attribute)>;
}

/// The size, the alignment and the offsets of one type. They are in bytes unless a name says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    size_in_bits: u64,
    alignment: u64,
    preferred_alignment: u64,
    offsets: Arc<[u64]>,
}

impl Layout {
    /// That of a value without parts. An alignment of 0 counts as 1.
    pub fn new(size_in_bits: u64, alignment: u64) -> Layout {
        let alignment = alignment.max(1);
        Layout { size_in_bits, alignment, preferred_alignment: alignment, offsets: Arc::default() }
    }

    /// The same, but that it is faster at this alignment, if that is larger.
    #[must_use]
    pub fn preferring(self, alignment: u64) -> Layout {
        Layout { preferred_alignment: alignment.max(self.alignment), ..self }
    }

    /// How many bits it takes.
    pub fn size_in_bits(&self) -> u64 {
        self.size_in_bits
    }

    /// How many bytes a store of it may write.
    pub fn size(&self) -> u64 {
        self.size_in_bits.div_ceil(8)
    }

    /// How far apart two lie in an array: its size, padded to its alignment.
    pub fn stride(&self) -> u64 {
        // A size is under 2^61, so this is either small enough or the alignment itself.
        self.size().next_multiple_of(self.alignment)
    }

    /// What its address must be a multiple of.
    pub fn alignment(&self) -> u64 {
        self.alignment
    }

    /// What its address should be a multiple of, where there is a choice.
    pub fn preferred_alignment(&self) -> u64 {
        self.preferred_alignment
    }

    /// Where each field of a [record](DataLayout::record) starts.
    pub fn offsets(&self) -> &[u64] {
        &self.offsets
    }
}
