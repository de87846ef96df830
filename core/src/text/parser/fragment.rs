//! A type or an attribute that is a text of its own within a file, as in bytecode.

use rustc_hash::FxHashMap;

use super::Parser;
use super::aliases::KnownTexts;
use crate::ir::{Attribute, BlobResource, Context, Name, Nested, Result};
use crate::message;
use crate::text::ParseOptions;
use crate::text::lexer::TokenKind;

/// What names, numbers and spellings mean, as far as the file around a fragment has told.
#[derive(Default)]
pub(crate) struct FileNames<'a> {
    known: KnownTexts<'a>,
    resources: FxHashMap<Name, BlobResource>,
    pub distinct: FxHashMap<u64, Attribute>,
}

impl<'a> FileNames<'a> {
    /// The resource that has this name in the file.
    pub fn resource(&mut self, cx: &Context, name: &[u8]) -> BlobResource {
        *self.resources.entry(Name::new(cx, name)).or_insert_with(|| BlobResource::new(cx, name))
    }

    fn swap_with(&mut self, parser: &mut Parser<'a>, shares_spellings: bool) {
        if shares_spellings {
            std::mem::swap(&mut self.known, &mut parser.known);
        }
        std::mem::swap(&mut self.resources, &mut parser.resources);
        std::mem::swap(&mut self.distinct, &mut parser.distinct);
    }
}

/// What a fragment spells, and what it counts against the limits.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub value: Nested,
    pub depth: usize,
    pub expansion: usize,
}

impl Fragment {
    /// Reads `text`, and adds what it names to `names`. An error has no place, since the text is no file.
    pub fn parse<'a>(
        cx: &'a Context,
        text: &'a str,
        is_type: bool,
        options: &'a ParseOptions,
        names: &mut FileNames<'a>,
    ) -> Result<Fragment> {
        const MAX_SHOWN_BYTES: usize = 200;
        let mut parser = Parser::of_text(cx, Name::new(cx, "<fragment>"), text, 1, options);
        // Each fragment numbers its distinct attributes anew, so there one spelling has several meanings.
        let shares_spellings = memchr::memmem::find(text.as_bytes(), b"distinct").is_none();
        names.swap_with(&mut parser, shares_spellings);
        let value = match if is_type {
            parser.ty().map(Nested::Type)
        } else {
            parser.attribute().map(Nested::Attribute)
        } {
            Ok(_) if !parser.at(TokenKind::End) => Err(parser.expected("nothing more")),
            value => value,
        };
        names.swap_with(&mut parser, shares_spellings);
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
