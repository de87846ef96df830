//! The table of what was imported and what is left to do. It is counted in the text that was written.

use crate::rust::{File, Todo};

/// The columns that count definitions, each with the start of the lines that it counts.
const DEFINITIONS: [(&str, &str); 4] =
    [("ops", "#[op("), ("types", "#[type_def("), ("attributes", "#[attr_def("), ("enums", "#[enum_def")];

pub fn summary(files: &[File], notes: &[String]) -> String {
    let definitions = DEFINITIONS.map(|(title, start)| (title, start.to_owned()));
    let todos = Todo::ALL.map(|todo| (todo.word(), todo.start()));
    let columns = [&definitions[..], &todos[..]].concat();

    let mut rows = Vec::new();
    let mut totals = vec![0; columns.len()];
    for file in files {
        let Some(title) = &file.title else { continue };
        let count =
            |start: &str| file.text.lines().filter(|line| line.trim_start().starts_with(start)).count();
        let counts: Vec<usize> = columns.iter().map(|(_, start)| count(start)).collect();
        totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
        rows.push((title.as_str(), counts));
    }
    if rows.len() > 1 {
        rows.push(("total", totals));
    }

    let width = rows.iter().map(|(title, _)| title.len()).fold("dialect".len(), usize::max);
    let line = |first: &str, cells: Vec<String>| {
        let mut line = format!("{first:width$}");
        for (index, (cell, (title, _))) in cells.iter().zip(&columns).enumerate() {
            let gap = if index == DEFINITIONS.len() { "  | TODO:" } else { "" };
            let gap = if first == "dialect" { gap.to_owned() } else { gap.replace("TODO:", "     ") };
            line += &format!("{gap} {cell:>0$}", title.len().max(5));
        }
        line + "\n"
    };
    let mut text = line("dialect", columns.iter().map(|(title, _)| title.to_string()).collect());
    for (title, counts) in &rows {
        text += &line(title, counts.iter().map(usize::to_string).collect());
    }
    for note in notes {
        text += &format!("note: {note}\n");
    }
    text
}
