//! `%s`, `%t` and lit's other names for paths.

use std::path::Path;

use super::Fault;

/// Each is expanded within a word, after the line is split: so a path may hold spaces.
pub(in crate::tools::testing) struct Substitutions {
    values: Vec<(String, String)>,
}

impl Substitutions {
    /// For the test `file`, which has the folder `scratch` to itself.
    pub fn new(file: &Path, scratch: &Path) -> Substitutions {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let temporary = scratch.join(format!("{name}.tmp"));
        let mut values = vec![("%%".into(), "%".into())];
        for spelling in ["%basename_t", "%{s:basename}", "%{t:stem}"] {
            values.push((spelling.into(), name.to_string()));
        }
        values.push(("%{fs-sep}".into(), std::path::MAIN_SEPARATOR_STR.into()));
        values.push(("%{pathsep}".into(), if cfg!(windows) { ";" } else { ":" }.into()));
        for (letter, path) in [('s', file), ('S', folder), ('p', folder), ('t', &temporary)] {
            let path = path.to_string_lossy();
            values.push((format!("%/{letter}"), path.replace('\\', "/")));
            values.push((format!("%{letter}"), path.into()));
        }
        Substitutions { values }
    }

    /// Any other `%`, as in `%arg0`, stays.
    pub(super) fn expand(&self, mut word: &str) -> Result<String, Fault> {
        let mut expanded = String::new();
        while let Some(start) = word.find('%') {
            expanded += &word[..start];
            word = &word[start..];
            let (spelling, value) = match self.values.iter().find(|(spelling, _)| word.starts_with(spelling))
            {
                Some((spelling, value)) => (spelling.as_str(), value.as_str()),
                None if is_unimplemented(word) => {
                    return Err(Fault::unimplemented(format!("the substitution in '{word}'")));
                }
                None => ("%", "%"),
            };
            expanded += value;
            word = &word[spelling.len()..];
        }
        Ok(expanded + word)
    }
}

/// Whether `word` starts with what lit, or a suite's configuration, would expand. `%{{regex}}` is FileCheck's.
fn is_unimplemented(word: &str) -> bool {
    word.starts_with("%{") && !word.starts_with("%{{")
        || ["%T", "%/T", "%:", "%/et"].iter().any(|it| word.starts_with(it))
}
