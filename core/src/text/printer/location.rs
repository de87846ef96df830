//! Locations, which get their aliases where MLIR gives them.

use super::Printer;
use super::attributes::Elide;
use crate::ir::{FileRange, Location, LocationKind};

/// Locations.
impl Printer<'_> {
    /// Writes a location as an attribute: `loc(…)`, or its alias.
    pub fn location(&mut self, location: Location) {
        if !self.location_alias(location) {
            self.spell_out_location(location);
        }
    }

    /// Writes the ` loc(…)` after an op, if locations are wanted. MLIR numbers aliases as if it
    /// stood before the op, so that is where the dry run calls this.
    #[inline]
    pub(crate) fn trailing_location(&mut self, location: Location) {
        if self.options.debug_info {
            self.set_deferring(true);
            if self.options.pretty_locations && !self.is_collecting() {
                self.write(" ");
                self.spell_out_location(location);
            } else {
                self.write(" loc(");
                self.inner_location(location);
                self.write(")");
            }
            self.set_deferring(false);
        }
    }

    /// Writes the ` loc(…)` after a block argument, if locations are wanted. As in MLIR, it gets an
    /// alias and doesn't use it.
    #[inline]
    pub(crate) fn argument_location(&mut self, location: Location) {
        if self.options.debug_info && !(self.is_collecting() && self.location_alias(location)) {
            self.write(" ");
            self.spell_out_location(location);
        }
    }

    pub(super) fn spell_out_location(&mut self, location: Location) {
        self.write_unless_pretty("loc(");
        self.bare_location(location);
        self.write_unless_pretty(")");
    }

    fn write_unless_pretty(&mut self, text: &str) {
        if !self.options.pretty_locations {
            self.write(text);
        }
    }

    fn set_deferring(&mut self, deferring: bool) {
        if let Some(collector) = &mut self.collector {
            collector.deferring = deferring;
        }
    }

    fn location_alias(&mut self, location: Location) -> bool {
        self.has_aliases() && self.alias(location.to_attribute(self.cx).into(), Elide::Never)
    }

    fn inner_location(&mut self, location: Location) {
        if !self.location_alias(location) {
            self.nested(|p| p.bare_location(location));
        }
    }

    fn bare_location(&mut self, location: Location) {
        let cx = self.cx;
        match &*location.kind(cx) {
            LocationKind::Unknown if self.options.pretty_locations => self.write("[unknown]"),
            LocationKind::Unknown => self.write("unknown"),
            LocationKind::File(range) => self.file_range(*range),
            LocationKind::Named { name, child } => {
                self.string(name.text(cx));
                if *child != Location::UNKNOWN {
                    self.write("(");
                    self.inner_location(*child);
                    self.write(")");
                }
            }
            LocationKind::CallSite { callee, caller } => {
                self.write_unless_pretty("callsite(");
                self.inner_location(*callee);
                // The pretty form is a stack trace, with a name and its place on each line.
                let is_one_frame = matches!(*callee.kind(cx), LocationKind::Named { .. })
                    && matches!(*caller.kind(cx), LocationKind::File(_));
                self.write(if self.options.pretty_locations && !is_one_frame { "\n at " } else { " at " });
                self.inner_location(*caller);
                self.write_unless_pretty(")");
            }
            LocationKind::Fused { locations, metadata } => {
                self.write_unless_pretty("fused");
                if let Some(metadata) = *metadata {
                    self.write("<");
                    self.attribute(metadata);
                    self.write(">");
                }
                self.write("[");
                self.list(locations.iter().copied(), Self::inner_location);
                self.write("]");
            }
        }
    }

    fn file_range(&mut self, FileRange { file, line, column, end_line, end_column }: FileRange) {
        if self.options.pretty_locations {
            self.write(file.text(self.cx));
        } else {
            self.string(file.text(self.cx));
        }
        self.display(format_args!(":{line}:{column}"));
        if end_line != line {
            self.display(format_args!(" to {end_line}:{end_column}"));
        } else if end_column != column {
            self.display(format_args!(" to :{end_column}"));
        }
    }
}
