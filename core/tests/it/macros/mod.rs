//! What the macros generate, at run time.

mod data;
mod enums;
mod interfaces;
