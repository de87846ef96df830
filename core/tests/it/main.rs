//! The integration tests of `odessa`, in one binary to keep linking short.

mod builtin_data;
mod limits;
mod macros;
mod tool;
