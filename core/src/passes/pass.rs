//! What a pass is, and the registered ones.

use std::any::{Any, TypeId};

use super::OptionDef;
use super::statistics::StatisticDef;
use crate::error;
use crate::ir::registry::Registry;
use crate::ir::{Ir, Op, OpDef, Result};
use crate::support::suggest::closest;

/// A transformation. Declare the struct with `#[pass]`, and implement this for it.
#[diagnostic::on_unimplemented(
    message = "the pass `{Self}` has nothing to run",
    label = "add `impl Pass for {Self} {{ fn run(&self, op: Op, ir: &mut Ir) -> Result {{ .. }} }}`"
)]
pub trait Pass: DeclaredPass {
    /// Transforms what lies within `op`, which is valid and must be so afterwards.
    fn run(&self, op: Op, ir: &mut Ir) -> Result;
}

/// What `#[pass]` implements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared as a pass",
    label = "put `#[pass(name = \"my-pass\")]` on the struct"
)]
pub trait DeclaredPass: Any {
    /// Its definition.
    fn def(&self) -> &'static PassDef;
}

/// The definition of a pass.
#[derive(Debug)]
pub struct PassDef {
    /// Its name in a pipeline and on the command line.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// The only kind of op that it runs on, if there is one.
    pub anchor: Option<fn() -> &'static OpDef>,
    /// Its fields.
    pub options: &'static [OptionDef],
    #[doc(hidden)]
    pub make: fn() -> Box<dyn Pass>,
    #[doc(hidden)]
    pub statistics: &'static [StatisticDef],
    #[doc(hidden)]
    pub keeps: &'static [fn() -> TypeId],
    /// For a pass that says `isolated`, the way to share it among threads.
    #[doc(hidden)]
    pub share: fn(&dyn Any) -> Option<&(dyn Pass + Sync)>,
}

impl PassDef {
    /// Every pass that is linked into the program, sorted by name.
    pub fn all() -> impl Iterator<Item = &'static PassDef> {
        Registry::global().named().iter().filter_map(|named| named.def.downcast_ref())
    }

    /// The pass of that name.
    pub fn named(name: &str) -> Result<&'static PassDef> {
        PassDef::all().find(|def| def.name == name).ok_or_else(|| {
            match closest(name, PassDef::all().map(|def| def.name)) {
                Some(guess) => error!("there is no pass '{name}'; did you mean '{guess}'?"),
                None => error!("there is no pass '{name}'"),
            }
        })
    }

    /// An instance with the `options`, which are written `name=value other=value`.
    pub fn instantiate(&self, options: &str) -> Result<Box<dyn Pass>> {
        let mut pass = (self.make)();
        super::apply_options(&format!("pass '{}'", self.name), self.options, &mut *pass, options)?;
        Ok(pass)
    }
}
