//! The little of a shell that `RUN:` lines use: quotes, `|`, `not`, `2>&1`, `%s` and `%S`.

use std::path::Path;

use super::file_check;
use crate::tools::{Exit, Streams, run_opt};

/// The number and the text of each `RUN:` line. One that ends in `\` goes on in the next.
pub(super) fn find(text: &str) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let comment = line.trim_start_matches('\u{FEFF}').trim_start().strip_prefix("//");
        let Some(command) = comment.and_then(|comment| comment.trim_start().strip_prefix("RUN:")) else {
            continue;
        };
        match found.last_mut() {
            Some((_, earlier)) if earlier.ends_with('\\') => {
                earlier.pop();
                earlier.push_str(command.trim_end());
            }
            _ => found.push((number, command.trim().to_owned())),
        }
    }
    found
}

/// Runs a line of the file `path`. It fails if any of its commands does.
pub(super) fn run(line: &str, path: &Path) -> Result<(), String> {
    let (file, folder) = (path.to_string_lossy(), path.parent().unwrap_or(path).to_string_lossy());
    let mut piped = Vec::new();
    for words in commands(line)? {
        let words: Vec<_> =
            words.iter().map(|word| word.replace("%S", &folder).replace("%s", &file)).collect();
        piped = command(&words, &piped)?;
    }
    Ok(())
}

/// The words of each command of a pipeline.
fn commands(line: &str) -> Result<Vec<Vec<String>>, String> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), None::<String>);
    let mut quote = None;
    for letter in line.chars().chain(['|']) {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, ' ' | '\t') => words.extend(word.take()),
            (None, '|') => {
                words.extend(word.take());
                commands.push(std::mem::take(&mut words));
            }
            _ => word.get_or_insert_default().push(letter),
        }
    }
    quote.map_or(Ok(commands), |open| Err(format!("the quote {open} is not closed")))
}

/// Runs one command on `input`, and gives its output.
fn command(words: &[String], mut input: &[u8]) -> Result<Vec<u8>, String> {
    let must_fail = words.first().is_some_and(|word| word == "not");
    let Some((program, args)) = words[usize::from(must_fail)..].split_first() else {
        return Err("expected a command".into());
    };
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let plain_args = args.iter().map(String::as_str).filter(|&arg| arg != "2>&1");
    let exit = if program.ends_with("opt") {
        run_opt(plain_args, Streams { input: &mut input, output: &mut output, errors: &mut errors })
    } else if program.eq_ignore_ascii_case("FileCheck") {
        let mismatch = file_check::run(plain_args, &String::from_utf8_lossy(input))?;
        errors.extend(mismatch.iter().flat_map(|text| text.bytes()));
        if mismatch.is_some() { Exit::Failure } else { Exit::Success }
    } else {
        return Err(format!("can't run '{program}': a command is `FileCheck` or a name that ends in `opt`"));
    };
    match (exit, must_fail) {
        (Exit::Success, true) => Err(format!("'{program}' succeeded, and `not` expects it to fail")),
        (Exit::Failure | Exit::Usage, false) => Err(String::from_utf8_lossy(&errors).trim_end().to_owned()),
        _ if args.iter().any(|arg| arg == "2>&1") => Ok([errors, output].concat()),
        _ => Ok(output),
    }
}
