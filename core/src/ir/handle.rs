//! What all handles share: a dense index and, in debug builds, the tag of their owner.

/// Tells apart the `Ir`s and `Context`s of a process. It takes no room in release builds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Owner(#[cfg(debug_assertions)] u32);

impl Owner {
    /// The owner of constant handles, which are valid everywhere.
    pub(crate) const ANY: Owner = Owner(
        #[cfg(debug_assertions)]
        0,
    );

    pub(crate) fn fresh() -> Owner {
        #[cfg(debug_assertions)]
        {
            use std::sync::atomic::{AtomicU32, Ordering};
            static NEXT: AtomicU32 = AtomicU32::new(1);
            Owner(NEXT.fetch_add(1, Ordering::Relaxed))
        }
        #[cfg(not(debug_assertions))]
        Owner()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check(self, handle: Owner, what: &str, home: &str) {
        assert!(handle == self || handle == Owner::ANY, "this {what} belongs to another `{home}`");
    }
}

/// Declares a `Copy` handle whose `Option` is as small as itself.
macro_rules! handle {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            number: std::num::NonZeroU32,
            pub(in crate::ir) owner: $crate::ir::handle::Owner,
        }

        impl $name {
            #[inline]
            pub(in crate::ir) const fn at(index: usize, owner: $crate::ir::handle::Owner) -> Self {
                assert!(index < (u32::MAX / 2) as usize, "an arena holds fewer than 2^31 entries");
                Self { number: std::num::NonZeroU32::MIN.saturating_add(index as u32), owner }
            }

            /// The place in its arena: dense, so fit to index a side table.
            #[inline]
            pub(crate) const fn index(self) -> usize {
                (self.number.get() - 1) as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    };
}
pub(in crate::ir) use handle;
