//! The records that `llvm-tblgen --dump-json` prints.
//!
//! A field that is missing, unset or of another type reads as empty, so that no input needs a check of its own here.

use anyhow::Result;
use serde_json::{Map, Value as Json};

/// The records of one file.
#[derive(Debug)]
pub struct Dump(Map<String, Json>);

impl Dump {
    pub fn parse(json: &[u8]) -> Result<Dump> {
        let mut records: Map<String, Json> = serde_json::from_str(&String::from_utf8_lossy(json))?;
        records.values_mut().for_each(drop_unread);
        Ok(Dump(records))
    }

    fn record(&self, name: &str) -> Option<Record<'_>> {
        let (name, fields) = self.0.get_key_value(name)?;
        Some(Record { dump: self, name, fields: fields.as_object()? })
    }

    /// The records of a class, in the order of the text within each file.
    pub fn all(&self, class: &str) -> Vec<Record<'_>> {
        let names = self.0.get("!instanceof").and_then(|classes| classes[class].as_array());
        let mut records: Vec<_> =
            names.into_iter().flatten().filter_map(|it| self.record(it.as_str()?)).collect();
        records.sort_by_key(|record| record.place());
        records
    }
}

/// Halves the memory that a large import takes.
fn drop_unread(record: &mut Json) {
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|name, _| !matches!(name.as_str(), "!fields" | "methods" | "builders"));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    dump: &'a Dump,
    pub name: &'a str,
    fields: &'a Map<String, Json>,
}

/// The value of a field, or an argument of a dag.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    dump: &'a Dump,
    json: &'a Json,
}

impl<'a> Value<'a> {
    pub fn text(self) -> &'a str {
        self.json.as_str().unwrap_or_default()
    }

    pub fn record(self) -> Option<Record<'a>> {
        self.dump.record(self.json["def"].as_str()?)
    }

    fn items(self) -> impl Iterator<Item = Value<'a>> {
        self.json.as_array().into_iter().flatten().map(move |json| Value { json, ..self })
    }
}

impl<'a> Record<'a> {
    fn get(self, field: &str) -> Value<'a> {
        Value { dump: self.dump, json: self.fields.get(field).unwrap_or(&Json::Null) }
    }

    /// What tells it from every other record, also of other files.
    pub fn id(self) -> usize {
        std::ptr::from_ref(self.fields).addr()
    }

    pub fn is(self, class: &str) -> bool {
        self.get("!superclasses").items().any(|own| own.text() == class)
    }

    pub fn is_anonymous(self) -> bool {
        self.flag("!anonymous")
    }

    /// The file and the line of its `def`, or of the `defm` that makes it.
    pub fn place(self) -> (&'a str, u32) {
        let place = self.get("!locs").items().last().map(Value::text).unwrap_or_default();
        let (file, line) = place.rsplit_once(':').unwrap_or_default();
        (file, line.parse().unwrap_or_default())
    }

    /// An error in the ODS, at this record.
    pub fn error(self, message: &str) -> anyhow::Error {
        let (file, line) = self.place();
        anyhow::anyhow!("{file}:{line}: {}: {message}", self.name)
    }

    /// A string or a piece of code, as it is written.
    pub fn raw_text(self, field: &str) -> &'a str {
        self.get(field).text()
    }

    /// A string or a piece of code, without the blanks around it.
    pub fn text(self, field: &str) -> &'a str {
        self.raw_text(field).trim()
    }

    pub fn has_text(self, field: &str) -> bool {
        self.get(field).json.is_string()
    }

    pub fn texts(self, field: &str) -> Vec<&'a str> {
        self.get(field).items().map(Value::text).collect()
    }

    pub fn int(self, field: &str) -> i64 {
        self.get(field).json.as_i64().unwrap_or_default()
    }

    pub fn flag(self, field: &str) -> bool {
        self.int(field) != 0 || self.get(field).json.as_bool() == Some(true)
    }

    pub fn record(self, field: &str) -> Option<Record<'a>> {
        self.get(field).record()
    }

    pub fn records(self, field: &str) -> Vec<Record<'a>> {
        self.get(field).items().filter_map(Value::record).collect()
    }

    /// The arguments of a dag, each with its name, which may be empty.
    pub fn dag(self, field: &str) -> Vec<(Value<'a>, &'a str)> {
        let dag = self.get(field);
        let pairs = Value { json: &dag.json["args"], ..dag }.items();
        pairs
            .map(|pair| (Value { json: &pair.json[0], ..pair }, pair.json[1].as_str().unwrap_or_default()))
            .collect()
    }

    /// What a wrapper such as `OptionalAttr` is of, through all wrappers. `field` leads from each to the next.
    pub fn innermost(self, field: &str) -> Record<'a> {
        const MAX_WRAPPERS: usize = 64;
        std::iter::successors(Some(self), |record| record.record(field))
            .take(MAX_WRAPPERS)
            .last()
            .unwrap_or(self)
    }
}
