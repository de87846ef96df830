//! Rust source: names, paths, comments and layout.
//!
//! Items are plain text, in which a [`Path`] stands between two control characters until its module is linked. Text from
//! a .td file gets in only through [`string`], [`Todo::comment`], [`docs`] or [`names`], none of which lets a control
//! character or the end of its own context through.

pub mod docs;
mod link;
pub mod names;
mod source;

use std::fmt;

pub use source::{File, ModuleId, Section, Source};

/// The width that rustfmt keeps to by default. It leaves attributes and comments as they are.
const MAX_WIDTH: usize = 100;
const PATH_START: char = '\u{1}';
const PATH_END: char = '\u{2}';

/// An item of some module. It is shortened and imported where it ends up being used.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path {
    /// Such as `odessa::traits` or `super::gpu`.
    pub module: String,
    pub name: String,
}

impl Path {
    pub fn new(module: &str, name: &str) -> Path {
        Path { module: module.into(), name: name.into() }
    }

    /// An item of `odessa`, by its path from there.
    pub fn odessa(path: &str) -> Path {
        match path.rsplit_once("::") {
            Some((module, name)) => Path::new(&format!("odessa::{module}"), name),
            None => Path::new("odessa", path),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PATH_START}{}::{}{PATH_END}", self.module, self.name)
    }
}

/// The stretches of `code`, each with the path that follows it.
fn split_paths(code: &str) -> impl Iterator<Item = (&str, Option<Path>)> {
    code.split(PATH_END).map(|stretch| {
        let (text, path) = stretch.split_once(PATH_START).unwrap_or((stretch, ""));
        (text, path.rsplit_once("::").map(|(module, name)| Path::new(module, name)))
    })
}

/// `code` with each path as its last name.
pub fn shortened(code: &str) -> String {
    split_paths(code)
        .map(|(text, path)| text.to_owned() + &path.map(|it| it.name).unwrap_or_default())
        .collect()
}

pub fn string(text: &str) -> String {
    format!("{text:?}")
}

/// Joins `words` into lines of about `width` characters.
fn fill<'a>(words: impl Iterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if shortened(line).len() + 1 + shortened(word).len() <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// `#[name(options)]`, on one line if that fits.
pub fn attribute(name: &str, options: &[String]) -> String {
    if options.is_empty() {
        return format!("#[{name}]\n");
    }
    let line = format!("#[{name}({})]\n", options.join(", "));
    if shortened(&line).len() <= MAX_WIDTH - 4 && line.lines().count() == 1 {
        return line;
    }
    format!("#[{name}(\n{}\n)]\n", indent(&options.join(",\n")).trim_end())
}

/// The option `key = [items]`, unless there are none.
pub fn list_option(key: &str, items: &[String]) -> Option<String> {
    let line = format!("{key} = [{}]", items.join(", "));
    if shortened(&line).len() <= MAX_WIDTH - 5 {
        return (!items.is_empty()).then_some(line);
    }
    let items: Vec<_> = items.iter().map(|item| format!("{item},")).collect();
    let lines = fill(items.iter().map(String::as_str), MAX_WIDTH - 8);
    Some(format!("{key} = [\n{}]", indent(&lines.join("\n"))))
}

/// The option `format = "…"`, whose string goes on over as many lines as it needs.
pub fn format_option(elements: &[String]) -> String {
    let escaped: Vec<_> =
        elements.iter().map(|element| element.replace('\\', "\\\\").replace('"', "\\\"")).collect();
    let lines = fill(escaped.iter().map(String::as_str), MAX_WIDTH - 17);
    format!("format = \"{}\"", lines.join(" \\\n          "))
}

pub fn indent(code: &str) -> String {
    code.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

/// A struct, whose `fields` are whole lines.
pub fn structure(name: &str, fields: &str) -> String {
    if fields.is_empty() {
        format!("pub struct {name};\n")
    } else {
        format!("pub struct {name} {{\n{}}}\n", indent(fields))
    }
}

/// Whether rustc would refuse `letter` in a comment, or a reader not see it.
fn is_hidden(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The kinds of thing that only C++ knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Todo {
    Syntax,
    Verifier,
    Predicate,
    Inference,
    Folder,
    Effects,
    Default,
    Trait,
}

impl Todo {
    pub const ALL: [Todo; 8] = [
        Todo::Syntax,
        Todo::Verifier,
        Todo::Predicate,
        Todo::Inference,
        Todo::Folder,
        Todo::Effects,
        Todo::Default,
        Todo::Trait,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Todo::Syntax => "syntax",
            Todo::Verifier => "verifier",
            Todo::Predicate => "predicate",
            Todo::Inference => "inference",
            Todo::Folder => "folder",
            Todo::Effects => "effects",
            Todo::Default => "default",
            Todo::Trait => "trait",
        }
    }

    /// What its comment starts with.
    pub fn start(self) -> String {
        format!("// TODO({}):", self.word())
    }

    /// The lines of its comment. Text that runs to a page is cut short.
    pub fn comment(self, text: &str) -> String {
        const MAX_LINES: usize = 8;
        let start = self.start();
        let words = text
            .split(|letter: char| letter.is_whitespace() || is_hidden(letter))
            .filter(|it| !it.is_empty());
        let mut lines = fill([start.as_str()].into_iter().chain(words), MAX_WIDTH - 9);
        if lines.len() > MAX_LINES {
            lines.splice(MAX_LINES.., ["…".to_owned()]);
        }
        lines.join("\n//   ") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_todo_stays_a_comment() {
        let comment = Todo::Syntax.comment(&"a\nfn b() {}\r\u{202e}\u{1}c ".repeat(99));
        assert!(
            comment.lines().all(|line| line.starts_with("// ") && !line.contains(is_hidden)),
            "{comment}"
        );
        assert_eq!(comment.lines().count(), 9);
    }

    #[test]
    fn a_string_holds_no_path() {
        assert_eq!(string("\u{1}a::b\u{2}\"\u{202e}"), r#""\u{1}a::b\u{2}\"\u{202e}""#);
    }
}
