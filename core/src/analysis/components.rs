//! The strongly connected components of a graph, after Tarjan, "Depth-First Search and Linear Graph Algorithms" (1972),
//! with a stack of its own in place of recursion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Vertices that all lead to each other.
#[derive(Debug)]
pub(crate) struct Component<V> {
    /// In the order in which the search found them.
    pub(crate) vertices: Vec<V>,
    /// Whether they lie on a cycle, which a single vertex need not.
    pub(crate) is_cyclic: bool,
}

/// The place on the stack of a vertex whose component is finished.
const FINISHED: usize = usize::MAX;

/// A vertex that the search is in.
struct Visit<I> {
    place: usize,
    /// The lowest place on the stack that it is known to lead to.
    lowest: usize,
    has_edge_back: bool,
    successors: I,
}

/// The components that `starts` lead to, each after all that it leads to.
pub(crate) fn components<V: Copy + Eq + Hash, I: Iterator<Item = V>>(
    starts: impl IntoIterator<Item = V>,
    successors: impl Fn(V) -> I,
) -> Vec<Component<V>> {
    let mut components = Vec::new();
    let mut places = FxHashMap::default();
    let mut stack = Vec::new();
    let mut path: Vec<Visit<I>> = Vec::new();
    let mut starts = starts.into_iter();
    loop {
        let next = match path.last_mut() {
            Some(visit) => visit.successors.next(),
            None => starts.next(),
        };
        let reached = match next {
            Some(vertex) if let Some(&place) = places.get(&vertex) => place,
            Some(vertex) => {
                let place = stack.len();
                places.insert(vertex, place);
                stack.push(vertex);
                path.push(Visit {
                    place,
                    lowest: place,
                    has_edge_back: false,
                    successors: successors(vertex),
                });
                continue;
            }
            None => {
                let Some(done) = path.pop() else { return components };
                if done.lowest == done.place {
                    let vertices = stack.split_off(done.place);
                    places.extend(vertices.iter().map(|&vertex| (vertex, FINISHED)));
                    components.push(Component { vertices, is_cyclic: done.has_edge_back });
                    continue;
                }
                done.lowest
            }
        };
        if let Some(visit) = path.last_mut() {
            visit.lowest = visit.lowest.min(reached);
            visit.has_edge_back |= reached != FINISHED;
        }
    }
}
