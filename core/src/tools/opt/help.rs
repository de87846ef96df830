//! `--help` and `--list-passes`.

use std::fmt::Write;

use super::flags::{Action, FLAGS, YIELDING_FLAGS, dashed};
use crate::passes::{OptionDef, PassDef};
use crate::translations::TranslationDef;

pub(super) fn help(program: &str) -> String {
    let mut text = format!(
        "Reads MLIR text, verifies it, runs passes and prints it.\n\n\
         Usage: {program} [OPTIONS] [FILE]\n\n\
         Without FILE, or with `-`, it reads standard input. One dash is as good as two.\n\nOptions:\n"
    );
    for flag in FLAGS.iter().chain(YIELDING_FLAGS) {
        let usage = match flag.action {
            Action::Switch(_) | Action::NoEffect => dashed(flag.name),
            Action::Value(what, _) => format!("{} {what}", dashed(flag.name)),
            Action::OptionalValue(what, _) => format!("{}[={what}]", dashed(flag.name)),
        };
        help_line(&mut text, &usage, flag.help);
    }
    if TranslationDef::all().next().is_some() {
        text.push_str("\nTranslations, which write something else in place of the IR, and their options:\n");
    }
    for translation in TranslationDef::all() {
        help_line(&mut text, &dashed(translation.name), &summary(translation.doc));
        for option in translation.options {
            help_line(&mut text, &format!("    --{}[=…]", option.name), &option_help(option));
        }
    }
    text.push_str("\nPasses, which run in the order given. Options are set as in --pass='a=1 b=2':\n");
    text + &passes()
}

/// Each pass, with its options.
pub(super) fn passes() -> String {
    let mut text = String::new();
    for pass in PassDef::all() {
        help_line(&mut text, &dashed(pass.name), &summary(pass.doc));
        for option in pass.options {
            help_line(&mut text, &format!("    {}=…", option.name), &option_help(option));
        }
    }
    text
}

fn option_help(option: &OptionDef) -> String {
    let default = option.default.map(|default| format!("; default {default}")).unwrap_or_default();
    format!("{} ({}{default})", summary(option.doc), option.expected).trim_start().to_owned()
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
