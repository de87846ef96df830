//! The tutorial's program is an example, so that every build checks it.

#[test]
fn the_tutorial_shows_the_example_whole() {
    let page = include_str!("../../../docs/tutorial.md");
    let example = include_str!("../../examples/zmod.rs");
    let blocks = page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next());
    assert_eq!(blocks.collect::<Vec<_>>().join("\n"), example);
}
