//! As much of a constraint as other tools can be told.

use super::DataDef;
use crate::ir::Type;

/// What passes a constraint, or a set that holds all of it.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    Anything,
    Exactly(Type),
    /// Every type or attribute of this definition.
    Kind(&'static DataDef),
    Either(Vec<Outline>),
    /// Only a part of this.
    Within(Box<Outline>),
}

impl PartialEq for DataDef {
    fn eq(&self, other: &DataDef) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Outline {
    pub(crate) fn narrowed(self) -> Outline {
        Outline::Within(Box::new(self))
    }

    /// Whether no shaped type is in it.
    #[cfg(feature = "opt")]
    pub(crate) fn is_unshaped(&self, cx: &crate::ir::Context) -> bool {
        match self {
            Outline::Anything => false,
            Outline::Exactly(ty) => !ty.is_shaped(cx),
            Outline::Kind(def) if (def.dialect)().name == "builtin" => {
                ["integer", "index", "float", "complex"].contains(&def.name)
            }
            Outline::Kind(def) => {
                def.trait_table().get(<dyn crate::ir::shapes::Shaped as super::Trait>::def()).is_none()
            }
            Outline::Either(alternatives) => alternatives.iter().all(|each| each.is_unshaped(cx)),
            Outline::Within(wider) => wider.is_unshaped(cx),
        }
    }
}
