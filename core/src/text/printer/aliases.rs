//! Which types and attributes get an alias, and under which name.
//!
//! A dry run of the printer meets them in the order of the text. As in MLIR, the definitions are
//! then sorted by how many aliases deep they are, types first, then by name.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::attributes::Elide;
use crate::ir::Nested;

/// What the dry run has met.
#[derive(Default)]
pub(super) struct Collector {
    candidates: Vec<Candidate>,
    index_of: FxHashMap<Nested, usize>,
    /// What is being spelled out, outermost first.
    open: Vec<usize>,
    /// Whether what is met now is only the location of an op.
    pub deferring: bool,
}

/// A type or an attribute that has an alias, or holds one that does.
struct Candidate {
    value: Nested,
    alias: Option<Cow<'static, str>>,
    /// How many candidates deep it is, counting itself. An alias is defined after those of less depth.
    depth: usize,
    /// Whether it can be defined after the ops, since only their locations use it.
    deferred: bool,
    children: Vec<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Aliases {
    /// With their sigils.
    names: FxHashMap<Nested, String>,
    deferred: Vec<Nested>,
}

impl Collector {
    /// Makes the definition of an alias, and of all that it holds, go before the ops.
    fn define_early(&mut self, index: usize) {
        let mut pending = vec![index];
        while let Some(next) = pending.pop() {
            if std::mem::take(&mut self.candidates[next].deferred) {
                pending.extend(&self.candidates[next].children);
            }
        }
    }

    fn add_to_parent(&mut self, child: usize) {
        if let Some(&parent) = self.open.last() {
            self.candidates[parent].depth =
                self.candidates[parent].depth.max(self.candidates[child].depth + 1);
            self.candidates[parent].children.push(child);
        }
    }
}

impl Printer<'_> {
    /// Starts the dry run, unless nothing can get an alias.
    pub(crate) fn begin_alias_collection(&mut self) -> bool {
        let needed = !self.options.local_scope && (self.options.debug_info || self.cx.holds_alias());
        self.collector = needed.then(Box::default);
        needed
    }

    /// Whether this is the dry run, whose text is thrown away.
    #[inline]
    pub(crate) fn is_collecting(&self) -> bool {
        self.collector.is_some()
    }

    /// Whether the dry run has met `value`.
    #[inline]
    pub(crate) fn has_collected(&self, value: Nested) -> bool {
        self.collector.as_ref().is_some_and(|collector| collector.index_of.contains_key(&value))
    }

    /// Ends the dry run, and writes the definitions that go before the ops.
    pub(crate) fn end_alias_collection(&mut self) {
        let Some(collector) = self.collector.take() else { return };
        self.out.clear();
        let mut named: Vec<_> =
            collector.candidates.into_iter().filter(|candidate| candidate.alias.is_some()).collect();
        let key = |candidate: &Candidate| (candidate.depth, matches!(candidate.value, Nested::Attribute(_)));
        named.sort_by(|a, b| (key(a), &a.alias).cmp(&(key(b), &b.alias)));
        let mut namer = Namer::default();
        for candidate in &named {
            let sigil = if matches!(candidate.value, Nested::Type(_)) { '!' } else { '#' };
            let name = namer.unique(candidate.alias.as_deref().unwrap_or_default());
            self.aliases.names.insert(candidate.value, format!("{sigil}{name}"));
        }
        for candidate in named {
            if candidate.deferred {
                self.aliases.deferred.push(candidate.value)
            } else {
                self.alias_definition(candidate.value)
            }
        }
    }

    /// Writes what goes after the ops and their last newline: their locations' aliases, and resources.
    pub(crate) fn finish_file(&mut self) {
        for value in std::mem::take(&mut self.aliases.deferred) {
            self.alias_definition(value);
        }
        self.metadata();
    }

    /// Writes the alias of `value`, or in the dry run notes it. If neither, it is yet to be spelled out.
    #[inline]
    pub(super) fn alias(&mut self, value: Nested, elide: Elide) -> bool {
        if !self.open_bodies.is_empty() {
            // The dry run has nothing to find there.
            return self.is_collecting();
        }
        if self.is_collecting() {
            if value.holds_alias(self.cx) {
                self.collect(value, elide);
            }
            return true;
        }
        let Some(name) = self.aliases.names.get(&value) else { return false };
        self.out.extend_from_slice(name.as_bytes());
        true
    }

    pub(super) fn has_aliases(&self) -> bool {
        self.is_collecting() || !self.aliases.names.is_empty()
    }

    fn collect(&mut self, value: Nested, elide: Elide) {
        let Some(collector) = &mut self.collector else { return };
        if let Some(&index) = collector.index_of.get(&value) {
            if !collector.deferring {
                collector.define_early(index);
            }
            return collector.add_to_parent(index);
        }
        let index = collector.candidates.len();
        let alias = value.alias(self.cx);
        // The definition of an alias spells out its type, wherever it is used.
        let elide = if alias.is_some() { Elide::Never } else { elide };
        collector.index_of.insert(value, index);
        collector.candidates.push(Candidate {
            value,
            alias,
            depth: 1,
            deferred: collector.deferring,
            children: Vec::new(),
        });
        collector.open.push(index);
        let start = self.out.len();
        self.spell_out(value, elide);
        self.out.truncate(start);
        if let Some(collector) = &mut self.collector {
            collector.open.pop();
            collector.add_to_parent(index);
        }
    }

    fn alias_definition(&mut self, value: Nested) {
        self.alias(value, Elide::Never);
        self.write(" = ");
        self.spell_out(value, Elide::Never);
        self.write("\n");
    }

    fn spell_out(&mut self, value: Nested, elide: Elide) {
        match value {
            Nested::Type(ty) => self.nested(|p| p.spell_out_type(ty)),
            Nested::Attribute(attr) => self.spell_out_attribute(attr, elide),
        }
    }
}

#[derive(Default)]
struct Namer {
    uses: FxHashMap<String, usize>,
    taken: FxHashSet<String>,
}

impl Namer {
    /// `wanted` as a valid name, with a number after it if it is taken.
    fn unique(&mut self, wanted: &str) -> String {
        let valid = |letter: char| {
            if letter.is_ascii_alphanumeric() || "$_-".contains(letter) { letter } else { '_' }
        };
        let mut stem: String = wanted.chars().map(valid).collect();
        if !stem.starts_with(|first: char| !first.is_ascii_digit() && first != '-') {
            stem.insert(0, '_');
        }
        let separator = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            let name = if *uses == 0 { stem.clone() } else { format!("{stem}{separator}{uses}") };
            *uses += 1;
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
