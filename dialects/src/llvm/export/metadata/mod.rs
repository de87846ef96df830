//! Metadata: a table of numbered nodes, and the nodes that attributes stand for.

mod aliasing;
mod lines;
mod loops;
mod module_flags;

use std::collections::BTreeMap;
use std::fmt;

use odessa::prelude::*;
use rustc_hash::FxHashMap;

pub(super) use lines::{LineTables, Subprogram};

use super::Exporter;
use super::text::Quoted;
use crate::llvm::backend::deeper;

/// A reference to a node: `!7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(usize);

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "!{}", self.0)
    }
}

#[derive(Default)]
pub(super) struct Metadata {
    nodes: Vec<String>,
    by_text: FxHashMap<String, Node>,
    by_attribute: FxHashMap<Attribute, Node>,
    named: BTreeMap<&'static str, Vec<Node>>,
}

impl Metadata {
    /// The node that lists the `items`.
    pub fn tuple(&mut self, items: impl IntoIterator<Item = String>) -> Node {
        self.uniqued(format!("!{{{}}}", items.into_iter().collect::<Vec<_>>().join(", ")))
    }

    /// Adds `node` to a list of the module's.
    pub fn add_named(&mut self, list: &'static str, node: Node) {
        self.named.entry(list).or_default().push(node);
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (name, nodes) in &self.named {
            let nodes: Vec<_> = nodes.iter().map(Node::to_string).collect();
            text += &format!("!{name} = !{{{}}}\n", nodes.join(", "));
        }
        for (number, node) in self.nodes.iter().enumerate() {
            text += &format!("!{number} = {node}\n");
        }
        text
    }

    fn uniqued(&mut self, text: String) -> Node {
        *self.by_text.entry(text).or_insert_with_key(|text| {
            self.nodes.push(text.clone());
            Node(self.nodes.len() - 1)
        })
    }

    /// A node that equals no other.
    fn distinct(&mut self, text: &str) -> Node {
        self.nodes.push(format!("distinct {text}"));
        Node(self.nodes.len() - 1)
    }

    /// A distinct node that lists itself, and then the `items`.
    fn self_naming(&mut self, items: Vec<String>) -> Node {
        let items: String = items.iter().map(|item| format!(", {item}")).collect();
        self.distinct(&format!("!{{{}{items}}}", Node(self.nodes.len())))
    }
}

impl Exporter<'_> {
    /// The node that lists the strings among `attrs`.
    pub(super) fn strings(&mut self, attrs: &[Attribute]) -> Node {
        let cx = self.ir;
        self.metadata.tuple(attrs.iter().filter_map(|attr| attr.as_text(cx)).map(string))
    }

    /// The one node for `attr`, which `make` makes when it is first met.
    fn node_for(&mut self, attr: Attribute, make: impl FnOnce(&mut Self) -> Node) -> Node {
        if let Some(&node) = self.metadata.by_attribute.get(&attr) {
            return node;
        }
        let node = deeper(|| make(self));
        self.metadata.by_attribute.insert(attr, node);
        node
    }
}

fn string(text: impl AsRef<[u8]>) -> String {
    format!("!{}", Quoted(text))
}
