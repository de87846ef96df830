//! The mistakes that only show once all definitions are together.

use super::{OpInfo, Registry};
use crate::error;
use crate::ir::{Context, DataDef, Diagnostic, Place, Result};

impl Registry {
    /// Checks the dialects that `cx` loads.
    pub(crate) fn check(&self, cx: &Context) -> Result {
        let mut errors = Vec::new();
        same_names("dialects", "", &mut cx.dialects().iter().map(|def| (def.name, def.place)), &mut errors);
        for kind in self.named().chunk_by(|a, b| a.kind == b.kind) {
            same_names(kind[0].kind, "", &mut kind.iter().map(|each| (each.name, each.place)), &mut errors);
        }
        for dialect in cx.dialects() {
            let contents = self.contents(dialect);
            let prefix = format!("{}.", dialect.name);
            let named = |def: &&DataDef| (def.name, def.place);
            same_names(
                "ops",
                &prefix,
                &mut contents.ops.iter().map(|def| (def.name, def.place)),
                &mut errors,
            );
            same_names("types", &prefix, &mut contents.types.iter().map(named), &mut errors);
            same_names("attributes", &prefix, &mut contents.attributes.iter().map(named), &mut errors);
            for info in contents.ops.iter().map(|def| def.info()) {
                attachments(info, &mut errors);
                attached_exclusions(info, &mut errors);
                attached_counts(info, &mut errors);
                interface_fields(info, &mut errors);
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
    sorted: &mut dyn Iterator<Item = (&'static str, Place)>,
    errors: &mut Vec<Diagnostic>,
) {
    let mut previous = None;
    for (next, second) in sorted {
        if let Some((name, first)) = previous.replace((next, second))
            && name == next
        {
            errors.push(error!(
                "two {kind} are named '{prefix}{name}', at {first} and at {second}; rename one"
            ));
        }
    }
}

fn attachments(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    let op = &info.full_name;
    let declared = info.def.place;
    for (at, attachment) in info.attachments.iter().enumerate() {
        let def = (attachment.entry.def)();
        let place = attachment.place;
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

/// An attached interface excludes no other trait of the op, and none excludes it.
fn attached_exclusions(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    for (at, attachment) in info.attachments.iter().enumerate() {
        let def = (attachment.entry.def)();
        for other in info.traits.defs() {
            // Of two attached ones, the later is blamed.
            let comes_later = info.attachments[at..].iter().any(|later| (later.entry.def)().id == other.id);
            if !comes_later && (def.excludes.contains(&other.id) || other.excludes.contains(&def.id)) {
                errors.push(error!(
                    "{} is attached at {} to '{}' at {}, which has {}; the two exclude each other",
                    def.name, attachment.place, info.full_name, info.def.place, other.name
                ));
            }
        }
    }
}

/// The op's fields allow no more parts than an attached interface does, and can reach the least that it asks for.
fn attached_counts(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    for attachment in &info.attachments {
        let def = (attachment.entry.def)();
        for &(parts, wanted) in def.counts {
            let allowed = parts.allowed_by(info.def);
            if !wanted.contains(allowed.max) {
                errors.push(error!(
                    "{} is attached at {} and needs an op with {}, but '{}' at {} has {}",
                    def.name,
                    attachment.place,
                    parts.describe(wanted),
                    info.full_name,
                    info.def.place,
                    parts.describe(allowed)
                ));
            }
        }
    }
}

/// The macros can't compare constraints, nor see the fields of an op that an interface is attached to.
fn interface_fields(info: &OpInfo, errors: &mut Vec<Diagnostic>) {
    for def in info.traits.in_order().iter().map(|entry| (entry.def)()) {
        let attached = info.attachments.iter().find(|attachment| (attachment.entry.def)().id == def.id);
        let attached = attached
            .map(|attachment| format!(" is attached at {} and", attachment.place))
            .unwrap_or_default();
        for field in def.fields.iter().filter(|field| field.position_in(info.def).is_none()) {
            let op = &info.full_name;
            let declared = info.def.place;
            errors.push(error!(
                "{}{attached} needs {}, which '{op}' at {declared} lacks",
                def.name,
                field.describe()
            ));
        }
    }
}

fn defaults(info: &OpInfo, cx: &Context, errors: &mut Vec<Diagnostic>) {
    for (index, field) in info.def.attrs.iter().enumerate().filter(|(_, field)| field.default.is_some()) {
        if !cx.default_of(info, index).is_some_and(|value| (field.constraint.accepts)(cx, value)) {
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
