//! Parsing the attributes that are stored as text on a second thread, while the first reads the ops. On SQLite that
//! saves a tenth of the time.
//!
//! Whoever comes to an entry first parses it. Only those take part whose meaning and effect owe nothing to the order of
//! reading, and any error is left for the main thread to find again.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memchr::memmem;

use crate::ir::Context;
use crate::support::threads;
use crate::text::{FileNames, Fragment, ParseOptions};

/// Less text is left to one thread.
const MIN_BYTES: usize = 1 << 16;

pub(super) struct TextsAhead<'a> {
    cx: &'a Context,
    options: &'a ParseOptions,
    /// In the order of their indices.
    entries: Vec<TextEntry<'a>>,
}

struct TextEntry<'a> {
    index: usize,
    bytes: &'a [u8],
    parsed: OnceLock<Option<Fragment>>,
}

impl<'a> TextsAhead<'a> {
    /// For the `texts`, each with the index of its entry; nothing if a thread would not pay.
    pub fn new(cx: &'a Context, options: &'a ParseOptions, texts: Vec<(usize, &'a [u8])>) -> Option<Self> {
        let is_worth_it =
            cx.uses_threads() && texts.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() >= MIN_BYTES;
        let entries =
            texts.into_iter().map(|(index, bytes)| TextEntry { index, bytes, parsed: OnceLock::new() });
        is_worth_it.then(|| TextsAhead { cx, options, entries: entries.collect() })
    }

    /// Has a helper parse the texts while `read` runs here.
    pub fn parse_during(&self, read: impl FnOnce()) {
        let is_done = AtomicBool::new(false);
        let lead = || {
            read();
            is_done.store(true, Ordering::Relaxed);
        };
        threads::with_crew(1, lead, || {
            let mut names = FileNames::default();
            for entry in self.entries.iter().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                self.parsed(entry, &mut names);
            }
            None::<()>
        });
    }

    /// What the entry `index` spells, if it takes part.
    pub fn get(&self, index: usize, names: &mut FileNames<'a>) -> Option<Fragment> {
        let at = self.entries.binary_search_by_key(&index, |entry| entry.index).ok()?;
        self.parsed(&self.entries[at], names)
    }

    fn parsed(&self, entry: &TextEntry<'a>, names: &mut FileNames<'a>) -> Option<Fragment> {
        *entry.parsed.get_or_init(|| {
            // A dialect's type may give a named one its body, and the others are known by numbers and names in the file.
            let depends_on_order = ["!", "distinct", "resource"]
                .iter()
                .any(|word| memmem::find(entry.bytes, word.as_bytes()).is_some());
            let text = str::from_utf8(entry.bytes.strip_suffix(&[0])?).ok().filter(|_| !depends_on_order)?;
            Fragment::parse(self.cx, text, false, self.options, names).ok()
        })
    }
}
