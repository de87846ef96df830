//! FileCheck's command line. One dash is as good as two.

use super::Fault;
use super::directives::is_word_character;

#[derive(Default)]
pub(super) struct Options {
    pub check_file: String,
    pub input_file: Option<String>,
    pub check_prefixes: Vec<String>,
    /// Whether no prefix was given, so that it is `CHECK`.
    pub has_default_prefix: bool,
    pub comment_prefixes: Vec<String>,
    pub implicit_nots: Vec<String>,
    /// What follows each `-D`.
    pub definitions: Vec<String>,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub allow_dag_overlap: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
}

impl Options {
    pub fn parse(args: &[String]) -> Result<Options, Fault> {
        let mut options = Options::default();
        let mut files = Vec::new();
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            match arg.strip_prefix("--").or_else(|| arg.strip_prefix('-')) {
                Some(flag) => options.flag(flag, &mut args)?,
                None => files.push(arg),
            }
        }
        let [check_file] = files[..] else {
            return Err(Fault::invalid("expected one file with the checks, as in `FileCheck %s`"));
        };
        options.check_file = check_file.into();
        options.complete_prefixes()?;
        Ok(options)
    }

    /// Whether the space around a pattern is part of it.
    pub fn keeps_outer_space(&self) -> bool {
        self.strict_whitespace && self.match_full_lines
    }

    fn flag<'a>(&mut self, flag: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Result<(), Fault> {
        if let Some(definition) = flag.strip_prefix('D') {
            self.definitions.push(definition.into());
            return Ok(());
        }
        let (name, attached) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (flag, None),
        };
        let mut value = || {
            attached
                .or_else(|| rest.next())
                .ok_or_else(|| Fault::Invalid(format!("expected a value after '--{name}'")))
        };
        let is_on = || match attached {
            None | Some("" | "1" | "true" | "True" | "TRUE") => Ok(true),
            Some("0" | "false" | "False" | "FALSE") => Ok(false),
            Some(other) => {
                Err(Fault::Invalid(format!("'--{name}' takes 'true' or 'false', found '{other}'")))
            }
        };
        match name {
            "check-prefix" => self.check_prefixes.push(value()?.into()),
            "check-prefixes" => self.check_prefixes.extend(value()?.split(',').map(String::from)),
            "comment-prefixes" => self.comment_prefixes.extend(value()?.split(',').map(String::from)),
            "implicit-check-not" => self.implicit_nots.push(value()?.into()),
            "input-file" => self.input_file = Some(value()?).filter(|&path| path != "-").map(String::from),
            "allow-empty" => self.allow_empty = is_on()?,
            "allow-unused-prefixes" => self.allow_unused_prefixes = is_on()?,
            "allow-deprecated-dag-overlap" => self.allow_dag_overlap = is_on()?,
            "enable-var-scope" => self.enable_var_scope = is_on()?,
            "ignore-case" => self.ignore_case = is_on()?,
            "match-full-lines" => self.match_full_lines = is_on()?,
            "strict-whitespace" => self.strict_whitespace = is_on()?,
            // The rest shape FileCheck's report, and never its verdict.
            "v" | "vv" | "color" => _ = is_on()?,
            "dump-input" => expect_one_of(name, value()?, &["always", "fail", "never"])?,
            "dump-input-filter" => {
                expect_one_of(name, value()?, &["all", "annotation-full", "annotation", "error"])?
            }
            "dump-input-context" => {
                if value()?.parse::<u32>().is_err() {
                    return Err(Fault::invalid("'--dump-input-context' takes a number"));
                }
            }
            _ => return Err(Fault::unimplemented(format!("FileCheck's option '--{name}'"))),
        }
        Ok(())
    }

    fn complete_prefixes(&mut self) -> Result<(), Fault> {
        self.has_default_prefix = self.check_prefixes.is_empty();
        if self.has_default_prefix {
            self.check_prefixes = vec!["CHECK".into()];
        }
        if self.comment_prefixes.is_empty() {
            self.comment_prefixes = vec!["COM".into(), "RUN".into()];
        }
        let mut seen = Vec::new();
        for prefix in self.check_prefixes.iter().chain(&self.comment_prefixes) {
            if prefix.is_empty() || !prefix.chars().all(is_word_character) {
                return Err(Fault::Invalid(format!(
                    "a prefix is made of letters, digits, '-' and '_', found '{prefix}'"
                )));
            }
            if seen.contains(&prefix) {
                return Err(Fault::Invalid(format!(
                    "the prefix '{prefix}' is given twice, for checks or comments"
                )));
            }
            seen.push(prefix);
        }
        Ok(())
    }
}

fn expect_one_of(name: &str, value: &str, choices: &[&str]) -> Result<(), Fault> {
    if choices.contains(&value) {
        return Ok(());
    }
    Err(Fault::Invalid(format!("'--{name}' takes one of {}; found '{value}'", choices.join(", "))))
}
