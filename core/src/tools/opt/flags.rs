//! Every option of the tool, with its help and what it sets. Those that `mlir-opt` also has are spelled the same.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use super::args::Options;
use super::expectations::Verification;
use crate::bytecode;
use crate::ir::Severity;
use crate::text::Limits;

pub(super) const DEFAULT_SPLIT_MARKER: &str = "// -----";

pub(super) struct Flag {
    pub name: &'static str,
    pub help: &'static str,
    pub action: Action,
}

pub(super) enum Action {
    Switch(fn(&mut Options) -> &mut bool),
    /// A switch of `mlir-opt` that has nothing to change here.
    NoEffect,
    /// What the help calls the value, and what takes it. It follows `=` or a space.
    Value(&'static str, fn(&mut Options, OsString) -> Result<(), String>),
    /// Like `Value`, but it follows only `=`.
    OptionalValue(&'static str, fn(&mut Options, Option<&str>) -> Result<(), String>),
}

/// These win over a pass of the same name.
pub(super) const FLAGS: &[Flag] = &[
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
        action: Action::OptionalValue("MARKER", set_input_split_marker),
    },
    Flag {
        name: "verify-diagnostics",
        help: "Succeed if the diagnostics are those of the `expected-…` comments; MODE is all, only-expected or overwrite",
        action: Action::OptionalValue("MODE", set_verification),
    },
    Flag {
        name: "pass-pipeline",
        help: "Run passes on nested ops, as in `builtin.module(func.func(cse))`",
        action: Action::Value("TEXT", set_pipeline),
    },
    Flag {
        name: "mlir-print-ir-after-all",
        help: "Print the IR to standard error after each pass",
        action: Action::Switch(|options| &mut options.dumps.after.all),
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

/// These give way to a pass of the same name. A new flag goes here, since a program may have such a pass already.
pub(super) const YIELDING_FLAGS: &[Flag] = &[
    Flag { name: "p", help: "Short for --pass-pipeline", action: Action::Value("TEXT", set_pipeline) },
    Flag {
        name: "emit-bytecode",
        help: "Write MLIR's bytecode in place of text",
        action: Action::Switch(|options| &mut options.emit_bytecode),
    },
    Flag {
        name: "emit-bytecode-version",
        help: "The version of the bytecode, which must be 6",
        action: Action::Value("N", set_bytecode_version),
    },
    Flag {
        name: "mlir-pass-statistics",
        help: "Print to standard error what each pass has counted",
        action: Action::Switch(|options| &mut options.pass_statistics),
    },
    Flag {
        name: "no-implicit-module",
        help: "Take the only top-level op as the root, with no module around it",
        action: Action::Switch(|options| &mut options.no_implicit_module),
    },
    Flag {
        name: "output-split-marker",
        help: "Print this line between the parts of a split input",
        action: Action::Value("MARKER", |options, marker| {
            options.output_split_marker = Some(marker.to_string_lossy().into());
            Ok(())
        }),
    },
    Flag {
        name: "verify-each",
        help: "Verify after each pass, as by default; with `=false`, only after the last",
        action: Action::Switch(|options| &mut options.verify_each),
    },
    Flag {
        name: "verify-roundtrip",
        help: "Fail unless the input's generic form, custom form and bytecode read back the same",
        action: Action::Switch(|options| &mut options.verify_round_trip),
    },
    Flag {
        name: "mlir-very-unsafe-disable-verifier-on-parsing",
        help: "Print the input without verifying it, unless passes are to run",
        action: Action::Switch(|options| &mut options.parse.skip_verification),
    },
    Flag {
        name: "mlir-elide-elementsattrs-if-larger",
        help: "Leave out constants of more than N elements, except splats",
        action: Action::Value("N", |options, count| {
            options.print.max_elements = Some(parse_number(&count)?);
            Ok(())
        }),
    },
    Flag {
        name: "mlir-elide-resource-strings-if-larger",
        help: "Leave out resources whose text is longer than N",
        action: Action::Value("N", |options, length| {
            options.print.max_resource_length = Some(parse_number(&length)?);
            Ok(())
        }),
    },
    Flag {
        name: "mlir-print-elementsattrs-with-hex-if-larger",
        help: "Print constants of more than N elements in hexadecimal; -1 for never",
        action: Action::Value("N", |options, count| {
            options.print.max_decimal_elements =
                Some(if count == "-1" { u64::MAX } else { parse_number(&count)? });
            Ok(())
        }),
    },
    Flag {
        name: "keep-names",
        help: "Print values and blocks with the names that they were read with",
        action: Action::Switch(|options| &mut options.print.keep_names),
    },
    Flag {
        name: "mlir-use-nameloc-as-prefix",
        help: "Name values after their named locations",
        action: Action::Switch(|options| &mut options.print.names_from_locations),
    },
    Flag {
        name: "mlir-print-unique-ssa-ids",
        help: "Use no number of a value twice",
        action: Action::Switch(|options| &mut options.print.unique_numbers),
    },
    Flag {
        name: "mlir-print-value-users",
        help: "List the users of each value in a comment",
        action: Action::Switch(|options| &mut options.print.value_users),
    },
    Flag {
        name: "mlir-pretty-debuginfo",
        help: "Print locations in a short form, which can't be read back",
        action: Action::Switch(|options| &mut options.print.pretty_locations),
    },
    Flag {
        name: "mlir-print-skip-regions",
        help: "Print `{...}` for each region",
        action: Action::Switch(|options| &mut options.print.skip_regions),
    },
    Flag {
        name: "mlir-print-ir-before-all",
        help: "Print the IR to standard error before each pass",
        action: Action::Switch(|options| &mut options.dumps.before.all),
    },
    Flag {
        name: "mlir-print-ir-before",
        help: "Print the IR to standard error before these passes",
        action: Action::Value("PASS,…", |options, names| {
            options.dumps.before.add(&names.to_string_lossy())
        }),
    },
    Flag {
        name: "mlir-print-ir-after",
        help: "Print the IR to standard error after these passes",
        action: Action::Value("PASS,…", |options, names| options.dumps.after.add(&names.to_string_lossy())),
    },
    Flag {
        name: "mlir-print-ir-after-change",
        help: "Print the IR after a pass only if it has changed",
        action: Action::Switch(|options| &mut options.dumps.only_after_change),
    },
    Flag {
        name: "mlir-print-ir-after-failure",
        help: "Print the IR after a pass only if that has failed",
        action: Action::Switch(|options| &mut options.dumps.only_after_failure),
    },
    Flag {
        name: "mlir-diagnostic-verbosity-level",
        help: "Show diagnostics down to errors, warnings or remarks",
        action: Action::Value("LEVEL", set_verbosity),
    },
    Flag {
        name: "mlir-disable-diagnostic-notes",
        help: "Show diagnostics without their notes",
        action: Action::Switch(|options| &mut options.hide_notes),
    },
    Flag {
        name: "mlir-print-ir-module-scope",
        help: "No effect: a dump always shows the root op",
        action: Action::NoEffect,
    },
    Flag {
        name: "mlir-print-assume-verified",
        help: "No effect: the IR is never verified twice",
        action: Action::NoEffect,
    },
    Flag {
        name: "mlir-print-op-on-diagnostic",
        help: "No effect: a diagnostic shows its line of the input",
        action: Action::NoEffect,
    },
    Flag {
        name: "list-passes",
        help: "List the passes that the tool knows",
        action: Action::Switch(|options| &mut options.list_passes),
    },
];

pub(super) fn dashed(name: &str) -> String {
    format!("{}{name}", if name.len() == 1 { "-" } else { "--" })
}

pub(super) fn file_or_stream(path: OsString) -> Option<PathBuf> {
    (path != "-").then(|| path.into())
}

pub(super) fn parse_bool(value: Option<&str>) -> Result<bool, String> {
    match value {
        None | Some("" | "1" | "true" | "True" | "TRUE") => Ok(true),
        Some("0" | "false" | "False" | "FALSE") => Ok(false),
        Some(other) => Err(format!("it takes 'true' or 'false', found '{other}'")),
    }
}

fn parse_number(value: &OsStr) -> Result<u64, String> {
    value.to_string_lossy().parse().map_err(|_| format!("expected a number, found '{}'", value.display()))
}

fn set_bytecode_version(options: &mut Options, version: OsString) -> Result<(), String> {
    options.names_bytecode_version = true;
    match parse_number(&version)? {
        bytecode::VERSION => Ok(()),
        other => Err(format!("only version {} can be written, not {other}", bytecode::VERSION)),
    }
}

fn set_pipeline(options: &mut Options, text: OsString) -> Result<(), String> {
    match options.pipeline.replace(text.to_string_lossy().into()) {
        Some(_) => Err("a pipeline is given twice; join the two into one".into()),
        None => Ok(()),
    }
}

/// `true` and `false` are no markers: they turn the splitting on and off, as for any switch.
fn set_input_split_marker(options: &mut Options, value: Option<&str>) -> Result<(), String> {
    options.input_split_marker = match parse_bool(value) {
        Ok(is_on) => is_on.then(|| DEFAULT_SPLIT_MARKER.into()),
        Err(_) => value.map(String::from),
    };
    Ok(())
}

fn set_verification(options: &mut Options, value: Option<&str>) -> Result<(), String> {
    options.verify_diagnostics = match value {
        Some("all") => Some(Verification::All),
        Some("only-expected") => Some(Verification::OnlyExpected),
        Some("overwrite") => Some(Verification::Overwrite),
        _ => {
            let with_modes =
                |problem| format!("{problem}; its modes are 'all', 'only-expected' and 'overwrite'");
            parse_bool(value).map_err(with_modes)?.then_some(Verification::All)
        }
    };
    Ok(())
}

fn set_verbosity(options: &mut Options, level: OsString) -> Result<(), String> {
    options.hidden_severities = match level.to_str() {
        Some("errors") => &[Severity::Warning, Severity::Remark],
        Some("warnings") => &[Severity::Remark],
        Some("remarks") => &[],
        _ => return Err(format!("expected 'errors', 'warnings' or 'remarks', found '{}'", level.display())),
    };
    Ok(())
}

fn set_limit(limits: &mut Limits, setting: &str) -> Result<(), String> {
    let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
    let number = || value.parse::<usize>().map_err(|_| format!("expected a number after '{name}='"));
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
