//! Compile-fail and compile-pass cases.
