//! IR as a Graphviz graph. All nodes come first, since an edge would put a node that it is the first to name into its own box.

use std::fmt::{self, Formatter};

use crate::ir::{Block, Definition, Ir, Op};
use crate::support::stack;

/// Longer attributes and types are cut short.
const MAX_LINE_CHARS: usize = 60;

/// `root` in Graphviz's DOT language: a node for each op and block argument, a solid edge for each use and a
/// dashed one for each branch, and a box around each block and each op with regions.
pub fn op_graph(root: Op, ir: &Ir) -> String {
    fmt::from_fn(|f| {
        let mut nodes = String::new();
        add_op(root, ir, 0, &mut nodes);
        write!(f, "digraph ir {{\nnode [shape=box]\n{nodes}")?;
        root.walk(ir).try_for_each(|op| edges(f, op, ir))?;
        writeln!(f, "}}")
    })
    .to_string()
}

/// `lines` as a quoted label.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let mut escaped = Vec::new();
    for mut line in lines {
        if let Some((end, _)) = line.char_indices().nth(MAX_LINE_CHARS) {
            line.replace_range(end.., "…");
        }
        escaped.push(
            line.replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
                .replace(char::is_control, " "),
        );
    }
    format!("\"{}\"", escaped.join("\\n"))
}

fn add_op(op: Op, ir: &Ir, depth: usize, out: &mut String) {
    let mut lines = vec![op.name(ir).to_owned()];
    for (name, value) in op.inherent_attrs(ir) {
        lines.push(format!("{name} = {}", value.display(ir)));
    }
    for attr in op.discardable_attrs(ir) {
        lines.push(format!("{} = {}", attr.name.text(ir).as_str(), attr.value.display(ir)));
    }
    lines.extend(op.result_types(ir).map(|ty| format!("→ {}", ty.display(ir))));
    let node = format!("op{} [label={}]\n", op.index(), label(lines));
    if op.regions(ir).is_empty() {
        return out.push_str(&node);
    }
    out.push_str(&format!("subgraph cluster_op{} {{\nlabel=\"\"\n{node}", op.index()));
    for region in op.regions(ir) {
        for (number, block) in region.blocks(ir).enumerate() {
            let title = format!("region {}, ^bb{number}", region.position(ir));
            stack::deeper(depth, || add_block(block, &title, ir, depth + 1, out));
        }
    }
    out.push_str("}\n");
}

fn add_block(block: Block, title: &str, ir: &Ir, depth: usize, out: &mut String) {
    out.push_str(&format!("subgraph cluster_block{} {{\nlabel=\"{title}\"\n", block.index()));
    for (position, argument) in block.arguments(ir).iter().enumerate() {
        let text = label([format!("argument {position}: {}", argument.ty(ir).display(ir))]);
        out.push_str(&format!("argument{} [shape=ellipse, label={text}]\n", argument.index()));
    }
    block.ops(ir).for_each(|op| add_op(op, ir, depth, out));
    out.push_str("}\n");
}

fn edges(f: &mut Formatter<'_>, op: Op, ir: &Ir) -> fmt::Result {
    for (position, value) in op.operands(ir).iter().enumerate() {
        match value.definition(ir) {
            Definition::Result(source, _) => write!(f, "op{}", source.index())?,
            _ => write!(f, "argument{}", value.index())?,
        }
        writeln!(f, " -> op{} [label={position}]", op.index())?;
    }
    let mut targets = op.successors(ir).iter().filter_map(|block| block.first_op(ir));
    targets.try_for_each(|first| writeln!(f, "op{} -> op{} [style=dashed]", op.index(), first.index()))
}
