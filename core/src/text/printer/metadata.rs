//! The `{-# … #-}` section.

use super::Printer;
use crate::ir::{Blob, BlobResource, Text};
use crate::text::ResourceValue;

impl<'a> Printer<'a> {
    /// Notes that the text names `resource`, whose blob thus goes into the section.
    pub(super) fn use_resource(&mut self, resource: BlobResource) {
        self.ordered_uses += 1;
        if !self.is_collecting() && self.seen_resources.insert(resource) {
            self.resources.push(resource);
        }
    }

    /// Writes the resources that were used and have a blob, and the external ones, if there are any.
    pub(super) fn metadata(&mut self) {
        let mut blobs = Vec::new();
        for resource in &self.resources {
            if let Some(blob) = resource.blob(self.cx).filter(|blob| self.shows(|| blob_length(blob))) {
                blobs.push((resource.name().text(self.cx), blob));
            }
        }
        let external = self.external_groups();
        if blobs.is_empty() && external.is_empty() {
            return;
        }
        self.write("\n{-#\n");
        if !blobs.is_empty() {
            self.write("  dialect_resources: {\n");
            self.group("builtin", &blobs, |p, (key, blob)| {
                p.key(key);
                p.blob(blob);
            });
            self.write(if external.is_empty() { "\n  }\n" } else { "\n  },\n" });
        }
        if !external.is_empty() {
            self.write("  external_resources: {\n");
            self.lines(external, |p, (name, entries)| {
                p.group(name, &entries, |p, (key, value)| {
                    p.key(key);
                    p.resource_value(value);
                });
            });
            self.write("\n  }\n");
        }
        self.write("#-}\n");
    }

    /// Those of the external resources that are to be shown, by group.
    fn external_groups(&self) -> Vec<(&'a str, Vec<&'a (Text, ResourceValue)>)> {
        let length = |value: &ResourceValue| {
            let mut scratch = Printer::new(self.cx, self.options);
            scratch.resource_value(value);
            scratch.out.len()
        };
        let mut groups = Vec::new();
        for (name, entries) in self.options.external_resources.groups() {
            let shown: Vec<_> = entries.iter().filter(|(_, value)| self.shows(|| length(value))).collect();
            if !shown.is_empty() {
                groups.push((name, shown));
            }
        }
        groups
    }

    /// Whether a resource is short enough to be shown, by the length of its text.
    fn shows(&self, length: impl FnOnce() -> usize) -> bool {
        self.options.max_resource_length.is_none_or(|max| length() as u64 <= max)
    }

    fn resource_value(&mut self, value: &ResourceValue) {
        match value {
            ResourceValue::Bool(value) => self.boolean(*value),
            ResourceValue::String(text) => self.string(text),
            ResourceValue::Blob(blob) => self.blob(blob),
        }
    }

    fn group<T>(&mut self, name: &str, entries: &[T], entry: impl FnMut(&mut Self, &T)) {
        self.display(format_args!("    {name}: {{\n"));
        self.lines(entries, entry);
        self.write("\n    }");
    }

    fn lines<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.write(if index > 0 { ",\n" } else { "" });
            print(self, item);
        }
    }

    fn key(&mut self, key: impl AsRef<[u8]>) {
        self.write("      ");
        self.keyword_or_string(key);
        self.write(": ");
    }

    fn blob(&mut self, blob: &Blob) {
        self.hex_string(&[&blob.alignment.to_le_bytes(), &blob.data]);
    }
}

/// The length of a blob's text.
fn blob_length(blob: &Blob) -> usize {
    r#""0x""#.len() + 2 * (size_of_val(&blob.alignment) + blob.data.len())
}
