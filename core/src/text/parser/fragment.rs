//! A type or an attribute that is a text of its own within a file, as in bytecode.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::ir::{Attribute, BlobResource, Context, Name, Nested, Result};
use crate::message;
use crate::text::lexer::TokenKind;
use crate::text::{ParseOptions, Source};

/// What names and numbers mean, as far as the file around a fragment has told.
#[derive(Default)]
pub(crate) struct FileNames {
    resources: FxHashMap<Name, BlobResource>,
    pub distinct: FxHashMap<u64, Attribute>,
}

impl FileNames {
    /// The resource that has this name in the file.
    pub fn resource(&mut self, cx: &Context, name: &[u8]) -> BlobResource {
        *self.resources.entry(Name::new(cx, name)).or_insert_with(|| BlobResource::new(cx, name))
    }

    fn swap_with(&mut self, parser: &mut Parser<'_>) {
        std::mem::swap(&mut self.resources, &mut parser.resources);
        std::mem::swap(&mut self.distinct, &mut parser.distinct);
    }
}

/// What a fragment spells, and what it counts against the limits.
pub(crate) struct Fragment {
    pub value: Nested,
    pub depth: usize,
    pub expansion: usize,
}

impl Fragment {
    /// Reads `text`, and adds what it names to `names`. An error has no place, since the text is no file.
    pub fn parse(
        cx: &Context,
        text: &str,
        is_type: bool,
        options: &ParseOptions,
        names: &mut FileNames,
    ) -> Result<Fragment> {
        const MAX_SHOWN_BYTES: usize = 200;
        let source = Source::new("<fragment>", text);
        let mut parser = Parser::new(cx, &source, options);
        names.swap_with(&mut parser);
        let value = match if is_type {
            parser.ty().map(Nested::Type)
        } else {
            parser.attribute().map(Nested::Attribute)
        } {
            Ok(_) if !parser.at(TokenKind::End) => Err(parser.expected("nothing more")),
            value => value,
        };
        names.swap_with(&mut parser);
        let value = value.map_err(|error| {
            let (shown, cut) = text.split_at(text.floor_char_boundary(MAX_SHOWN_BYTES));
            let shown = shown.replace(char::is_control, "\u{FFFD}");
            error
                .without_places()
                .note(message!("in the text `{shown}{}`", if cut.is_empty() { "" } else { "…" }))
        })?;
        Ok(Fragment { value, depth: parser.deepest, expansion: parser.expansion })
    }
}
