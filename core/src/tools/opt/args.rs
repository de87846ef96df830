//! The command line. It follows mlir-opt's, where one dash is as good as two.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::PathBuf;

use crate::ir::{Context, Result};
use crate::passes::{PassDef, Pipeline};
use crate::support::suggest::closest;
use crate::text::{Limits, ParseOptions, PrintOptions};

/// What the command line asks for.
#[derive(Default)]
pub(super) struct Options {
    /// `None` for the standard streams.
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub parse: ParseOptions,
    pub print: PrintOptions,
    pub split_input_file: bool,
    pub verify_diagnostics: bool,
    /// The passes that are given as flags, each with its options.
    passes: Vec<(&'static PassDef, String)>,
    pipeline: Option<String>,
    pub print_ir_after_all: bool,
    pub timing: bool,
    pub disable_threading: bool,
    pub show_dialects: bool,
    pub dialect_docs: Option<String>,
    pub dialect_irdl: Option<String>,
    pub prepare_for_irdl: Vec<String>,
    pub view_op_graph: bool,
    pub help: bool,
    pub version: bool,
}

/// What is wrong with the command line.
type Usage<T = ()> = Result<T, String>;

struct Flag {
    name: &'static str,
    help: &'static str,
    action: Action,
}

enum Action {
    Switch(fn(&mut Options) -> &mut bool),
    /// What the help calls the value, and what takes it.
    Value(&'static str, fn(&mut Options, OsString) -> Usage),
}

const FLAGS: &[Flag] = &[
    Flag {
        name: "o",
        help: "Write to FILE, which is replaced only on success",
        action: Action::Value("FILE", |options, path| {
            options.output = file_or_stream(path);
            Ok(())
        }),
    },
    Flag {
        name: "allow-unregistered-dialect",
        help: "Keep the ops, types and attributes of unknown dialects",
        action: Action::Switch(|options| &mut options.parse.allow_unregistered),
    },
    Flag {
        name: "mlir-print-op-generic",
        help: "Print every op in generic form",
        action: Action::Switch(|options| &mut options.print.generic),
    },
    Flag {
        name: "mlir-print-debuginfo",
        help: "Print locations",
        action: Action::Switch(|options| &mut options.print.debug_info),
    },
    Flag {
        name: "mlir-print-local-scope",
        help: "Print without aliases and resources",
        action: Action::Switch(|options| &mut options.print.local_scope),
    },
    Flag {
        name: "split-input-file",
        help: "Handle the parts between `// -----` lines one by one",
        action: Action::Switch(|options| &mut options.split_input_file),
    },
    Flag {
        name: "verify-diagnostics",
        help: "Succeed if the diagnostics are those of the `expected-…` comments",
        action: Action::Switch(|options| &mut options.verify_diagnostics),
    },
    Flag {
        name: "pass-pipeline",
        help: "Run passes on nested ops, as in `builtin.module(func.func(cse))`",
        action: Action::Value("TEXT", |options, text| {
            match options.pipeline.replace(text.to_string_lossy().into()) {
                Some(_) => Err("'--pass-pipeline' is given twice; join the two into one".into()),
                None => Ok(()),
            }
        }),
    },
    Flag {
        name: "mlir-print-ir-after-all",
        help: "Print the IR to standard error after each pass",
        action: Action::Switch(|options| &mut options.print_ir_after_all),
    },
    Flag {
        name: "mlir-timing",
        help: "Print to standard error how long each step took",
        action: Action::Switch(|options| &mut options.timing),
    },
    Flag {
        name: "mlir-disable-threading",
        help: "Read, verify and print on one thread",
        action: Action::Switch(|options| &mut options.disable_threading),
    },
    Flag {
        name: "limit",
        help: "Change a limit on the input, such as `nesting=5000`",
        action: Action::Value("NAME=N", |options, setting| {
            set_limit(&mut options.parse.limits, &setting.to_string_lossy())
        }),
    },
    Flag {
        name: "show-dialects",
        help: "List the dialects that the tool knows",
        action: Action::Switch(|options| &mut options.show_dialects),
    },
    Flag {
        name: "dialect-docs",
        help: "Print a dialect's reference in Markdown",
        action: Action::Value("NAME", |options, name| {
            options.dialect_docs = Some(name.to_string_lossy().into());
            Ok(())
        }),
    },
    Flag {
        name: "dialect-irdl",
        help: "Print a dialect's IRDL, for `mlir-opt --irdl-file`",
        action: Action::Value("NAME", |options, name| {
            options.dialect_irdl = Some(name.to_string_lossy().into());
            Ok(())
        }),
    },
    Flag {
        name: "prepare-for-irdl",
        help: "Print a dialect's ops as MLIR reads them through IRDL",
        action: Action::Value("NAME", |options, name| {
            options.print.generic = true;
            options.prepare_for_irdl.push(name.to_string_lossy().into());
            Ok(())
        }),
    },
    Flag {
        name: "view-op-graph",
        help: "Print a Graphviz graph in place of the IR",
        action: Action::Switch(|options| &mut options.view_op_graph),
    },
    Flag { name: "help", help: "Show this help", action: Action::Switch(|options| &mut options.help) },
    Flag {
        name: "version",
        help: "Show the version of Odessa",
        action: Action::Switch(|options| &mut options.version),
    },
];

impl Options {
    /// Reads the arguments after the program's name.
    pub fn parse(mut args: impl Iterator<Item = OsString>) -> Usage<Options> {
        let (mut options, mut files) = (Options::default(), Vec::new());
        while let Some(arg) = args.next() {
            match arg.to_str() {
                Some("--") => files.extend(args.by_ref()),
                Some(flag) if flag.len() > 1 && flag.starts_with('-') => options.flag(flag, &mut args)?,
                _ => files.push(arg),
            }
        }
        if let [first, second, ..] = &files[..] {
            let (first, second) = (first.display(), second.display());
            return Err(format!(
                "expected one input, found '{first}' and '{second}'; an output file goes after `-o`"
            ));
        }
        options.input = files.pop().and_then(file_or_stream);
        Ok(options)
    }

    /// The passes to run.
    pub fn pipeline(&self, cx: &Context) -> Result<Pipeline> {
        match (&self.pipeline, self.passes.first()) {
            (Some(_), Some((pass, _))) => {
                crate::bail!("'--{}' can't go with '--pass-pipeline'; name it in the pipeline", pass.name)
            }
            (Some(text), None) => Pipeline::parse(cx, text),
            (None, _) => self.passes.iter().try_fold(Pipeline::new(), |pipeline, (pass, options)| {
                Ok(pipeline.boxed_pass(pass.instantiate(options)?))
            }),
        }
    }

    fn flag(&mut self, written: &str, rest: &mut dyn Iterator<Item = OsString>) -> Usage {
        let bare = written.strip_prefix("--").unwrap_or(&written[1..]);
        let (name, value) = bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
        let name = if name == "h" { "help" } else { name };
        let Some(flag) = FLAGS.iter().find(|flag| flag.name == name) else {
            if let Ok(pass) = PassDef::named(name) {
                self.passes.push((pass, value.unwrap_or_default().to_owned()));
                return Ok(());
            }
            let names = FLAGS.iter().map(|flag| flag.name).chain(PassDef::all().map(|pass| pass.name));
            return Err(match closest(name, names) {
                Some(guess) => format!("unknown option '{written}'; did you mean '{}'?", dashed(guess)),
                None => format!("unknown option '{written}'"),
            });
        };
        match flag.action {
            Action::Switch(switch) => {
                *switch(self) = match value {
                    None | Some("true" | "1") => true,
                    Some("false" | "0") => false,
                    Some(other) => {
                        return Err(format!("'{}' takes 'true' or 'false', found '{other}'", dashed(name)));
                    }
                };
                Ok(())
            }
            Action::Value(what, set) => match value.map(OsString::from).or_else(|| rest.next()) {
                Some(value) => set(self, value),
                None => Err(format!("expected {what} after '{written}'")),
            },
        }
    }
}

fn file_or_stream(path: OsString) -> Option<PathBuf> {
    (path != "-").then(|| path.into())
}

fn dashed(name: &str) -> String {
    format!("{}{name}", if name.len() == 1 { "-" } else { "--" })
}

fn set_limit(limits: &mut Limits, setting: &str) -> Usage {
    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
    let number = || value.parse::<usize>().map_err(|_| format!("expected a number after '--limit {name}='"));
    match name {
        "region_nesting" => limits.region_nesting = number()?,
        "nesting" => limits.nesting = number()?,
        "affine_depth" => limits.affine_depth = number()?,
        "integer_width" => limits.integer_width = number()?.try_into().unwrap_or(u32::MAX),
        "results" => limits.results = number()?,
        "alias_expansion" => limits.alias_expansion = number()?,
        _ => {
            let names = "region_nesting, nesting, affine_depth, integer_width, results and alias_expansion";
            return Err(format!("there is no limit '{name}'; there are {names}"));
        }
    }
    Ok(())
}

pub(super) fn help(program: &str) -> String {
    let mut text = format!(
        "Reads MLIR text, verifies it, runs passes and prints it.\n\n\
         Usage: {program} [OPTIONS] [FILE]\n\n\
         Without FILE, or with `-`, it reads standard input. One dash is as good as two.\n\nOptions:\n"
    );
    for flag in FLAGS {
        let usage = match flag.action {
            Action::Switch(_) => dashed(flag.name),
            Action::Value(what, _) => format!("{} {what}", dashed(flag.name)),
        };
        help_line(&mut text, &usage, flag.help);
    }
    text.push_str("\nPasses, which run in the order given. Options are set as in --pass='a=1 b=2':\n");
    for pass in PassDef::all() {
        help_line(&mut text, &dashed(pass.name), &summary(pass.doc));
        for option in pass.options {
            let default = option.default.map(|default| format!("; default {default}")).unwrap_or_default();
            let help = format!("{} ({}{default})", summary(option.doc), option.expected);
            help_line(&mut text, &format!("    {}=…", option.name), help.trim_start());
        }
    }
    text
}

fn help_line(text: &mut String, usage: &str, help: &str) {
    // Writing to a `String` can't fail.
    let _ = writeln!(text, "  {usage:29} {help}");
}

/// The first paragraph of a doc comment, on one line.
fn summary(doc: &str) -> String {
    let lines: Vec<&str> = doc.trim().lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ").trim_end_matches('.').to_owned()
}
