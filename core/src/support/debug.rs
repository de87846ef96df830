//! `Debug` for types whose insides would tell a user nothing.

/// Shows each of the types by its name alone.
macro_rules! opaque_debug {
    ($($name:ident $(<$lifetime:lifetime>)?),* $(,)?) => {$(
        impl std::fmt::Debug for $name $(<$lifetime>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

pub(crate) use opaque_debug;
