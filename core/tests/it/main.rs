//! The integration tests of `odessa`, in one binary to keep linking short.

mod building;
mod builtin_data;
mod constraints;
mod definitions;
mod diagnostics;
mod drivers;
mod editing;
mod facilities;
mod floors;
mod given_names;
mod hardware;
mod limits;
mod macros;
mod moving;
mod printing;
mod properties;
mod registry;
mod rewriting;
mod robustness;
mod runner;
mod support;
mod threads;
mod tool;
mod tool_options;
mod verifier_order;
