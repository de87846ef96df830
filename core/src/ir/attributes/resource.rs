//! Large data that is kept beside the IR, and is neither hashed nor compared.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::ensure;
use crate::ir::uniquer::builtin;
use crate::ir::{AttrKind, Context, Name, Result, Type};

/// The bytes of a [`BlobResource`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    /// The alignment that a user of the bytes should give them: a power of two.
    pub alignment: u32,
    /// The bytes.
    pub data: Vec<u8>,
}

/// A named place for a [`Blob`] in a context. It is printed in the file's `{-# … #-}` section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlobResource(Name);

#[derive(Default)]
pub(in crate::ir) struct Resources(Mutex<FxHashMap<Name, Option<Arc<Blob>>>>);

fn resources(cx: &Context) -> MutexGuard<'_, FxHashMap<Name, Option<Arc<Blob>>>> {
    cx.uniquer().resources.0.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BlobResource {
    /// A new resource with no blob yet. If the context has one of that name, `_1`, `_2`, … is added.
    pub fn new(cx: &Context, name: impl AsRef<[u8]>) -> BlobResource {
        let mut resources = resources(cx);
        let mut key = Name::new(cx, &name);
        let mut suffix = 0;
        while resources.contains_key(&key) {
            suffix += 1;
            key = Name::new(cx, [name.as_ref(), format!("_{suffix}").as_bytes()].concat());
        }
        resources.insert(key, None);
        BlobResource(key)
    }

    /// The context's resource of exactly that name.
    pub(crate) fn named(cx: &Context, name: &[u8]) -> Option<BlobResource> {
        let key = Name::new(cx, name);
        resources(cx).contains_key(&key).then_some(BlobResource(key))
    }

    /// Its name.
    pub fn name(self) -> Name {
        self.0
    }

    /// Its bytes, if it has been given any.
    pub fn blob(self, cx: &Context) -> Option<Arc<Blob>> {
        resources(cx).get(&self.0)?.clone()
    }

    /// Gives it its bytes.
    pub fn set_blob(self, cx: &Context, blob: Blob) {
        resources(cx).insert(self.0, Some(Arc::new(blob)));
    }
}

builtin! {
    /// `dense_resource<weights> : tensor<1024xf32>`
    pub struct DenseResourceAttr: AttrKind("dense_resource") {
        /// A shaped type.
        pub ty: Type,
        /// Where the elements are.
        pub resource: BlobResource,
    }

    fn verify(&self, cx: &Context) -> Result {
        ensure!(self.ty.is_shaped(cx), "`dense_resource` needs a shaped type, found {}", self.ty);
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}
