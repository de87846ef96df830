//! Spells out diagnostics.

use std::cell::OnceCell;
use std::fmt::{self, Write};

use super::{PrintOptions, Printer, Source};
use crate::ir::{Attribute, Context, Diagnostic, Location, LocationKind, Message, Piece, Severity, Type};

/// The most bytes shown of one type or attribute, and of a source line on each side of the caret.
const MAX_SHOWN_BYTES: usize = 400;

fn printed(cx: &Context, print: impl FnOnce(&mut Printer<'_>)) -> String {
    let options = PrintOptions::default();
    let mut printer = Printer::new(cx, &options);
    print(&mut printer);
    printer.into_text()
}

fn shortened(text: &str) -> String {
    let (shown, cut) = text.split_at(text.floor_char_boundary(MAX_SHOWN_BYTES));
    format!("{shown}{}", if cut.is_empty() { "" } else { "…" })
}

impl Type {
    /// Its text.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<> {
        printed(cx, |printer| printer.ty(self))
    }
}

impl Attribute {
    /// Its text.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<> {
        printed(cx, |printer| printer.attribute(self))
    }
}

impl Location {
    /// Its text, as `loc(…)`.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<> {
        printed(cx, |printer| printer.location(self))
    }
}

impl Message {
    /// The text, with types, attributes and names spelled out.
    pub fn render(&self, cx: &Context) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.to_string(),
            Piece::Type(ty) => format!("'{}'", shortened(&ty.display(cx).to_string())),
            Piece::Attribute(attr) => shortened(&attr.display(cx).to_string()),
            Piece::Name(name) => shortened(name.text(cx)),
        };
        self.pieces().iter().map(spell).collect()
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
            Severity::Note => "note",
        })
    }
}

impl Diagnostic {
    /// This diagnostic, its notes and those that follow it, each as `file:line:col: error: …`.
    /// Where the place is in `source`, the line is shown with the place marked. A call site gets a note for each call.
    pub fn render(&self, cx: &Context, source: Option<&Source>) -> String {
        Renderer::new(cx, source).render(self.iter(), true)
    }
}

#[cfg(feature = "opt")]
impl Source {
    /// Like [`Diagnostic::render`], for just these diagnostics and not those that follow them.
    pub(crate) fn render<'d>(
        &self,
        cx: &Context,
        diagnostics: impl Iterator<Item = &'d Diagnostic>,
        with_notes: bool,
    ) -> String {
        Renderer::new(cx, Some(self)).render(diagnostics, with_notes)
    }
}

/// The places that `location` stands for, from the callee outwards.
fn call_stack(location: Location, cx: &Context) -> Vec<Location> {
    const MAX_FRAMES: usize = 11;
    let mut frames = Vec::new();
    let mut pending = vec![location];
    while let Some(next) = pending.pop().filter(|_| frames.len() < MAX_FRAMES) {
        match *next.kind(cx) {
            LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
            LocationKind::Named { child, .. } if child != Location::UNKNOWN => pending.push(child),
            _ => frames.push(next),
        }
    }
    frames
}

struct Renderer<'a> {
    cx: &'a Context,
    source: Option<&'a Source>,
    lines: OnceCell<Vec<&'a str>>,
    out: String,
}

// Writing to a `String` can't fail.
impl<'a> Renderer<'a> {
    fn new(cx: &'a Context, source: Option<&'a Source>) -> Renderer<'a> {
        Renderer { cx, source, lines: OnceCell::new(), out: String::new() }
    }

    fn render<'d>(mut self, diagnostics: impl Iterator<Item = &'d Diagnostic>, with_notes: bool) -> String {
        for diagnostic in diagnostics {
            self.entry(diagnostic, diagnostic.location(), true);
            if with_notes {
                self.callers(diagnostic.location().unwrap_or(Location::UNKNOWN));
            }
            for note in diagnostic.notes().iter().filter(|_| with_notes) {
                let is_elsewhere = note.location().is_some() && note.location() != diagnostic.location();
                self.entry(note, note.location().or(diagnostic.location()), is_elsewhere);
            }
        }
        self.out
    }

    /// A note for each call through which the place was inlined, innermost first.
    fn callers(&mut self, location: Location) {
        let note = Diagnostic::new(Severity::Note, "called from");
        // The first frame is the place itself.
        for frame in call_stack(location, self.cx).into_iter().skip(1) {
            if frame.file_range(self.cx).is_some() {
                self.entry(&note, Some(frame), true);
            }
        }
    }

    fn entry(&mut self, diagnostic: &Diagnostic, location: Option<Location>, show_line: bool) {
        let cx = self.cx;
        let severity = diagnostic.severity();
        let message = diagnostic.message().render(cx);
        let range = location.and_then(|location| location.file_range(cx));
        let _ = match (location, range) {
            (_, Some(range)) => {
                writeln!(
                    self.out,
                    "{}:{}:{}: {severity}: {message}",
                    range.file.text(cx),
                    range.line,
                    range.column
                )
            }
            (None, _) => writeln!(self.out, "{severity}: {message}"),
            (Some(Location::UNKNOWN), _) => writeln!(self.out, "<unknown>:0:0: {severity}: {message}"),
            (Some(other), _) => {
                writeln!(
                    self.out,
                    "<unknown>:0:0: {severity}: {}: {message}",
                    shortened(&other.display(cx).to_string())
                )
            }
        };
        if let Some(range) = range.filter(|_| show_line)
            && let Some(line) = self.line(range.file.text(cx), range.line)
        {
            let end = if range.end_line > range.line {
                line.len()
            } else {
                range.end_column.saturating_sub(1) as usize
            };
            self.excerpt(line, range.column.saturating_sub(1) as usize, end);
        }
    }

    fn line(&self, file: &str, number: u32) -> Option<&'a str> {
        let source = self.source.filter(|source| source.name() == file)?;
        let lines = self.lines.get_or_init(|| source.text().lines().collect());
        lines.get(number.checked_sub(source.first_line())? as usize).copied()
    }

    /// Shows `line` with its bytes from `caret` to `end` marked.
    fn excerpt(&mut self, line: &str, caret: usize, end: usize) {
        let marked =
            line.get(line.floor_char_boundary(caret)..line.floor_char_boundary(end)).unwrap_or_default();
        let (before, after) = line.split_at(line.floor_char_boundary(caret));
        let (cut, before) =
            before.split_at(before.ceil_char_boundary(before.len().saturating_sub(MAX_SHOWN_BYTES)));
        let before = if cut.is_empty() { before.to_owned() } else { format!("…{before}") };
        // Control characters in a file must not reach the terminal.
        let visible = |shown: char| if shown.is_control() && shown != '\t' { '\u{FFFD}' } else { shown };
        self.out.extend(before.chars().chain(shortened(after).chars()).map(visible));
        self.out.push('\n');
        self.out.extend(before.chars().map(|above| if above == '\t' { '\t' } else { ' ' }));
        self.out.push('^');
        self.out.extend(shortened(marked).chars().skip(1).map(|_| '~'));
        self.out.push('\n');
    }
}

/// Places, types and attributes are spelled out if the diagnostic [knows its context](Diagnostic::in_context)
/// or the program has only one.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.context() {
            Some(cx) => f.write_str(self.render(cx, None).trim_end()),
            None => f.write_str(&self.plain_text()),
        }
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns an error read well.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause()
    }
}
