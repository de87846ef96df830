//! Prints a named type, whose body may hold the type itself.
//!
//! Inside its own body it is written without one. That reads back as the same type with no help from the parser, since
//! a type is known by its other parameters.

use crate::ir::{Type, TypeKind};
use crate::text::Printer;

/// Writes the parameters of `ty`, which is a `T`, by `print`.
pub fn print_with_body<T: TypeKind>(ty: Type, p: &mut Printer<'_>, print: fn(&T, &mut Printer<'_>)) {
    let Some(whole) = ty.get::<T>(p.context()) else { return };
    let Some(without_body) = whole.__without_body() else { return print(whole, p) };
    if p.open_bodies.insert(ty) {
        print(whole, p);
        p.open_bodies.remove(&ty);
    } else {
        print(&without_body, p);
    }
}
