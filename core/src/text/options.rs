//! What a caller can choose about reading and writing text.

use super::ExternalResources;
use crate::bail;
use crate::ir::{Context, Name, Result};

/// How much a text may ask of the parser. On WebAssembly, the defaults for depths are a tenth of those given here.
/// Past a limit it is refused, with an error that names the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deep regions may nest. The default is 1,000.
    pub region_nesting: usize,
    /// How deep types, attributes and locations may nest, also through aliases. The default is 1,000.
    pub nesting: usize,
    /// How deep an affine expression may be; a sum is as deep as it is long. The default is 500.
    /// Unlike other nesting this uses the caller's stack, up to 2 KB a level in a debug build.
    pub affine_depth: usize,
    /// The most bits that an integer constant may have. The default is 65,536.
    pub integer_width: u32,
    /// The most results that one op may claim, as in `%r:3`. The default is 1,000,000.
    pub results: usize,
    /// How many bytes aliases and wide integers may stand for, beyond 100 times the length of the
    /// text. The default is 64 MiB.
    pub alias_expansion: usize,
}

/// On WebAssembly, the engine's own stack bounds recursion, and that one can't grow.
const MAX_NESTING: usize = if cfg!(target_family = "wasm") { 100 } else { 1000 };

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            region_nesting: MAX_NESTING,
            nesting: MAX_NESTING,
            affine_depth: MAX_NESTING / 2,
            integer_width: 1 << 16,
            results: 1_000_000,
            alias_expansion: 64 << 20,
        }
    }
}

impl Limits {
    /// How many bytes a file of that length may stand for.
    pub(crate) fn max_expansion(&self, length: usize) -> usize {
        /// How many each byte may stand for, before `alias_expansion` is drawn on.
        const FREE_EXPANSION_PER_BYTE: usize = 100;
        self.alias_expansion.saturating_add(length.saturating_mul(FREE_EXPANSION_PER_BYTE))
    }
}

/// How text and bytecode are read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParseOptions {
    /// Whether ops, types and attributes of unknown dialects are kept rather than refused.
    pub allow_unregistered: bool,
    /// Whether the IR is returned without being verified. Each op's shape is checked all the same.
    pub skip_verification: bool,
    /// Whether values and blocks remember their names, for [`PrintOptions::keep_names`].
    pub keep_names: bool,
    /// How much the text may ask for.
    pub limits: Limits,
}

/// How text is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Whether every op is printed in generic form.
    pub generic: bool,
    /// Whether locations are printed.
    pub debug_info: bool,
    /// Whether an op is printed on its own: without aliases and resources, and numbered from itself.
    pub local_scope: bool,
    /// Whether the IR is known to be valid, which saves verifying it to choose the syntax.
    pub assume_verified: bool,
    /// Whether values and blocks are printed with the names that they were read with or were given.
    pub keep_names: bool,
    /// What goes under `external_resources` at the end of the file.
    pub external_resources: ExternalResources,
    /// A constant with more elements, unless it is a splat, is printed as `dense_resource<__elided__>`.
    pub(crate) max_elements: Option<u64>,
    /// A constant with more elements is printed in hexadecimal. `None` for MLIR's default.
    pub(crate) max_decimal_elements: Option<u64>,
    /// A resource whose text is longer is left out.
    pub(crate) max_resource_length: Option<u64>,
    /// Whether a value with a named location gets that name.
    pub(crate) names_from_locations: bool,
    /// Whether the numbers of values go on from region to region, as in generic form.
    pub(crate) unique_numbers: bool,
    /// Whether a comment lists the users of each value.
    pub(crate) value_users: bool,
    /// Whether locations are printed for people, in a form that can't be read back.
    pub(crate) pretty_locations: bool,
    /// Whether each region is printed as `{...}`.
    pub(crate) skip_regions: bool,
}

impl ParseOptions {
    /// The name of an op that `cx` doesn't know, if such an op may be kept.
    pub(crate) fn unregistered_op_name(&self, cx: &Context, bytes: &[u8]) -> Result<Name> {
        if bytes.is_empty() || bytes.contains(&0) {
            bail!("an op's name can't be empty or hold a null character");
        }
        let name = Name::new(cx, bytes);
        let text = name.text(cx);
        match cx.dialect(text.split('.').next().unwrap_or_default()) {
            Some(dialect) if !dialect.allows_unknown_ops => Err(cx.unknown_op(text)),
            None if !self.allow_unregistered => {
                Err(cx.unknown_op(text).note("`--allow-unregistered-dialect` keeps such ops unchecked"))
            }
            _ => Ok(name),
        }
    }

    /// For text that was printed a moment ago, and so asks for no more than is in memory already.
    pub(crate) fn for_own_text() -> ParseOptions {
        let mut options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        options.limits.nesting = usize::MAX;
        options.limits.integer_width = u32::MAX;
        options
    }
}
