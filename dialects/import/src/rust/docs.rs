//! Doc comments from ODS's summaries and descriptions.
//!
//! Both are Markdown, but rustdoc reads more into it: it runs a block of code as a test, resolves `[name]` as a link and
//! takes `<T>` for a tag. So the text is parsed and written anew, with each block fenced as what it is and all such
//! signs escaped.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::is_hidden;

/// The `///` lines for a summary and a description, of which either may be empty.
pub fn comment(summary: &str, description: &str) -> String {
    let paragraphs = [sentence(summary), dedent(description)];
    let mut writer = Writer::default();
    for markdown in &paragraphs {
        Parser::new(markdown).for_each(|event| writer.event(event));
    }
    writer.end_line();
    writer.lines.iter().map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect()
}

/// The same, with `fallback` where there is no summary.
pub fn comment_or(summary: &str, description: &str, fallback: &str) -> String {
    comment(if summary.trim().is_empty() { fallback } else { summary }, description)
}

fn visible(line: &str) -> String {
    line.replace('\t', "    ").replace(is_hidden, "")
}

/// A summary on one line, with a capital and a full stop.
fn sentence(summary: &str) -> String {
    let mut line = visible(&summary.split_whitespace().collect::<Vec<_>>().join(" "));
    let first_word = line.split(' ').next().unwrap_or_default();
    // A word such as `i32` or `memref.load` is a name.
    if first_word.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
        && let Some(first) = line.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    if line.ends_with(|last: char| last.is_alphanumeric() || "`)".contains(last)) {
        line.push('.');
    }
    line
}

/// A description without the indentation that it has in its file. Its first line starts right after the `[{`.
fn dedent(description: &str) -> String {
    let lines: Vec<String> = description.lines().map(visible).collect();
    let margin = |line: &String| line.len() - line.trim_start_matches(' ').len();
    let mut written = lines.iter().skip(1).filter(|line| !line.trim().is_empty());
    // A stray line further left, as in pasted code, must not turn all the others into code.
    let common = written.next().map(margin).unwrap_or_default();
    let cut = |(index, line): (usize, &String)| {
        let width = if index == 0 { margin(line) } else { margin(line).min(common) };
        line[width..].to_owned()
    };
    lines.iter().enumerate().map(cut).collect::<Vec<_>>().join("\n")
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    /// The text of the line that is being written, without its margin.
    line: String,
    /// For each open item or quote, what the next line starts with.
    margins: Vec<String>,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    /// The targets of the open links; empty for those that rustdoc could not follow.
    links: Vec<String>,
    /// The language and the text of the block of code that is open.
    code: Option<(&'static str, String)>,
    /// Text that is yet to be escaped. The parser gives it in pieces.
    text: String,
    wants_gap: bool,
}

impl Writer {
    fn event(&mut self, event: Event<'_>) {
        match (event, &mut self.code) {
            (Event::Text(text), Some((_, code))) => *code += &text,
            (Event::Text(text), None) => self.text += &text,
            (Event::InlineHtml(html) | Event::Html(html), _) => {
                for piece in html.split_inclusive('\n') {
                    self.text += piece;
                    if piece.ends_with('\n') {
                        self.end_line();
                    }
                }
            }
            (Event::Code(code), _) => {
                let ticks = ticks_around(&code, 1);
                let space = if code.contains('`') { " " } else { "" };
                self.write(&format!("{ticks}{space}{code}{space}{ticks}"));
            }
            (Event::SoftBreak | Event::HardBreak, _) => self.end_line(),
            (Event::Start(tag), _) => self.start(tag),
            (Event::End(tag), _) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Emphasis => self.write("*"),
            Tag::Strong => self.write("**"),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let is_usable = is_url(&dest_url) && !dest_url.contains([' ', '<', '>', '(', ')', '\\']);
                self.write(if is_usable { "[" } else { "" });
                self.links.push(if is_usable { visible(&dest_url) } else { String::new() });
            }
            Tag::Heading { level, .. } => {
                self.end_block();
                self.write(&("#".repeat(level as usize) + " "));
            }
            Tag::CodeBlock(kind) => {
                self.end_block();
                let is_mlir = matches!(kind, CodeBlockKind::Fenced(language) if language.trim() == "mlir");
                self.code = Some((if is_mlir { "mlir" } else { "text" }, String::new()));
            }
            Tag::List(first) => {
                self.end_line();
                self.lists.push(first);
            }
            Tag::Item => {
                self.end_line();
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let marker = number.map(|number| format!("{}. ", std::mem::replace(number, *number + 1)));
                self.open(marker.unwrap_or_else(|| "- ".into()));
            }
            Tag::BlockQuote(_) => {
                self.end_block();
                self.open("> ".into());
            }
            _ => self.end_line(),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis => self.write("*"),
            TagEnd::Strong => self.write("**"),
            TagEnd::Link | TagEnd::Image => {
                let target =
                    self.links.last().filter(|it| !it.is_empty()).map(|target| format!("]({target})"));
                self.write(&target.unwrap_or_default());
                self.links.pop();
            }
            TagEnd::CodeBlock => {
                let (language, code) = self.code.take().unwrap_or_default();
                let fence = ticks_around(&code, 3);
                self.push_line(&format!("{fence}{language}"));
                code.trim_end().lines().for_each(|line| self.push_line(line));
                self.push_line(&fence);
                self.end_block();
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.end_line();
                self.margins.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_block();
            }
            _ => self.end_block(),
        }
    }

    fn open(&mut self, margin: String) {
        self.write_gap();
        self.margins.push(margin);
    }

    /// Writes the pending text, and then `markup`.
    fn write(&mut self, markup: &str) {
        // An entity such as `&#10;` has become its character by now.
        let text = std::mem::take(&mut self.text).replace(is_hidden, " ");
        let is_first = self.line.is_empty();
        let is_linked = self.links.iter().any(|target| !target.is_empty());
        let text = if is_first { text.trim_start() } else { &text };
        for (index, word) in text.split_inclusive(' ').enumerate() {
            self.line += &escape(word, is_first && index == 0, is_linked);
        }
        self.line += markup;
    }

    fn end_line(&mut self) {
        self.write("");
        let line = std::mem::take(&mut self.line);
        if !line.trim().is_empty() {
            self.push_line(&line);
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        self.wants_gap = !self.lines.is_empty();
    }

    fn write_gap(&mut self) {
        if std::mem::take(&mut self.wants_gap) {
            let is_started = |margin: &&String| margin.trim().is_empty() || *margin == "> ";
            self.lines.push(self.margins.iter().take_while(is_started).map(String::as_str).collect());
        }
    }

    fn push_line(&mut self, line: &str) {
        self.write_gap();
        self.lines.push(self.margins.concat() + line);
        for margin in self.margins.iter_mut().filter(|margin| *margin != "> ") {
            *margin = " ".repeat(margin.len());
        }
    }
}

fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// A run of at least `least` backticks that is longer than any in `code`.
fn ticks_around(code: &str, least: usize) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// A word that means nothing to Markdown, but for a URL, which becomes a link unless it `is_linked`.
fn escape(word: &str, starts_line: bool, is_linked: bool) -> String {
    if let Some(start) = word.find("http").filter(|&start| is_url(&word[start..]) && !is_linked) {
        let url = word[start..].split([' ', '<', '>', '"']).next().unwrap_or_default();
        let url = url.trim_end_matches(['.', ',', ')', ';']);
        return format!(
            "{}<{url}>{}",
            escape(&word[..start], starts_line, true),
            escape(&word[start + url.len()..], false, true)
        );
    }
    let digits = word.chars().take_while(char::is_ascii_digit).count();
    let letters: Vec<char> = word.chars().collect();
    let mut escaped = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let next = letters.get(index + 1).copied();
        let is_within_word =
            index > 0 && letters[index - 1].is_alphanumeric() && next.is_some_and(char::is_alphanumeric);
        let is_markup = match letter {
            '\\' | '`' | '[' | ']' => true,
            '<' | '&' => next != Some(' '),
            '*' => word != "* " || starts_line,
            '_' => !is_within_word,
            '#' | '>' | '-' | '+' | '=' | '~' => starts_line && index == 0,
            '.' | ')' => starts_line && digits > 0 && index == digits && next.is_none_or(|next| next == ' '),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(letter);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_keeps_its_structure() {
        let description = "\n    Adds *two* `x<T>`.\n\n    * one\n    more\n    * two\n\n    ```mlir\n      %a\n    ```\n  ";
        let expected = "/// Adds numbers.\n///\n/// Adds *two* `x<T>`.\n///\n/// - one\n///   more\n/// - two\n///\n\
            /// ```mlir\n///   %a\n/// ```\n";
        assert_eq!(comment("adds numbers", description), expected);
    }

    #[test]
    fn rustdoc_finds_nothing_to_run_or_to_resolve() {
        let pieces = [
            "text\n",
            "\n",
            "    x\n",
            "```\n",
            "```rust\n",
            "~~~\n",
            "````\n",
            "- ",
            "> ",
            "1. ",
            "[a] ",
            "[b](c) ",
            "<T> ",
            "<div>\n",
            "\t",
            "&#10;",
            "&#96;",
            "\\",
            "`",
            "\r",
            "\u{202e}",
            "*",
            "http://a.b/c ",
            "# ",
        ];
        let mut seed = 1_usize;
        for _ in 0..20_000 {
            let mut next = || {
                seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
                pieces[(seed >> 16) % pieces.len()]
            };
            let description: String = (0..8).map(|_| next()).collect();
            let written = comment(next(), &description);
            assert!(
                written.lines().all(|line| line.starts_with("///") && !line.contains(is_hidden)),
                "{description:?}"
            );
            let markdown: String =
                written.lines().map(|line| format!("{}\n", line.get(4..).unwrap_or_default())).collect();
            for event in Parser::new(&markdown) {
                let is_harmless = match &event {
                    Event::Start(Tag::CodeBlock(kind)) => {
                        matches!(kind, CodeBlockKind::Fenced(it) if **it == *"text")
                    }
                    Event::Start(Tag::Link { dest_url, .. }) => is_url(dest_url),
                    Event::Html(_) | Event::InlineHtml(_) => false,
                    _ => true,
                };
                assert!(is_harmless, "{description:?} gives {event:?} in\n{markdown}");
            }
        }
    }
}
