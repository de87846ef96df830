//! Line tables, which are made of locations.

use odessa::prelude::*;
use odessa::{FileRange, LocationKind, Name, Text};

use super::Node;
use crate::llvm::export::Exporter;
use crate::llvm::export::text::Quoted;
use crate::llvm::{DiSubprogramAttr, ModFlagBehavior};

/// Without this flag, LLVM drops all debug information.
const VERSION_FLAG: &str = "Debug Info Version";

pub(in crate::llvm::export) struct LineTables {
    /// Whether every function gets them, and not only those that have debug information.
    is_for_all: bool,
    unit: Option<Node>,
    has_version: bool,
}

impl LineTables {
    pub fn new(is_for_all: bool) -> LineTables {
        LineTables { is_for_all, unit: None, has_version: false }
    }

    pub(super) fn note_module_flag(&mut self, key: &Text) {
        self.has_version |= key.as_str() == VERSION_FLAG;
    }
}

/// The scope of one function's lines.
#[derive(Clone, Copy)]
pub(in crate::llvm::export) struct Subprogram<'ir> {
    pub node: Node,
    file: Name,
    /// What names of files are relative to.
    directory: &'ir [u8],
}

impl<'ir> Exporter<'ir> {
    /// Nothing if `function` is to have no lines, or nothing in it has a place in a file.
    pub(in crate::llvm::export) fn subprogram(&mut self, function: Op) -> Option<Subprogram<'ir>> {
        let ir = self.ir;
        let described = match *function.location(ir).kind(ir) {
            LocationKind::Fused { metadata: Some(metadata), .. } => metadata.get::<DiSubprogramAttr>(ir),
            _ => None,
        };
        if described.is_none() && !self.lines.is_for_all {
            return None;
        }
        let FileRange { file, line, .. } = function.walk(ir).find_map(|op| op.location(ir).file_range(ir))?;
        let directory =
            described.and_then(|info| info.file).map_or(&[][..], |file| file.value(ir).directory.as_bytes());
        let file_node = self.file(file, directory);
        let unit = *self.lines.unit.get_or_insert_with(|| {
            let fields = format!("language: DW_LANG_C, file: {file_node}, producer: \"Odessa\"");
            self.metadata.distinct(&format!("!DICompileUnit({fields}, emissionKind: LineTablesOnly)"))
        });
        let symbol = self.fields(function).text("sym_name")?;
        let name = described.and_then(|info| info.name.as_ref()).unwrap_or(symbol);
        let ty = self.metadata.uniqued("!DISubroutineType(types: !{})".into());
        let node = self.metadata.distinct(&format!(
            "!DISubprogram(name: {}, linkageName: {}, scope: {file_node}, file: {file_node}, line: {line}, type: {ty}, \
             scopeLine: {line}, spFlags: DISPFlagDefinition, unit: {unit})",
            Quoted(name),
            Quoted(symbol),
        ));
        Some(Subprogram { node, file, directory })
    }

    /// Where `op` is. Code that was inlined keeps its own lines, and one without a place is on line 0.
    pub(in crate::llvm::export) fn line(&mut self, op: Op, function: Subprogram<'_>) -> Node {
        let mut scope = function.node;
        let (mut line, mut column) = (0, 0);
        if let Some(place) = op.location(self.ir).file_range(self.ir) {
            line = place.line;
            column = u16::try_from(place.column).unwrap_or(0);
            if place.file != function.file {
                let file = self.file(place.file, function.directory);
                scope = self
                    .metadata
                    .uniqued(format!("!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)"));
            }
        }
        self.metadata.uniqued(format!("!DILocation(line: {line}, column: {column}, scope: {scope})"))
    }

    pub(in crate::llvm::export) fn finish_line_tables(&mut self) {
        let Some(unit) = self.lines.unit else { return };
        self.metadata.add_named("llvm.dbg.cu", unit);
        if !self.lines.has_version {
            self.add_module_flag(ModFlagBehavior::Warning, VERSION_FLAG, "i32 3".into());
        }
    }

    fn file(&mut self, name: Name, directory: &[u8]) -> Node {
        let name = name.text(self.ir);
        self.metadata.uniqued(format!(
            "!DIFile(filename: {}, directory: {})",
            Quoted(name),
            Quoted(directory)
        ))
    }
}
