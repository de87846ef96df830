//! Definitions that must compile, under the strictest lints, and with `odessa` known by another name.

#![deny(warnings, missing_docs, clippy::pedantic)]
#![forbid(unsafe_code)]

// A path in an expansion that ignores `crate = ..` now leads nowhere.
#[allow(unused_extern_crates)]
extern crate core as odessa;
pub extern crate odessa as framework;

pub mod conditional;
pub mod everything;
pub mod large;
pub mod shadowing;
pub mod stamped;
pub mod traits;

/// A crate that passes `odessa` on to its users.
pub mod facade {
    pub use framework as ir;
}

/// The dialect of these cases.
#[framework::dialect(name = "pass", crate = facade::ir)]
pub struct Pass;

/// The names of the traits of `O`, in order.
fn traits_of<O: framework::OpKind>() -> Vec<&'static str> {
    framework::Context::new();
    O::def().traits().iter().map(|entry| (entry.def)().name).collect()
}
