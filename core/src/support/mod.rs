//! The ground floor: what knows nothing of IR, and imports nothing from the rest of the crate.

pub(crate) mod debug;
pub(crate) mod file;
pub(crate) mod number;
pub(crate) mod stack;
pub(crate) mod suggest;
pub(crate) mod threads;
