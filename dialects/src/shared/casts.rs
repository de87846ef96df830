//! Simplification through casts, which is the same for tensors and memrefs.

/// Gives a dialect's `cast` op its folder, and registers the patterns that skip a cast before a `cast` or a `dim`.
macro_rules! see_through_casts {
    ($cast:ident, $dim:ident) => {
        impl $cast {
            /// A cast back to the type before the last one.
            fn folded(self, _: odessa::interfaces::Constants<Self>, ir: &Ir) -> Option<Value> {
                let original = self.source(ir).defined_by::<Self>(ir)?.source(ir);
                (original.ty(ir) == self.dest(ir).ty(ir)).then_some(original)
            }
        }

        #[pattern]
        fn cast_of_a_cast(op: $cast, rw: &mut Rewriter) -> Rewrite {
            let original = rw.producer::<$cast>(op.source(rw))?.source(rw);
            require(op.can_cast(rw, &[original.ty(rw)], &[op.dest(rw).ty(rw)]))?;
            op.set_source(rw, original);
            Ok(())
        }

        #[pattern]
        fn dim_of_a_cast(op: $dim, rw: &mut Rewriter) -> Rewrite {
            let original = rw.producer::<$cast>(op.source(rw))?.source(rw);
            require(original.ty(rw).rank(rw) != Some(0))?;
            op.set_source(rw, original);
            Ok(())
        }
    };
}
pub(crate) use see_through_casts;
