//! The integration tests of `odessa`, in one binary to keep linking short.

mod macros;
