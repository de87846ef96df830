//! The attributes that hold other attributes.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::bail;
use crate::ir::uniquer::builtin;
use crate::ir::{AttrKind, Attribute, Context, NamedAttr, Result};

builtin! {
    /// `[1, "two", i3]`
    pub struct ArrayAttr: AttrKind("array") {
        /// The elements.
        pub elements: Vec<Attribute>,
    }
}

builtin! {
    /// `{a = 1, b}`
    pub struct DictionaryAttr: AttrKind("dictionary") {
        /// The entries, which are kept sorted by name. No name is empty or there twice.
        pub entries: Vec<NamedAttr>,
    }

    fn normalize(&mut self, cx: &Context) {
        self.entries.sort_by_key(|entry| entry.name.text(cx).as_bytes());
    }

    fn verify(&self, cx: &Context) -> Result {
        if self.entries.first().is_some_and(|entry| entry.name.text(cx).is_empty()) {
            bail!("the name of an attribute can't be empty");
        }
        match self.entries.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => bail!("the key '{}' is in the dictionary twice", pair[0].name),
            None => Ok(()),
        }
    }
}

impl DictionaryAttr {
    /// The value of the entry with that name.
    pub fn get(&self, cx: &Context, name: impl AsRef<[u8]>) -> Option<Attribute> {
        let found = self.entries.binary_search_by(|entry| entry.name.text(cx).as_bytes().cmp(name.as_ref()));
        found.ok().map(|at| self.entries[at].value)
    }
}

builtin! {
    /// `distinct[0]<42>`: equal to no other attribute. Make one with [`Attribute::distinct`].
    pub struct DistinctAttr: AttrKind("distinct") {
        /// What it wraps.
        pub value: Attribute,
        identity: u64,
    }

    fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
        (self.value != Attribute::UNIT).then_some("distinct".into())
    }
}

/// Arrays and dictionaries.
impl Attribute {
    /// An [`ArrayAttr`].
    pub fn array(cx: &Context, elements: impl IntoIterator<Item = Attribute>) -> Attribute {
        Attribute::intern(cx, ArrayAttr { elements: elements.into_iter().collect() })
    }

    /// A [`DictionaryAttr`]. It is an error if a name is empty or there twice.
    pub fn dictionary(cx: &Context, entries: impl IntoIterator<Item = NamedAttr>) -> Result<Attribute> {
        Attribute::new(cx, DictionaryAttr { entries: entries.into_iter().collect() })
    }

    /// A new [`DistinctAttr`] around `value`.
    pub fn distinct(cx: &Context, value: Attribute) -> Attribute {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Attribute::intern(cx, DistinctAttr { value, identity: NEXT.fetch_add(1, Ordering::Relaxed) })
    }

    /// The elements of an [`ArrayAttr`].
    pub fn as_array(self, cx: &Context) -> Option<&[Attribute]> {
        self.get::<ArrayAttr>(cx).map(|array| array.elements.as_slice())
    }
}
