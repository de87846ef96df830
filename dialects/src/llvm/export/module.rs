//! The whole file, and the ops that speak of a module as a whole.

use odessa::prelude::*;

use super::Exporter;
use super::target::target_lines;
use super::text::{Quoted, name};
use crate::llvm::backend::{children, is_leaf, mnemonic, top_level_ops};
use crate::llvm::{Comdat, DependentLibrariesAttr};

/// The parts of the file that top-level ops add to.
#[derive(Default)]
pub(super) struct Sections {
    comdats: String,
    globals: String,
    functions: String,
    /// The entries of `llvm.global_ctors` and `llvm.global_dtors`, if the module has such ops.
    constructors: Option<Vec<String>>,
    destructors: Option<Vec<String>>,
}

impl Exporter<'_> {
    pub(super) fn module(mut self) -> Result<String> {
        let (root, ir) = (self.root, self.ir);
        let mut sections = Sections::default();
        for op in top_level_ops(root, ir) {
            self.top_level(op, &mut sections).map_err(|error| op.blame(ir, error))?;
        }
        self.assemble(sections).map_err(|error| root.blame(ir, error))
    }

    fn top_level(&mut self, op: Op, sections: &mut Sections) -> Result {
        let ir = self.ir;
        if op.is::<ModuleOp>(ir) {
            ensure!(children(op, ir).next().is_none(), "can't be exported, since LLVM has no nested modules");
            return Ok(());
        }
        match mnemonic(op, ir)? {
            "func" => {
                if !sections.functions.is_empty() {
                    sections.functions.push('\n');
                }
                self.function(op, &mut sections.functions)?
            }
            "mlir.global" => sections.globals += &self.global(op)?,
            "mlir.alias" => sections.globals += &self.alias(op)?,
            "mlir.ifunc" => sections.globals += &self.ifunc(op)?,
            "mlir.global_ctors" => {
                sections.constructors.get_or_insert_default().extend(self.startup(op, "ctors")?)
            }
            "mlir.global_dtors" => {
                sections.destructors.get_or_insert_default().extend(self.startup(op, "dtors")?)
            }
            "comdat" => sections.comdats += &self.comdats(op)?,
            "module_flags" => self.module_flags(op)?,
            "linker_options" => {
                let options = self.strings(self.fields(op).list("options"));
                self.metadata.add_named("llvm.linker.options", options);
            }
            // Nothing can use it from here.
            other if is_leaf(other) => {}
            _ => bail!("can be exported only inside a function"),
        }
        Ok(())
    }

    fn comdats(&self, table: Op) -> Result<String> {
        let mut lines = String::new();
        for selector in children(table, self.ir).map(|op| self.fields(op)) {
            let kind = selector.require("comdat", |fields, name| fields.read::<Comdat>(name))?;
            let own_name = selector.require("sym_name", |fields, name| fields.text(name))?;
            lines += &format!("{} = comdat {kind}\n", name('$', own_name)?);
        }
        Ok(lines)
    }

    fn assemble(mut self, sections: Sections) -> Result<String> {
        let module = self.fields(self.root);
        let mut head = target_lines(module)?;
        for line in module.list("llvm.module_asm").iter().filter_map(|line| line.as_text(self.ir)) {
            head += &format!("module asm {}\n", Quoted(line));
        }
        for list in ["llvm.ident", "llvm.commandline"] {
            if let Some(text) = module.attr(list) {
                let node = self.strings(&[text]);
                self.metadata.add_named(list, node);
            }
        }
        let libraries =
            module.get::<DependentLibrariesAttr>("llvm.dependent_libraries").map(|list| &list.libs[..]);
        let listed =
            module.list("llvm.dependent_libraries").iter().filter_map(|name| name.as_text(module.ir));
        for library in libraries.unwrap_or_default().iter().chain(listed) {
            let node = self.metadata.tuple([format!("!{}", Quoted(library))]);
            self.metadata.add_named("llvm.dependent-libraries", node);
        }
        self.finish_line_tables();

        let Sections { comdats, mut globals, functions, constructors, destructors } = sections;
        for (name, entries) in [("llvm.global_ctors", constructors), ("llvm.global_dtors", destructors)] {
            if let Some(entries) = entries {
                let ty = format!("[{} x {{ i32, ptr, ptr }}]", entries.len());
                globals += &format!("@{name} = appending global {ty} [{}]\n", entries.join(", "));
            }
        }
        let structs = self.struct_definitions()?;
        // The functions are nearly all of the text, so the other parts are added to them, with empty lines between.
        let mut text = functions;
        let before: Vec<String> =
            [head, structs, comdats, globals].into_iter().filter(|part| !part.is_empty()).collect();
        let separator = if before.is_empty() || text.is_empty() { "" } else { "\n" };
        text.insert_str(0, &(before.join("\n") + separator));
        for part in [&self.groups.definitions, &self.metadata.text()] {
            if !text.is_empty() && !part.is_empty() {
                text.push('\n');
            }
            text.push_str(part);
        }
        Ok(text)
    }
}
