//! Macros that declare ops which have much in common.

/// Declares ops that differ only in their names. The `example` is the text before and after a name.
macro_rules! family {
    (
        options: $options:tt,
        fields: $fields:tt,
        example: $example:tt,
        ops: { $($(#[$doc:meta])* $op:ident = $name:literal,)* } $(,)?
    ) => {
        $(family! { @member $(#[$doc])* $op, $name, $options, $fields, $example })*
    };
    (@member $(#[$doc:meta])* $op:ident, $name:literal, { $($options:tt)* }, $fields:tt, [$before:literal, $after:literal]) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n", $before, "llvm.", $name, $after, "\n```")]
        #[op(dialect = Llvm, name = $name, $($options)*)]
        pub struct $op $fields
    };
}
pub(super) use family;

/// Gives an op the fields of [`MemoryAccess`](struct@super::MemoryAccess).
macro_rules! memory_access {
    ($(#[$($meta:tt)*])* pub struct $op:ident { $($fields:tt)* }) => {
        $(#[$($meta)*])*
        pub struct $op {
            $($fields)*
            /// The groups that it belongs to.
            access_groups: Option<Attr<$crate::llvm::AccessGroups>>,
            /// The scopes that it belongs to.
            alias_scopes: Option<Attr<$crate::llvm::AliasScopes>>,
            /// The scopes whose memory it doesn't touch.
            noalias_scopes: Option<Attr<$crate::llvm::AliasScopes>>,
            /// The types of the source language that it accesses.
            tbaa: Option<Attr<$crate::llvm::TbaaTags>>,
        }
    };
}
pub(super) use memory_access;
