//! The parts of a regex, and the positions where each can end.
//!
//! A node maps a set of start positions to a set of end positions, so nested repetitions never backtrack. Every such
//! set is a sorted list without repeats.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Clone)]
pub(super) enum Node {
    Byte(ByteSet),
    LineStart,
    LineEnd,
    Alternatives(Vec<Vec<Node>>),
    Repeat { body: Vec<Node>, min: usize, max: Option<usize> },
}

/// A letter, `.`, or a bracket expression.
#[derive(Clone)]
pub(super) struct ByteSet {
    pub ranges: Vec<RangeInclusive<u8>>,
    /// If so, it holds every other byte but the newline.
    pub is_negated: bool,
}

/// The text that is searched.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub text: &'a [u8],
    pub ignore_case: bool,
}

impl Subject<'_> {
    pub fn has_at(self, position: usize, wanted: &[u8]) -> bool {
        match self.text.get(position..position + wanted.len()) {
            Some(found) if self.ignore_case => found.eq_ignore_ascii_case(wanted),
            Some(found) => found == wanted,
            None => false,
        }
    }

    fn has_member_at(self, position: usize, set: &ByteSet) -> bool {
        let Some(&byte) = self.text.get(position) else { return false };
        let lists = |byte: u8| set.ranges.iter().any(|range| range.contains(&byte));
        let is_listed = if self.ignore_case {
            lists(byte.to_ascii_lowercase()) || lists(byte.to_ascii_uppercase())
        } else {
            lists(byte)
        };
        if set.is_negated { !is_listed && byte != b'\n' } else { is_listed }
    }
}

impl Node {
    /// Where it can end, if it starts at any of `starts`.
    pub fn ends(&self, subject: Subject<'_>, starts: &[usize]) -> Vec<usize> {
        let starts_where =
            |holds: &dyn Fn(usize) -> bool| starts.iter().copied().filter(|&at| holds(at)).collect();
        match self {
            Node::Byte(set) => {
                starts.iter().filter(|&&at| subject.has_member_at(at, set)).map(|at| at + 1).collect()
            }
            Node::LineStart => starts_where(&|at| at == 0 || subject.text[at - 1] == b'\n'),
            Node::LineEnd => starts_where(&|at| subject.text.get(at).is_none_or(|&byte| byte == b'\n')),
            Node::Alternatives(alternatives) => {
                let all = alternatives.iter().flat_map(|nodes| sequence_ends(nodes, subject, starts));
                BTreeSet::from_iter(all).into_iter().collect()
            }
            Node::Repeat { body, min, max } => repeat_ends(body, *min, *max, subject, starts),
        }
    }
}

fn sequence_ends(nodes: &[Node], subject: Subject<'_>, starts: &[usize]) -> Vec<usize> {
    let mut positions = starts.to_vec();
    for node in nodes {
        positions = node.ends(subject, &positions);
    }
    positions
}

fn repeat_ends(
    body: &[Node],
    min: usize,
    max: Option<usize>,
    subject: Subject<'_>,
    starts: &[usize],
) -> Vec<usize> {
    let max = max.unwrap_or(usize::MAX);
    // `.*` and its like are in nearly every pattern, and need no sets.
    if let ([Node::Byte(set)], &[start]) = (body, starts) {
        let run = (start..).take(max).take_while(|&at| subject.has_member_at(at, set)).count();
        return (start + min..=start + run).collect();
    }
    let mut frontier = starts.to_vec();
    for _ in 0..min {
        frontier = sequence_ends(body, subject, &frontier);
    }
    let mut reached = BTreeSet::from_iter(frontier.iter().copied());
    for _ in min..max {
        frontier = sequence_ends(body, subject, &frontier);
        frontier.retain(|&end| reached.insert(end));
        if frontier.is_empty() {
            break;
        }
    }
    reached.into_iter().collect()
}
