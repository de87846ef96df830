//! Byte strings, owned and interned.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Attribute;
use crate::ir::Context;
use crate::ir::handle::handle;

/// A string of any bytes. It reads as a `str`, with U+FFFD for what is not UTF-8, and keeps the bytes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text {
    readable: Box<str>,
    /// Only where `readable` differs from the bytes.
    raw: Option<Box<[u8]>>,
}

impl Text {
    /// The exact bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.readable.as_bytes())
    }

    /// The text, with U+FFFD for what is not UTF-8.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.readable
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.readable
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text { readable: text.into(), raw: None }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text { readable: text.into(), raw: None }
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Text {
        text.clone()
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Text {
        String::from_utf8(bytes).map_or_else(
            |error| Text {
                readable: String::from_utf8_lossy(error.as_bytes()).into(),
                raw: Some(error.into_bytes().into()),
            },
            Text::from,
        )
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Text {
        bytes.to_vec().into()
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

impl std::fmt::Debug for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\"", self.as_bytes().escape_ascii())
    }
}

handle! {
    /// An interned [`Text`]: the name of an attribute, a symbol or a file.
    Name
}

impl Name {
    /// Interns `text`.
    pub fn new(cx: &Context, text: impl AsRef<[u8]>) -> Name {
        fn intern(cx: &Context, bytes: &[u8]) -> Name {
            let uniquer = cx.uniquer();
            let hash = FxBuildHasher.hash_one(bytes);
            let found = uniquer.names.find(hash, &|text| text.as_bytes() == bytes);
            let index = found.unwrap_or_else(|| uniquer.names.insert(hash, bytes.into(), Text::eq));
            Name::at(index, uniquer.owner)
        }
        intern(cx, text.as_ref())
    }

    /// What the name says.
    #[inline]
    pub fn text(self, cx: &Context) -> &Text {
        cx.uniquer().owner.check(self.owner, "name", "Context");
        cx.uniquer().names.get(self.index())
    }
}

/// An entry of an attribute dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// The key.
    pub name: Name,
    /// The value.
    pub value: Attribute,
}
