//! The `{-# … #-}` section.

use super::Printer;
use crate::ir::Blob;
use crate::text::ResourceValue;

impl Printer<'_> {
    /// Writes the resources that were used and have a blob, and the external ones, if there are any.
    pub(super) fn metadata(&mut self) {
        let (cx, external) = (self.cx, &self.options.external_resources);
        let blobs: Vec<_> =
            self.resources.iter().filter_map(|it| Some((it.name().text(cx), it.blob(cx)?))).collect();
        let has_external = external.groups().len() > 0;
        if blobs.is_empty() && !has_external {
            return;
        }
        self.write("\n{-#\n");
        if !blobs.is_empty() {
            self.write("  dialect_resources: {\n");
            self.group("builtin", &blobs, |p, (key, blob)| {
                p.key(key);
                p.blob(blob);
            });
            self.write(if has_external { "\n  },\n" } else { "\n  }\n" });
        }
        if has_external {
            self.write("  external_resources: {\n");
            self.lines(external.groups(), |p, (name, entries)| {
                p.group(name, entries, |p, (key, value)| {
                    p.key(key);
                    match value {
                        ResourceValue::Bool(value) => p.boolean(*value),
                        ResourceValue::String(text) => p.string(text),
                        ResourceValue::Blob(blob) => p.blob(blob),
                    }
                });
            });
            self.write("\n  }\n");
        }
        self.write("#-}\n");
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
