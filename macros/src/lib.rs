//! The attribute macros of Odessa.
