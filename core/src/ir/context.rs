//! The context: which dialects are known, and the uniqued types, attributes and names.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::handle::Owner;
use super::registry::{OpInfo, Registry};
use super::uniquer::Uniquer;
use super::{Attribute, DialectDef, OpDef, Result};

/// Knows the dialects and owns every [`Type`](crate::Type), [`Attribute`](crate::Attribute) and
/// [`Name`](crate::Name).
///
/// Clones are cheap and share their storage, also across threads.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    uniquer: Uniquer,
    /// Sorted by name.
    dialects: Vec<&'static DialectDef>,
    /// By the slot of each linked dialect.
    loaded: Vec<bool>,
    /// The default of each attribute field of each linked op, once it has been asked for.
    defaults: Vec<OnceLock<Option<Attribute>>>,
    threading: AtomicBool,
}

/// Every context of the process, so that an error can spell out its types though nobody has told it of one.
static ALL: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

impl Context {
    /// A context with every dialect that is linked into the program.
    ///
    /// # Panics
    /// If the definitions conflict, such as two ops of one name. [`Context::try_new`] returns that error.
    #[track_caller]
    pub fn new() -> Context {
        match Context::try_new() {
            Ok(cx) => cx,
            Err(error) => panic!("{}", error.plain_text()),
        }
    }

    /// Like [`Context::new`], but conflicting definitions are an error.
    pub fn try_new() -> Result<Context> {
        Context::with_dialects(Registry::global().dialects().iter().copied())
    }

    /// A context limited to `dialects`, those they depend on, and the builtin dialect.
    pub fn with_dialects(dialects: impl IntoIterator<Item = &'static DialectDef>) -> Result<Context> {
        let registry = Registry::global();
        let loaded = registry.with_dependencies(dialects);
        let dialects = registry.dialects().iter().copied().filter(|def| loaded[def.slot.get()]).collect();
        let defaults = vec![OnceLock::new(); registry.ops.iter().map(|info| info.def.attrs.len()).sum()];
        let threading = AtomicBool::new(true);
        let cx = Context(Arc::new(Shared { uniquer: Uniquer::new(), dialects, loaded, defaults, threading }));
        cx.intern_constants();
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&cx.0));
        drop(all);
        registry.check(&cx)?;
        Ok(cx)
    }

    /// The context of a handle with this `owner`, if only one can be. In release builds a handle has no owner, so
    /// there it must be the only context alive.
    pub(in crate::ir) fn owning(owner: Owner) -> Option<Context> {
        let all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let mut candidates =
            all.iter().filter_map(Weak::upgrade).filter(|shared| shared.uniquer.owner == owner);
        let first = candidates.next()?;
        candidates.next().is_none().then_some(Context(first))
    }

    /// The known dialects, sorted by name.
    pub fn dialects(&self) -> &[&'static DialectDef] {
        &self.0.dialects
    }

    /// The known dialect of that name.
    pub fn dialect(&self, name: &str) -> Option<&'static DialectDef> {
        let at = self.0.dialects.binary_search_by_key(&name, |def| def.name).ok()?;
        Some(self.0.dialects[at])
    }

    /// The known op of that full name, such as `"arith.addi"`.
    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        Registry::global().ops_named(name).find(|def| self.knows((def.dialect)()))
    }

    /// Whether this context has loaded `dialect`.
    #[inline]
    pub fn knows(&self, dialect: &DialectDef) -> bool {
        self.0.loaded.get(dialect.slot.get()).is_some_and(|&loaded| loaded)
    }

    /// Allows or forbids reading, verifying and printing on several threads. It is allowed at first, and makes
    /// no difference to what comes out. Without the cargo feature `parallel`, it has no effect.
    pub fn set_threading(&self, allowed: bool) {
        self.0.threading.store(allowed, Ordering::Relaxed);
    }

    /// Whether work on this context may go to several threads.
    pub fn uses_threads(&self) -> bool {
        cfg!(feature = "parallel") && self.0.threading.load(Ordering::Relaxed)
    }

    /// The default of an op's attribute field, if it has one. Loading the op's dialect has checked it.
    #[inline]
    pub(crate) fn default_of(&self, info: &OpInfo, field: usize) -> Option<Attribute> {
        let default = info.def.attrs[field].default?;
        *self.0.defaults[info.first_attr + field].get_or_init(|| (default.make)(self).ok())
    }

    #[inline]
    pub(in crate::ir) fn uniquer(&self) -> &Uniquer {
        &self.0.uniquer
    }
}

impl Default for Context {
    fn default() -> Context {
        Context::new()
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = self.dialects().iter().map(|def| def.name).collect();
        f.debug_struct("Context").field("dialects", &names).finish_non_exhaustive()
    }
}
