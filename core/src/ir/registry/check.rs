//! The mistakes that only show once all definitions are together.

use super::{Attachment, OpInfo, Registry};
use crate::error;
use crate::ir::definition::TraitTable;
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
            let attachments = self.attached_to(*dialect);
            if !attachments.is_empty() {
                let traits = dialect.trait_table();
                Owner { name: dialect.name, place: dialect.place, traits, attachments }.check(&mut errors);
            }
            for &def in contents.types.iter().chain(&contents.attributes) {
                let attachments = self.attached_to(def);
                if !attachments.is_empty() {
                    let name = &format!("{prefix}{}", def.name);
                    Owner { name, place: def.place, traits: def.trait_table(), attachments }
                        .check(&mut errors);
                }
            }
            for &def in &contents.ops {
                let info = def.info();
                let attachments = self.attached_to(def);
                Owner { name: &info.full_name, place: def.place, traits: &info.traits, attachments }
                    .check(&mut errors);
                attached_counts(info, attachments, &mut errors);
                interface_fields(info, attachments, &mut errors);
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

/// An op, a type, an attribute or a dialect, as far as interfaces are attached to it.
struct Owner<'a> {
    name: &'a str,
    place: Place,
    traits: &'a TraitTable,
    attachments: &'a [&'static Attachment],
}

impl Owner<'_> {
    fn check(&self, errors: &mut Vec<Diagnostic>) {
        for at in 0..self.attachments.len() {
            self.check_is_new(at, errors);
            self.check_requirements(at, errors);
            self.check_exclusions(at, errors);
        }
    }

    /// The interface is neither listed nor attached earlier.
    fn check_is_new(&self, at: usize, errors: &mut Vec<Diagnostic>) {
        let Owner { name, place: declared, .. } = *self;
        let Attachment { entry, place, .. } = *self.attachments[at];
        let def = (entry.def)();
        if let Some(earlier) = self.attachments[..at].iter().find(|earlier| earlier.entry.id == entry.id) {
            errors.push(error!(
                "{} is attached to '{name}' twice, at {} and at {place}",
                def.name, earlier.place
            ));
        } else if self.traits.get(def).is_some_and(|first| !std::ptr::eq(first, entry)) {
            errors.push(error!(
                "{} is attached to '{name}' at {place}, which lists it at {declared}",
                def.name
            ));
        }
    }

    /// What the interface requires is listed or attached.
    fn check_requirements(&self, at: usize, errors: &mut Vec<Diagnostic>) {
        let Owner { name, place: declared, .. } = *self;
        let Attachment { entry, place, .. } = *self.attachments[at];
        let def = (entry.def)();
        for &(id, required) in def.requires {
            if self.traits.defs().all(|other| other.id != id) {
                errors.push(error!(
                    "{} is attached at {place} and requires {required}, which '{name}' at {declared} lacks",
                    def.name
                ));
            }
        }
    }

    /// The interface excludes no other trait of its owner, and none excludes it.
    fn check_exclusions(&self, at: usize, errors: &mut Vec<Diagnostic>) {
        let Owner { name, place: declared, .. } = *self;
        let Attachment { entry, place, .. } = *self.attachments[at];
        let def = (entry.def)();
        for other in self.traits.defs() {
            // Of two attached ones, the later is blamed.
            let comes_later = self.attachments[at..].iter().any(|later| (later.entry.def)().id == other.id);
            if !comes_later && (def.excludes.contains(&other.id) || other.excludes.contains(&def.id)) {
                errors.push(error!(
                    "{} is attached at {place} to '{name}' at {declared}, which has {}; the two exclude each other",
                    def.name, other.name
                ));
            }
        }
    }
}

/// The op's fields allow no more parts than an attached interface does, and can reach the least that it asks for.
fn attached_counts(info: &OpInfo, attachments: &[&Attachment], errors: &mut Vec<Diagnostic>) {
    for attachment in attachments {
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
fn interface_fields(info: &OpInfo, attachments: &[&Attachment], errors: &mut Vec<Diagnostic>) {
    for def in info.traits.in_order().iter().map(|entry| (entry.def)()) {
        let attached = attachments.iter().find(|attachment| (attachment.entry.def)().id == def.id);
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
