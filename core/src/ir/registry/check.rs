//! The mistakes that only show once all definitions are together.

use super::{OpInfo, Registry};
use crate::error;
use crate::ir::{Context, DataDef, Diagnostic, InterfaceField, Place, Result};

impl Registry {
    /// Checks the dialects that `cx` loads.
    pub(crate) fn check(&self, cx: &Context) -> Result {
        let mut errors = Vec::new();
        same_names("dialects", "", cx.dialects().iter().map(|def| (def.name, def.place)), &mut errors);
        for dialect in cx.dialects() {
            let (contents, prefix) = (self.contents(dialect), format!("{}.", dialect.name));
            let named = |def: &&DataDef| (def.name, def.place);
            same_names("ops", &prefix, contents.ops.iter().map(|def| (def.name, def.place)), &mut errors);
            same_names("types", &prefix, contents.types.iter().map(named), &mut errors);
            same_names("attributes", &prefix, contents.attributes.iter().map(named), &mut errors);
            for info in contents.ops.iter().map(|def| def.info()) {
                attachments(info, &mut errors);
                interface_attributes(info, &mut errors);
                defaults(info, cx, &mut errors);
            }
        }
        Diagnostic::all(errors).map_err(|errors| errors.in_context(cx))
    }
}

/// Reports equal neighbours among definitions that are sorted by name.
pub(crate) fn same_names(
    kind: &str,
    prefix: &str,
    sorted: impl Iterator<Item = (&'static str, Place)> + Clone,
    errors: &mut Vec<Diagnostic>,
) {
    for ((name, first), (next, second)) in sorted.clone().zip(sorted.skip(1)) {
        if name == next {
            errors.push(error!(
                "two {kind} are named '{prefix}{name}', at {first} and at {second}; rename one"
            ));
        }
    }
}

fn attachments(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    let (op, declared) = (&info.full_name, info.def.place);
    for (at, attachment) in info.attachments.iter().enumerate() {
        let (def, place) = ((attachment.entry.def)(), attachment.place);
        let earlier = info.attachments[..at].iter().find(|earlier| earlier.entry.id == attachment.entry.id);
        if let Some(earlier) = earlier {
            errors.push(error!(
                "{} is attached to '{op}' twice, at {} and at {place}",
                def.name, earlier.place
            ));
        } else if info.traits.get(def).is_some_and(|entry| !std::ptr::eq(entry, attachment.entry)) {
            errors
                .push(error!("{} is attached to '{op}' at {place}, which lists it at {declared}", def.name));
        }
        for &(id, required) in def.requires {
            if info.traits.in_order().iter().all(|entry| (entry.def)().id != id) {
                errors.push(error!(
                    "{} is attached at {place} and requires {required}, which '{op}' at {declared} lacks",
                    def.name
                ));
            }
        }
    }
}

/// An interface reads an attribute through its own constraint, so the op's must be the same.
fn interface_attributes(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    for def in info.traits.in_order().iter().map(|entry| (entry.def)()) {
        for field in def.fields {
            let InterfaceField::Attr(name, wanted) = field else { continue };
            if !info.def.attrs.iter().any(|attr| attr.name == *name && attr.constraint.id == wanted.id) {
                errors.push(error!(
                    "{} needs '{}' at {} to have an attribute '{name}' that is {}",
                    def.name,
                    info.full_name,
                    info.def.place,
                    (wanted.describe)()
                ));
            }
        }
    }
}

fn defaults(info: &OpInfo, cx: &Context, errors: &mut Vec<Diagnostic>) {
    for field in info.def.attrs {
        let Some(default) = field.default else { continue };
        if !(default.make)(cx).is_ok_and(|value| (field.constraint.accepts)(cx, value)) {
            errors.push(error!(
                "the default of '{}' in '{}' at {} breaks its own constraint: it must be {}",
                field.name,
                info.full_name,
                info.def.place,
                (field.constraint.describe)()
            ));
        }
    }
}
