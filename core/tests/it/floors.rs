//! Each floor of `src` imports only from itself and from those below it.

use std::path::{Path, PathBuf};

/// The modules of the crate's root, from the ground up.
const FLOORS: &[&[&str]] = &[
    &["support"],
    &["ir"],
    &[
        "analysis",
        "branching",
        "builtin",
        "constraints",
        "dataflow",
        "inlining",
        "interfaces",
        "layout",
        "slots",
        "symbols",
        "traits",
        "verifier",
    ],
    &["bytecode", "text"],
    &["passes", "rewrite"],
    &["tools", "translations"],
    // These only gather names from the others, for users and for the macros' expansions.
    &["lib", "prelude", "private", "__private"],
];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|modules| modules.contains(&module))
}

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] }).collect()
}

/// The items of the crate's root that `source` names, where it is a module that lies `depth` below the root.
fn named_in_root(source: &str, depth: usize) -> Vec<String> {
    // Docs may link to any floor, and a test of a file may use any.
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().map(|line| format!("{} ", line.split("//").next().unwrap())).collect();
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let first_name =
        |path: &str| path.trim_start().chars().take_while(|&letter| is_in_name(letter)).collect();
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "odessa::".to_owned(), "super::".repeat(depth)] {
        for (start, _) in code.match_indices(&root) {
            // `$crate` is expanded where its macro is used, and a path in backquotes is part of a message.
            if code[..start].ends_with(|before| is_in_name(before) || "$`".contains(before)) {
                continue;
            }
            let path = &code[start + root.len()..];
            match path.strip_prefix('{') {
                Some(group) => names.extend(paths_in_group(group).into_iter().map(first_name)),
                None => names.push(first_name(path)),
            }
        }
    }
    names
}

/// Where each path starts in `group`, which follows a `{`.
fn paths_in_group(group: &str) -> Vec<&str> {
    let mut paths = vec![group];
    let mut open = 1;
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => open += 1,
            '}' if open == 1 => break,
            '}' => open -= 1,
            ',' if open == 1 => paths.push(&group[at + 1..]),
            _ => {}
        }
    }
    paths
}

#[test]
fn every_way_to_name_another_floor_is_seen() {
    let source =
        "use crate::{a::{x, y}, b};\nfn f() { super::super::c::g(); super::h(); odessa::d::i() } // crate::e";
    assert_eq!(named_in_root(source, 2), ["a", "b", "d", "c"]);
}

#[test]
fn no_floor_imports_from_above() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut offences = Vec::new();
    for file in source_files(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<&str> =
            path.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        let floor = floor_of(modules[0]).unwrap_or_else(|| panic!("give `{}` a floor", modules[0]));
        for name in named_in_root(&std::fs::read_to_string(&file).unwrap(), modules.len()) {
            // All else in the root is a macro, or comes from `ir`.
            if floor_of(&name).or(floor_of("ir")) > Some(floor) {
                offences.push(format!("{}.rs names `{name}`", path.display()));
            }
        }
    }
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}
