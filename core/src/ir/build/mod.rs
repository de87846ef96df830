//! Creating ops. Every way goes through one check of shape, so a malformed op never exists.

mod builder;
mod create;
mod inference;
mod shape;
mod state;

pub use builder::{Build, Builder};
pub use state::OpState;
