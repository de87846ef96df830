//! Carries out the options: for each part of the input, it parses, runs the passes, reports and prints.

use std::io::{self, Read, Write};
use std::time::Instant;

use super::args::Options;
use super::dumps::Dumper;
use super::expectations::{Revision, Verification};
use super::flags::DEFAULT_SPLIT_MARKER;
use super::output::Output;
use super::statistics::Statistics;
use super::timing::Timing;
use super::{expectations, help, round_trip};
use crate::bytecode::{Pieces, WriteOptions};
use crate::error;
use crate::ir::{Context, Diagnostic, DialectDef, InsertPoint, Ir, Op, Result};
use crate::passes::{PassEvent, Pipeline};
use crate::support::threads;
use crate::text::{Parsed, PrintOptions, Source};
use crate::tools::{dialect_docs, dialect_irdl, op_graph, prepare_for_irdl};
use crate::translations::{Translated, Translation};

/// Why the tool can't go on to the next part of its input.
pub(super) enum Stop {
    Usage(Diagnostic),
    Problem(Diagnostic),
    Output(io::Error),
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Stop {
        Stop::Output(cause)
    }
}

/// What a part of the input comes to.
enum Product {
    Ir(Op),
    Translated(Translated),
}

pub(super) struct Driver<'a> {
    options: &'a Options,
    errors: &'a mut dyn Write,
    pipeline: Pipeline,
    translation: Option<Box<dyn Translation>>,
    timing: Timing,
    statistics: Statistics,
    /// What `--verify-diagnostics=overwrite` has found to change so far.
    revision: Revision,
    has_failed: bool,
    /// The first status other than 0 that a translation has given.
    pub translation_status: Option<u8>,
}

impl<'a> Driver<'a> {
    pub fn new(options: &'a Options, errors: &'a mut dyn Write) -> Driver<'a> {
        Driver {
            options,
            errors,
            pipeline: Pipeline::new(),
            translation: None,
            timing: Timing::start(),
            statistics: Statistics::default(),
            revision: Revision::default(),
            has_failed: false,
            translation_status: None,
        }
    }

    pub fn run(
        &mut self,
        program: &str,
        input: &mut dyn Read,
        standard: &mut (dyn Write + Send),
    ) -> Result<(), Stop> {
        let mut output = Output::new(self.options.output.as_deref(), standard);
        self.respond(program, input, &mut output)?;
        output.finish(self.has_failed)?;
        if self.options.pass_statistics {
            self.report(&self.statistics.table());
        }
        if self.options.timing {
            self.report(&self.timing.table());
        }
        Ok(())
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn fail(&mut self, text: &str) {
        self.has_failed = true;
        self.report(text);
    }

    fn report(&mut self, text: &str) {
        // If even the errors can't be written, the status is all that is left to tell.
        let _ = self.errors.write_all(text.as_bytes());
    }

    fn respond(&mut self, program: &str, input: &mut dyn Read, output: &mut Output<'_>) -> Result<(), Stop> {
        let cx = self.new_context()?;
        if let Some(text) = self.information(program, &cx).map_err(Stop::Usage)? {
            return Ok(output.writer().write_all(text.as_bytes())?);
        }
        for name in &self.options.prepare_for_irdl {
            find_dialect(&cx, name).map_err(Stop::Usage)?;
        }
        self.pipeline =
            self.options.pipeline(&cx).map_err(|problem| Stop::Usage(problem.in_context(&cx)))?.in_parallel();
        self.translation = self.options.translation.instantiate().map_err(Stop::Usage)?;
        let source = self.read(&cx, input).map_err(|problem| Stop::Problem(problem.in_context(&cx)))?;
        match &self.options.input_split_marker {
            Some(marker) => self.process_parts(source.split(marker), output)?,
            None => self.process(&cx, source, output)?,
        }
        if let Some(path) = &self.options.input
            && !self.revision.is_empty()
        {
            self.revision.apply(path).map_err(Stop::Problem)?;
            self.report(&format!("note: rewrote the `expected-…` comments of '{}'\n", path.display()));
        }
        Ok(())
    }

    fn new_context(&self) -> Result<Context, Stop> {
        let cx = Context::try_new().map_err(Stop::Problem)?;
        cx.set_threading(!self.options.disable_threading);
        Ok(cx)
    }

    /// The answer to an option that needs no input.
    fn information(&self, program: &str, cx: &Context) -> Result<Option<String>> {
        Ok(if self.options.help {
            Some(help::help(program))
        } else if self.options.version {
            Some(format!("{program} (Odessa {})\n", env!("CARGO_PKG_VERSION")))
        } else if self.options.list_passes {
            Some(format!("Passes:\n{}", help::passes()))
        } else if self.options.show_dialects {
            let names: Vec<_> = cx.dialects().iter().map(|dialect| dialect.name).collect();
            Some(format!("Available Dialects: {}\n", names.join(",")))
        } else if let Some(name) = &self.options.dialect_docs {
            Some(dialect_docs(cx, find_dialect(cx, name)?))
        } else if let Some(name) = &self.options.dialect_irdl {
            Some(dialect_irdl(cx, find_dialect(cx, name)?)?)
        } else {
            None
        })
    }

    fn read(&self, cx: &Context, input: &mut dyn Read) -> Result<Source> {
        if let Some(path) = &self.options.input {
            return Source::read(cx, path);
        }
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map_err(|cause| error!("can't read the input: {cause}"))?;
        Source::from_bytes(cx, "<stdin>", bytes)
    }

    fn process_parts(&mut self, parts: Vec<Source>, output: &mut Output<'_>) -> Result<(), Stop> {
        let marker = self.options.output_split_marker.as_deref().unwrap_or(DEFAULT_SPLIT_MARKER);
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                writeln!(output.writer(), "{marker}")?;
            }
            // A context for each part, so that the names of their resources don't clash.
            self.process(&self.new_context()?, part, output)?;
        }
        Ok(())
    }

    fn process(&mut self, cx: &Context, source: Source, output: &mut Output<'_>) -> io::Result<()> {
        let mut ir = Ir::new(cx);
        let mut outcome = self.parse_and_transform(&source, &mut ir);
        let mut write_options = WriteOptions::default();
        let mut bytecode = None;
        if let Ok((Product::Ir(root), parsed)) = &mut outcome
            && self.options.emit_bytecode
        {
            write_options.external_resources = std::mem::take(&mut parsed.external_resources);
            match self.encode(*root, &ir, &write_options, &mut parsed.warnings) {
                Ok(encoded) => bytecode = Some(encoded),
                Err(invalid) => outcome = Err(invalid),
            }
        }
        let diagnostics = match &outcome {
            Ok((_, parsed)) => &parsed.warnings[..],
            Err(error) => std::slice::from_ref(error),
        };
        match self.options.verify_diagnostics {
            Some(verification) => self.verify_diagnostics(cx, &source, diagnostics, verification),
            None => {
                self.show_diagnostics(cx, &source, diagnostics);
                self.has_failed |= outcome.is_err();
            }
        }
        // Nothing more can be reported, so printing may have the text's memory.
        output.reuse(source.into_bytes());
        match outcome {
            Ok(_) if let Some(encoded) = bytecode => self.emit_bytecode(encoded, &ir, output),
            Ok((Product::Ir(root), Parsed { external_resources, .. })) => {
                let assume_verified = !self.options.parse.skip_verification;
                let options =
                    PrintOptions { external_resources, assume_verified, ..self.options.print.clone() };
                self.print(root, &ir, &options, output)
            }
            Ok((Product::Translated(Translated { bytes, exit_status }), _)) => {
                if exit_status != 0 {
                    self.translation_status.get_or_insert(exit_status);
                }
                output.writer().write_all(&bytes)
            }
            Err(_) => Ok(()),
        }
    }

    /// Gives what to write, with what else the text held.
    fn parse_and_transform(&mut self, source: &Source, ir: &mut Ir) -> Result<(Product, Parsed)> {
        let start = Instant::now();
        let mut options = self.options.parse.clone();
        options.skip_verification |= self.options.only_converts_to_bytecode();
        let parsed = ir.parse_source(source, &options);
        self.timing.add("parsing and verifying", start.elapsed());
        let mut parsed = parsed?;
        let product = self.transform(&parsed, ir).and_then(|root| self.translate(root, ir));
        parsed.warnings.extend(ir.take_warnings());
        match product {
            Ok(product) => Ok((product, parsed)),
            Err(error) => Err(error.after(parsed.warnings)),
        }
    }

    fn transform(&mut self, parsed: &Parsed, ir: &mut Ir) -> Result<Op> {
        if self.options.verify_round_trip {
            round_trip::verify(*parsed.module, ir, &self.options.parse)?;
        }
        let mut root = *parsed.module;
        if self.options.no_implicit_module && parsed.is_module_implicit {
            root = detach_only_child(root, ir)?;
        }
        self.run_passes(root, ir)?;
        let dialects: Vec<_> =
            self.options.prepare_for_irdl.iter().filter_map(|name| ir.dialect(name)).collect();
        if !dialects.is_empty() {
            prepare_for_irdl(root, ir, &dialects)?;
        }
        Ok(root)
    }

    fn translate(&mut self, root: Op, ir: &Ir) -> Result<Product> {
        let Some(translation) = &self.translation else { return Ok(Product::Ir(root)) };
        let start = Instant::now();
        let translated = translation.translate(root, ir);
        self.timing.add("translating", start.elapsed());
        Ok(Product::Translated(translated?))
    }

    fn run_passes(&mut self, root: Op, ir: &mut Ir) -> Result {
        let options = self.options;
        let mut dumper = Dumper::new(&options.dumps, &options.print, root);
        let care = crate::passes::Care {
            verifies_each: options.verify_each,
            shows_each: options.dumps.asks_for_any(),
        };
        self.pipeline.run_instrumented(root, ir, care, &mut |event, ir| {
            if let PassEvent::After(report) = &event {
                self.statistics.add(report);
                self.timing.add(report.pass.name, report.running);
                self.timing.add("verifying after passes", report.verifying);
            }
            if let Some(dump) = dumper.dump(&event, ir) {
                // A dump that can't be written is no reason to stop.
                let _ = self.errors.write_all(dump.as_bytes());
            }
        })?;
        if !options.verify_each && options.has_passes() {
            root.verify(ir)
                .map_err(|error| error.note("a pass left the IR invalid; `--verify-each` tells which"))?;
        }
        Ok(())
    }

    fn show_diagnostics(&mut self, cx: &Context, source: &Source, diagnostics: &[Diagnostic]) {
        let all = diagnostics.iter().flat_map(Diagnostic::iter);
        let shown = all.filter(|diagnostic| !self.options.hidden_severities.contains(&diagnostic.severity()));
        let text = source.render(cx, shown, !self.options.hide_notes);
        self.report(&text);
    }

    fn verify_diagnostics(
        &mut self,
        cx: &Context,
        source: &Source,
        diagnostics: &[Diagnostic],
        mode: Verification,
    ) {
        if let Err(mismatch) = expectations::verify(cx, source, diagnostics, mode, &mut self.revision) {
            self.fail(&mismatch.render(cx, Some(source)));
        }
    }

    /// Gives the bytecode, or why there is none. The outer error is that of the verifier, if that has yet to run.
    fn encode<'ir>(
        &mut self,
        root: Op,
        ir: &'ir Ir,
        options: &'ir WriteOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Result<Pieces<'ir>>> {
        let start = Instant::now();
        let encode = || root.encode(ir, options);
        let verify = || root.verify(ir);
        // Any IR can be encoded, and that takes one thread. To verify on another meanwhile saves a tenth of the time.
        let (encoded, verdict) = match self.options.only_converts_to_bytecode() {
            true if ir.is_large(root) => threads::join(encode, verify),
            true => (encode(), verify()),
            false => (encode(), Ok(Vec::new())),
        };
        self.timing.add("writing bytecode", start.elapsed());
        match verdict {
            Ok(found) => warnings.extend(found),
            Err(invalid) => return Err(invalid.after(std::mem::take(warnings))),
        }
        Ok(encoded)
    }

    fn emit_bytecode(
        &mut self,
        encoded: Result<Pieces<'_>>,
        ir: &Ir,
        output: &mut Output<'_>,
    ) -> io::Result<()> {
        match encoded {
            Ok(file) => file.write_to(output.writer())?,
            Err(error) => self.fail(&error.render(ir, None)),
        }
        Ok(())
    }

    fn print(
        &mut self,
        root: Op,
        ir: &Ir,
        options: &PrintOptions,
        output: &mut Output<'_>,
    ) -> io::Result<()> {
        let start = Instant::now();
        if self.options.view_op_graph {
            output.writer().write_all(op_graph(root, ir).as_bytes())?;
        } else {
            root.write_text(ir, options, output.writer())?;
            writeln!(output.writer())?;
        }
        self.timing.add("printing", start.elapsed());
        Ok(())
    }
}

fn detach_only_child(module: Op, ir: &mut Ir) -> Result<Op> {
    let children: Vec<Op> = module.children(ir).collect();
    let [only] = children[..] else {
        let problem =
            error!("`--no-implicit-module` needs exactly one top-level op, found {}", children.len());
        return Err(problem.at(module.location(ir)));
    };
    only.move_to(ir, InsertPoint::Detached);
    Ok(only)
}

fn find_dialect(cx: &Context, name: &str) -> Result<&'static DialectDef> {
    cx.dialect(name).ok_or_else(|| {
        cx.explain_unknown_dialect(error!("there is no dialect '{name}'"), name).in_context(cx)
    })
}
