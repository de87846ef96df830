//! Importing again without losing what was edited.
//!
//! Each import leaves a record of what it wrote. With that as the common ancestor, the changes to the .td files and those
//! by hand are merged line by line, as git would.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use crate::rust::File;

const RECORD: &str = ".odessa-import.json";

/// The record of `files`, to be written beside them.
pub fn record(files: &[File]) -> Result<File> {
    let texts: BTreeMap<_, _> = files.iter().map(|file| (&file.name, &file.text)).collect();
    Ok(File { name: RECORD.into(), title: None, text: serde_json::to_string(&texts)? })
}

/// Adds to `files` the edits that were made in `folder` since the last import, and gives what the user must know.
pub fn keep_edits(files: &mut [File], folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(RECORD);
    let unreadable =
        || format!("can't read {}, which tells what was edited since the last import", path.display());
    let imported: BTreeMap<String, String> =
        serde_json::from_slice(&fs::read(&path).with_context(unreadable)?).with_context(unreadable)?;
    let mut notes = Vec::new();
    for name in imported.keys().filter(|&name| files.iter().all(|file| file.name != *name)) {
        notes.push(format!("{name} is no longer imported, and was left as it is"));
    }
    for file in files {
        let path = folder.join(&file.name);
        let edited = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            text => text.with_context(|| format!("can't read {}", path.display()))?,
        };
        let before = imported.get(&file.name).map_or("", String::as_str);
        let [before, edited, new] = [before, &edited, &file.text].map(|text| text.replace("\r\n", "\n"));
        file.text = diffy::merge(&before, &edited, &new).unwrap_or_else(|with_markers| {
            notes.push(format!("{} has conflicts with your edits; settle each `<<<<<<<` in it", file.name));
            with_markers
        });
    }
    Ok(notes)
}
