//! Calls of the functions that a definition names, such as `verify = Self::verify`.
//!
//! If an expansion called such a function directly, a wrong signature would get rustc's error, about generated code. So
//! it calls it through a trait, and a wrong signature is an unmet bound, whose message we write:
//!
//! ```text
//! |op, ir| Verifier::call(AddOp(op), (ir,), AddOp::verify)
//!          ^^^^^^^^ one trait for each kind of hook, declared by `hook!`; it holds the message
//! ```
//!
//! Each such trait has one blanket impl, over whatever is a [`Function`] or a [`Method`] of the right arguments and
//! result. Those two are implemented for closures of each arity, and `Method` for each way to take the receiver: by
//! value, by reference or as a plain `Op`. Such impls would overlap, so every trait has a last parameter, `How`, that
//! tells them apart and that rustc infers.
//!
//! The function is the last argument of `call`, or rustc would infer the other arguments' types from it and report those
//! as mismatched.

use std::ops::Deref;

use crate::ir::{
    Attribute, Computed, Context, DataInterface, Ir, Nested, Op, OpInterface, OpState, Result, Type,
};

/// A function that takes the tuple `Args`.
pub trait Function<Args, Out, How> {
    fn apply(self, args: Args) -> Out;
}

/// A function that takes a `Receiver` in some form, and then the tuple `Args`.
pub trait Method<Receiver, Args, Out, How> {
    fn apply(self, receiver: Receiver, args: Args) -> Out;
}

// The values of `How`.
pub struct ByValue;
pub struct ByReference;
pub struct Untyped;

/// Has no impls. With only one impl of [`Function`] to try, rustc would report the mismatch in its own words.
pub trait Decoy<Out> {
    fn output(self) -> Out;
}

impl<F: Decoy<Out>, Args, Out> Function<Args, Out, ()> for F {
    fn apply(self, _: Args) -> Out {
        self.output()
    }
}

/// Implements [`Function`] for closures of these arguments, and of each shorter list.
macro_rules! functions {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<F: FnOnce($first, $($rest),*) -> Out, $first, $($rest,)* Out>
            Function<($first, $($rest,)*), Out, ByValue> for F
        {
            #[inline]
            #[allow(non_snake_case)]
            fn apply(self, ($first, $($rest,)*): ($first, $($rest,)*)) -> Out {
                self($first, $($rest),*)
            }
        }
        functions!($($rest)*);
    };
}
functions!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15 A16);

/// Implements [`Method`] for closures of each list of arguments, in each of the three ways.
macro_rules! methods {
    ($(($($arg:ident)*))*) => {$(
        methods!(@one ByValue, R, [], |receiver| receiver, $($arg)*);
        methods!(@one ByReference, &R, [], |receiver| &receiver, $($arg)*);
        methods!(@one Untyped, Op, [R: Deref<Target = Op>], |receiver| *receiver, $($arg)*);
    )*};
    (@one $how:ident, $form:ty, [$($bound:tt)*], |$receiver:ident| $passed:expr, $($arg:ident)*) => {
        impl<F: FnOnce($form, $($arg),*) -> Out, R, $($arg,)* Out> Method<R, ($($arg,)*), Out, $how> for F
        where
            $($bound)*
        {
            #[inline]
            #[allow(non_snake_case)]
            fn apply(self, $receiver: R, ($($arg,)*): ($($arg,)*)) -> Out {
                self($passed, $($arg),*)
            }
        }
    };
}
methods!((A1)(A1 A2));

/// Declares the trait of a hook that is a [`Function`] or a [`Method`], and returns `$out`. With `from`, the
/// user's function returns something else, in terms of a `T`, which is then converted.
macro_rules! hook {
    ($name:ident: $kind:ident $(($receiver:ident: $r:ident))? -> $out:ty, $message:tt, $label:tt) => {
        hook!($name: $kind $(($receiver: $r))? -> $out, from $out, [], [], |out| out, $message, $label);
    };
    (
        $name:ident: $kind:ident $(($receiver:ident: $r:ident))? -> $out:ty,
        from $given:ty, [$($t:ident)?], [$($bound:tt)*], $convert:expr, $message:tt, $label:tt
    ) => {
        #[diagnostic::on_unimplemented(message = $message, label = $label)]
        pub trait $name<$($r,)? Args, How> {
            fn call($($receiver: $r,)? args: Args, function: Self) -> $out;
        }

        #[diagnostic::do_not_recommend]
        impl<F, $($r,)? Args, How, $($t)?> $name<$($r,)? Args, (How, $($t)?)> for F
        where
            F: $kind<$($r,)? Args, $given, How>,
            $($bound)*
        {
            #[inline]
            fn call($($receiver: $r,)? args: Args, function: Self) -> $out {
                let convert: fn($given) -> $out = $convert;
                convert(function.apply($($receiver,)? args))
            }
        }
    };
}
pub(super) use hook;

hook!(Verifier: Method(op: O) -> Result,
    "this verifier has the wrong signature", "expected `fn(self, &Ir) -> Result`");
hook!(UsesVerifier: Method(op: O) -> Result,
    "this verifier has the wrong signature", "expected `fn(self, &Ir, &mut Analyses) -> Result`");
hook!(Inference: Function -> Result<Vec<Type>>,
    "this inference function has the wrong signature", "expected `fn(MyOpAdaptor, &Ir) -> Result<Vec<Type>>`");
hook!(Compatibility: Function -> bool,
    "this comparison of types has the wrong signature", "expected `fn(&Context, &[Type], &[Type]) -> bool`");
hook!(TypeFunction: Function -> Computed, from T, [T], [T: Into<Computed>], Into::into,
    "this type function has the wrong signature",
    "expected `fn(&Context, Type)` that returns `Type` or `Vec<Type>`, perhaps in an `Option`");
hook!(Naming: Method(op: O) -> (),
    "this naming function has the wrong signature", "expected `fn(self, &Ir, &mut Names)`");
hook!(OpParse: Function -> Result<OpState<'static>>,
    from Result<T>, [T], [T: Into<OpState<'static>>], |op| op.map(Into::into),
    "this parser has the wrong signature",
    "expected `fn(&mut OpParser) -> Result<B>`, where `B` is the op's builder or an `OpState`");
hook!(OpPrint: Method(op: O) -> (),
    "this printer has the wrong signature", "expected `fn(self, &mut OpPrinter)`");
hook!(DirectivePrinter: Function -> (),
    "the `print` of a custom directive has the wrong signature", "expected `fn{Args}`");

#[diagnostic::on_unimplemented(
    message = "the `parse` of a custom directive has the wrong signature",
    label = "expected `fn{Args} -> Result<{Out}>`"
)]
pub trait DirectiveParser<Args, Out, How> {
    fn call(args: Args, function: Self) -> Result<Out>;
}

#[diagnostic::do_not_recommend]
impl<F: Function<Args, Result<Out>, How>, Args, Out, How> DirectiveParser<Args, Out, How> for F {
    #[inline]
    fn call(args: Args, function: Self) -> Result<Out> {
        function.apply(args)
    }
}

/// Declares the trait of a verifier of the op trait `T`, which takes the op or, for an interface, its handle.
macro_rules! trait_verifier {
    ($name:ident, $label:tt) => {
        #[diagnostic::on_unimplemented(
            message = "this verifier has the wrong signature",
            label = $label,
            note = "the verifier of an interface may take the interface's handle in place of the `Op`"
        )]
        pub trait $name<T: ?Sized, Args, How> {
            fn call(op: Op, ir: &Ir, args: Args, function: Self) -> Result;
        }

        #[diagnostic::do_not_recommend]
        impl<F: Method<Op, Args, Result, ByValue>, T: ?Sized, Args> $name<T, Args, Untyped> for F {
            #[inline]
            fn call(op: Op, _: &Ir, args: Args, function: Self) -> Result {
                function.apply(op, args)
            }
        }

        trait_verifier!(@handle $name, ByValue);
        trait_verifier!(@handle $name, ByReference);
    };
    (@handle $name:ident, $how:ident) => {
        #[diagnostic::do_not_recommend]
        impl<F: Method<T::Handle, Args, Result, $how>, T: OpInterface + ?Sized, Args> $name<T, Args, $how> for F {
            #[inline]
            fn call(op: Op, ir: &Ir, args: Args, function: Self) -> Result {
                op.interface::<T>(ir).map_or(Ok(()), |handle| function.apply(handle, args))
            }
        }
    };
}
trait_verifier!(TraitVerifier, "expected `fn(Op, &Ir) -> Result`");
trait_verifier!(TraitUsesVerifier, "expected `fn(Op, &Ir, &mut Analyses) -> Result`");

/// Declares the trait of a verifier of the trait `T` of types or attributes.
macro_rules! data_trait_verifier {
    ($name:ident, $handle:ident, $label:tt) => {
        #[diagnostic::on_unimplemented(
                    message = "this verifier has the wrong signature",
                    label = $label,
                    note = "the verifier of an interface may take `&dyn Interface` as its first argument"
                )]
        pub trait $name<T: ?Sized, How> {
            fn call(subject: Nested, cx: &Context, function: Self) -> Result;
        }

        #[diagnostic::do_not_recommend]
        impl<F: FnOnce($handle, &Context) -> Result, T: ?Sized> $name<T, Untyped> for F {
            fn call(subject: Nested, cx: &Context, function: Self) -> Result {
                let Nested::$handle(handle) = subject else { return Ok(()) };
                function(handle, cx)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<F: FnOnce(&T, &Context) -> Result, T: DataInterface + ?Sized> $name<T, ByReference> for F {
            fn call(subject: Nested, cx: &Context, function: Self) -> Result {
                let Nested::$handle(handle) = subject else { return Ok(()) };
                handle.interface::<T>(cx).map_or(Ok(()), |data| function(data, cx))
            }
        }
    };
}
data_trait_verifier!(TypeTraitVerifier, Type, "expected `fn(Type, &Context) -> Result`");
data_trait_verifier!(AttrTraitVerifier, Attribute, "expected `fn(Attribute, &Context) -> Result`");
