//! Outputs other than IR, such as C, Verilog or LLVM's text. Each becomes a flag of the opt tool.

use std::any::Any;
use std::fmt;

use crate::ir::registry::Registry;
use crate::ir::{Ir, Op, Result};
use crate::passes::{OptionDef, apply_options};

/// Writes IR in another language. Declare the struct with [`#[translation]`](macro@crate::translation), and implement
/// this for it.
#[diagnostic::on_unimplemented(
    message = "the translation `{Self}` has nothing to write",
    label = "add `impl Translation for {Self} {{ fn translate(&self, root: Op, ir: &Ir) -> Result<Translated> {{ .. }} }}`"
)]
pub trait Translation: Any {
    /// The output for `root`, which is valid.
    fn translate(&self, root: Op, ir: &Ir) -> Result<Translated>;
}

/// What a translation comes to. Text and bytes convert to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translated {
    /// The output.
    pub bytes: Vec<u8>,
    /// What the tool exits with, for a translation that runs the IR.
    pub exit_status: u8,
}

impl Translated {
    /// No output, and this status.
    pub fn exit(exit_status: u8) -> Translated {
        Translated { bytes: Vec::new(), exit_status }
    }
}

impl From<Vec<u8>> for Translated {
    fn from(bytes: Vec<u8>) -> Translated {
        Translated { bytes, exit_status: 0 }
    }
}

impl From<String> for Translated {
    fn from(text: String) -> Translated {
        text.into_bytes().into()
    }
}

/// The definition of a translation.
pub struct TranslationDef {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its fields.
    pub options: &'static [OptionDef],
    #[doc(hidden)]
    pub make: fn() -> Box<dyn Translation>,
}

impl TranslationDef {
    /// Every translation that is linked into the program, sorted by name.
    pub fn all() -> impl Iterator<Item = &'static TranslationDef> {
        Registry::global().named().iter().filter_map(|named| named.def.downcast_ref())
    }

    /// An instance with the `options`, which are written `name=value other=value`.
    pub fn instantiate(&self, options: &str) -> Result<Box<dyn Translation>> {
        let mut translation = (self.make)();
        apply_options(&self.title(), self.options, &mut *translation, options)?;
        Ok(translation)
    }

    #[cfg(feature = "opt")]
    pub(crate) fn set_option(&self, translation: &mut dyn Translation, name: &str, value: &str) -> Result {
        crate::passes::apply_option(&self.title(), self.options, translation, name, value)
    }

    fn title(&self) -> String {
        format!("translation '{}'", self.name)
    }
}

impl fmt::Debug for TranslationDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TranslationDef").field(&self.name).finish()
    }
}
