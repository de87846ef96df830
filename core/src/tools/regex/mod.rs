//! POSIX extended regular expressions, as LLVM's tools read and match them.
//!
//! A test must get the same verdict here as from FileCheck and `mlir-opt`. Rust's regex crates would give another:
//! they take the first alternative where POSIX takes the longest, read `\d` and `*?` otherwise, and can't refer back
//! to a capture.
//!
//! A [`Regex`] is a flat sequence of items. Of the matches that start first, the longest counts. Where that can be
//! divided among the items in several ways, each item in turn takes as much as it can. Matching is on bytes.

mod node;
mod parse;

use std::ops::Range;

use rustc_hash::FxHashSet;

use node::{Node, Subject};
pub(super) use parse::Fragment;
#[cfg(feature = "testing")]
pub(super) use parse::RegexError;

/// A sequence of plain text, regexes, captures and back references.
#[derive(Default)]
pub(super) struct Regex {
    items: Vec<Item>,
    /// How many `Item::Mark`s there are.
    marks: usize,
    /// The captures that an `Item::BackReference` names.
    referenced: Vec<Capture>,
    pub ignore_case: bool,
}

#[cfg_attr(not(feature = "testing"), allow(dead_code))]
enum Item {
    Text(Vec<u8>),
    Node(Node),
    /// Notes the position as the mark with this index.
    Mark(usize),
    BackReference(Capture),
}

/// A part of a regex whose match is remembered: the indices of the marks around it.
#[derive(Clone, Copy)]
pub(super) struct Capture {
    open: usize,
    close: usize,
}

#[cfg_attr(not(feature = "testing"), allow(dead_code))]
pub(super) struct Match {
    pub range: Range<usize>,
    marks: Vec<usize>,
}

impl Regex {
    pub fn push_text(&mut self, text: &[u8]) {
        self.items.push(Item::Text(text.to_vec()));
    }

    pub fn push_fragment(&mut self, fragment: &Fragment) {
        self.items.extend(fragment.nodes.iter().cloned().map(Item::Node));
    }

    /// The longest of the matches that start first. The ends of `text` count as ends of lines.
    pub fn find(&self, text: &[u8]) -> Option<Match> {
        let mut search = Search {
            regex: self,
            subject: Subject { text, ignore_case: self.ignore_case },
            marks: vec![0; self.marks],
            visited: FxHashSet::default(),
        };
        (0..=text.len()).find_map(|start| search.longest_from(start))
    }
}

/// What only FileCheck's variables need.
#[cfg(feature = "testing")]
impl Regex {
    /// Remembers what matches the items that `push` adds.
    pub fn capture(&mut self, push: impl FnOnce(&mut Regex)) -> Capture {
        let open = self.push_mark();
        push(self);
        Capture { open, close: self.push_mark() }
    }

    /// Matches again the very text that `capture` matched.
    pub fn push_back_reference(&mut self, capture: Capture) {
        self.referenced.push(capture);
        self.items.push(Item::BackReference(capture));
    }

    fn push_mark(&mut self) -> usize {
        self.items.push(Item::Mark(self.marks));
        self.marks += 1;
        self.marks - 1
    }
}

#[cfg(feature = "testing")]
impl Match {
    pub fn captured(&self, capture: Capture) -> Range<usize> {
        self.marks[capture.open]..self.marks[capture.close]
    }
}

/// A depth-first search over the ways of dividing the text among the items.
struct Search<'a> {
    regex: &'a Regex,
    subject: Subject<'a>,
    marks: Vec<usize>,
    /// To come to a state again gives nothing new, from whichever start. This keeps the search polynomial.
    visited: FxHashSet<State>,
}

/// All that the rest of a match depends on.
#[derive(PartialEq, Eq, Hash)]
struct State {
    item: usize,
    position: usize,
    referenced: Vec<(usize, usize)>,
}

impl Search<'_> {
    fn longest_from(&mut self, start: usize) -> Option<Match> {
        let mut longest: Option<Match> = None;
        // The choices yet to be tried, each an item and the position that it starts at.
        let mut choices = Vec::new();
        let mut next = Some((0, start));
        while let Some((item, position)) = next {
            if item < self.regex.items.len() {
                next = self.advance(item, position, &mut choices).map(|end| (item + 1, end));
            } else {
                if longest.as_ref().is_none_or(|longest| position > longest.range.end) {
                    longest = Some(Match { range: start..position, marks: self.marks.clone() });
                }
                next = None;
            }
            next = next.or_else(|| choices.pop());
        }
        longest
    }

    /// The furthest end of `item`. Its other ends become `choices` for the item after it.
    fn advance(&mut self, item: usize, position: usize, choices: &mut Vec<(usize, usize)>) -> Option<usize> {
        match &self.regex.items[item] {
            Item::Text(text) => self.subject.has_at(position, text).then_some(position + text.len()),
            Item::Mark(mark) => {
                self.marks[*mark] = position;
                Some(position)
            }
            Item::BackReference(capture) => {
                let earlier = &self.subject.text[self.marks[capture.open]..self.marks[capture.close]];
                self.subject.text[position..].starts_with(earlier).then_some(position + earlier.len())
            }
            Item::Node(node) => {
                let mut ends = node.ends(self.subject, &[position]);
                if ends.len() > 1 && !self.visit(item, position) {
                    return None;
                }
                let furthest = ends.pop();
                choices.extend(ends.into_iter().map(|end| (item + 1, end)));
                furthest
            }
        }
    }

    /// Whether this is the first visit.
    fn visit(&mut self, item: usize, position: usize) -> bool {
        let span = |capture: &Capture| (self.marks[capture.open], self.marks[capture.close]);
        let referenced = self.regex.referenced.iter().map(span).collect();
        self.visited.insert(State { item, position, referenced })
    }
}
