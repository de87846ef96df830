//! Odessa.
