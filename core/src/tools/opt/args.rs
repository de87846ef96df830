//! The command line. It follows mlir-opt's, where one dash is as good as two.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use super::dumps::DumpOptions;
use super::expectations::Verification;
use super::flags::{Action, FLAGS, Flag, YIELDING_FLAGS, dashed, file_or_stream, parse_bool};
use super::translation::TranslationFlags;
use crate::ir::{Context, Result, Severity};
use crate::passes::{PassDef, Pipeline};
use crate::support::suggest::closest;
use crate::text::{ParseOptions, PrintOptions};

/// Set to `overwrite`, it turns every `--verify-diagnostics` on a file into `--verify-diagnostics=overwrite`.
const OVERWRITE_VARIABLE: &str = "ODESSA_EXPECTED";

/// What the command line asks for.
#[derive(Default)]
pub(super) struct Options {
    /// `None` for the standard streams.
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub parse: ParseOptions,
    pub print: PrintOptions,
    /// `None` if the input is not split.
    pub input_split_marker: Option<String>,
    pub output_split_marker: Option<String>,
    pub no_implicit_module: bool,
    pub verify_diagnostics: Option<Verification>,
    pub verify_each: bool,
    pub verify_round_trip: bool,
    pub hidden_severities: &'static [Severity],
    pub hide_notes: bool,
    /// The passes that are given as flags, each with its options.
    pub passes: Vec<(&'static PassDef, String)>,
    pub pipeline: Option<String>,
    pub dumps: DumpOptions,
    pub timing: bool,
    pub pass_statistics: bool,
    pub disable_threading: bool,
    pub show_dialects: bool,
    pub list_passes: bool,
    pub dialect_docs: Option<String>,
    pub dialect_irdl: Option<String>,
    pub prepare_for_irdl: Vec<String>,
    pub view_op_graph: bool,
    pub emit_bytecode: bool,
    pub names_bytecode_version: bool,
    pub translation: TranslationFlags,
    pub help: bool,
    pub version: bool,
}

/// What is wrong with the command line.
pub(super) enum UsageError {
    UnknownOption(String),
    Other(String),
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (UsageError::UnknownOption(problem) | UsageError::Other(problem)) = self;
        f.write_str(problem)
    }
}

impl Options {
    /// Reads the arguments after the program's name.
    pub fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Options, UsageError> {
        let mut options = Options { verify_each: true, ..Options::default() };
        let mut files = Vec::new();
        while let Some(arg) = args.next() {
            match arg.to_str() {
                Some("--") => files.extend(args.by_ref()),
                Some(flag) if flag.len() > 1 && flag.starts_with('-') => options.flag(flag, &mut args)?,
                _ => files.push(arg),
            }
        }
        options.parse.keep_names = options.print.keep_names;
        if let [first, second, ..] = &files[..] {
            return Err(UsageError::Other(format!(
                "expected one input, found '{}' and '{}'; an output file goes after `-o`",
                first.display(),
                second.display()
            )));
        }
        options.input = files.pop().and_then(file_or_stream);
        options.reconcile().map_err(UsageError::Other)?;
        Ok(options)
    }

    pub fn has_passes(&self) -> bool {
        self.pipeline.is_some() || !self.passes.is_empty()
    }

    /// Whether the IR is only verified and written as bytecode.
    pub fn only_converts_to_bytecode(&self) -> bool {
        let works_on_ir = self.has_passes()
            || self.verify_round_trip
            || self.no_implicit_module
            || !self.prepare_for_irdl.is_empty();
        self.emit_bytecode && !self.parse.skip_verification && !works_on_ir
    }

    /// The passes to run.
    pub fn pipeline(&self, cx: &Context) -> Result<Pipeline> {
        if let Some(text) = &self.pipeline {
            if let Some((pass, _)) = self.passes.first() {
                crate::bail!("'--{}' can't go with '--pass-pipeline'; name it in the pipeline", pass.name);
            }
            return Pipeline::parse(cx, text);
        }
        let mut pipeline = Pipeline::new();
        for (pass, options) in &self.passes {
            pipeline = pipeline.boxed_pass(pass.instantiate(options)?);
        }
        Ok(pipeline)
    }

    fn flag(&mut self, written: &str, rest: &mut dyn Iterator<Item = OsString>) -> Result<(), UsageError> {
        let bare = written.strip_prefix("--").unwrap_or(&written[1..]);
        let (name, value) = match bare.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (bare, None),
        };
        let name = if name == "h" { "help" } else { name };
        let find_in = |flags: &'static [Flag]| flags.iter().find(|flag| flag.name == name);
        if find_in(FLAGS).is_none()
            && let Ok(pass) = PassDef::named(name)
        {
            self.passes.push((pass, value.unwrap_or_default().to_owned()));
            return Ok(());
        }
        if find_in(FLAGS).is_none() && self.translation.take_translation(name, value) {
            return Ok(());
        }
        let Some(flag) = find_in(FLAGS).or_else(|| find_in(YIELDING_FLAGS)) else {
            let is_taken = self.translation.take_option(name, value);
            return if is_taken { Ok(()) } else { Err(unknown_option(written, name)) };
        };
        self.apply(flag, value, rest)
            .map_err(|problem| UsageError::Other(format!("'{}': {problem}", dashed(name))))
    }

    fn apply(
        &mut self,
        flag: &Flag,
        value: Option<&str>,
        rest: &mut dyn Iterator<Item = OsString>,
    ) -> Result<(), String> {
        match flag.action {
            Action::Switch(switch) => *switch(self) = parse_bool(value)?,
            Action::NoEffect => _ = parse_bool(value)?,
            Action::OptionalValue(_, set) => set(self, value)?,
            Action::Value(what, set) => {
                let value = value.map(OsString::from).or_else(|| rest.next());
                set(self, value.ok_or_else(|| format!("expected {what} after it"))?)?;
            }
        }
        Ok(())
    }

    /// Settles what depends on several options.
    fn reconcile(&mut self) -> Result<(), String> {
        let is_translated = self.translation.has_translation();
        if is_translated && self.view_op_graph {
            return Err("'--view-op-graph' can't go with a translation: there is one output".into());
        }
        if self.emit_bytecode && (is_translated || self.view_op_graph) {
            return Err(
                "'--emit-bytecode' can't go with a graph or a translation: there is one output".into()
            );
        }
        if self.emit_bytecode && self.input_split_marker.is_some() {
            return Err("'--emit-bytecode' can't go with '--split-input-file': bytecode has no parts".into());
        }
        if self.names_bytecode_version && !self.emit_bytecode {
            return Err("'--emit-bytecode-version' needs '--emit-bytecode'".into());
        }
        // Only text and bytecode can hold invalid IR.
        if self.has_passes() || is_translated || self.view_op_graph || !self.prepare_for_irdl.is_empty() {
            self.parse.skip_verification = false;
        }
        match (self.verify_diagnostics, &self.input) {
            (Some(Verification::Overwrite), None) => {
                return Err("'--verify-diagnostics=overwrite' needs a file to rewrite".into());
            }
            (Some(Verification::All), Some(_))
                if std::env::var_os(OVERWRITE_VARIABLE) == Some("overwrite".into()) =>
            {
                self.verify_diagnostics = Some(Verification::Overwrite);
            }
            _ => {}
        }
        Ok(())
    }
}

fn unknown_option(written: &str, name: &str) -> UsageError {
    let flags = FLAGS.iter().chain(YIELDING_FLAGS).map(|flag| flag.name);
    let known = flags.chain(PassDef::all().map(|pass| pass.name)).chain(TranslationFlags::names());
    UsageError::UnknownOption(match closest(name, known) {
        Some(guess) => format!("unknown option '{written}'; did you mean '{}'?", dashed(guess)),
        None => format!("unknown option '{written}'"),
    })
}
