//! The Rust types that compiled code can take and give, and what they are in the llvm dialect.

use std::fmt;

use odessa::prelude::*;

use super::Function;
use crate::llvm::jit::Env;
use crate::llvm::{FunctionType, PointerType, VoidType};
use sealed::CType;
pub(super) use sealed::Prototype;

/// A Rust type that is passed as one of the llvm dialect.
///
/// | Rust | llvm |
/// |---|---|
/// | `bool` | `i1` |
/// | `u8`, `u16` | `i8`, `i16` |
/// | the integers of 32, 64 and 128 bits, `isize`, `usize` | the integer of that width |
/// | `f32`, `f64` | the same |
/// | `*const T`, `*mut T` | `!llvm.ptr` |
/// | `()`, as a result | none |
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be passed to or from compiled code",
    label = "use a number or a raw pointer",
    note = "pass a struct by a pointer, and `i8` or `i16` as `u8` or `u16`"
)]
pub trait CValue: sealed::CValue {}

/// The type of a function that compiled code has or calls: `extern "C" fn(A, B, ..) -> R`, of up to 12 [`CValue`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the type of a function that compiled code has or calls",
    label = "write it as `extern \"C\" fn(i32, f64) -> i32`",
    note = "cast a Rust function to its pointer: `twice as extern \"C\" fn(i32) -> i32`"
)]
pub trait Signature: sealed::Signature {}

pub(super) mod sealed {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum CType {
        Void,
        Int(u32),
        F32,
        F64,
        Pointer,
    }

    #[derive(Clone, Debug, PartialEq)]
    pub struct Prototype {
        pub parameters: Vec<CType>,
        pub result: CType,
    }

    pub trait CValue {
        const TYPE: CType;
    }

    pub trait Signature: Copy {
        fn prototype() -> Prototype;

        fn address(self) -> usize;
    }
}

impl CType {
    fn of(cx: &Context, ty: Type) -> Option<CType> {
        match ty {
            Type::F32 => Some(CType::F32),
            Type::F64 => Some(CType::F64),
            _ if ty.is::<VoidType>(cx) => Some(CType::Void),
            _ if ty.is::<PointerType>(cx) => Some(CType::Pointer),
            _ => ty.int_width(cx).map(CType::Int),
        }
    }
}

impl Prototype {
    /// None if Rust has no such function: it is variadic, or takes an aggregate, a vector or a copy of memory.
    pub(super) fn of(function: Op, env: Env<'_>) -> Option<Prototype> {
        let (cx, fields) = (env.ir, env.fields(function));
        let ty = fields.ty("function_type")?.get::<FunctionType>(cx).filter(|ty| !ty.var_arg)?;
        let attributes =
            fields.list("arg_attrs").iter().filter_map(|it| it.get::<odessa::DictionaryAttr>(cx));
        if attributes.into_iter().any(|attributes| attributes.get(cx, "llvm.byval").is_some()) {
            return None;
        }
        let parameters = ty.params.iter().map(|&ty| CType::of(cx, ty)).collect::<Option<_>>()?;
        Some(Prototype { parameters, result: CType::of(cx, ty.return_type)? })
    }
}

impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CType::Void => f.write_str("void"),
            CType::Int(width) => write!(f, "i{width}"),
            CType::F32 => f.write_str("f32"),
            CType::F64 => f.write_str("f64"),
            CType::Pointer => f.write_str("ptr"),
        }
    }
}

impl fmt::Display for Prototype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(CType::to_string).collect();
        write!(f, "!llvm.func<{} ({})>", self.result, parameters.join(", "))
    }
}

macro_rules! c_values {
    ($($(<$parameter:ident>)? for $rust:ty => $llvm:expr,)*) => {$(
        impl$(<$parameter>)? CValue for $rust {}

        impl$(<$parameter>)? sealed::CValue for $rust {
            const TYPE: CType = $llvm;
        }
    )*};
}

// Rust takes an `i8` or an `i16` to come with its sign extended, which the IR does only where it says `llvm.signext`.
c_values! {
    for () => CType::Void,
    for bool => CType::Int(1),
    for u8 => CType::Int(8),
    for u16 => CType::Int(16),
    for i32 => CType::Int(32),
    for u32 => CType::Int(32),
    for i64 => CType::Int(64),
    for u64 => CType::Int(64),
    for i128 => CType::Int(128),
    for u128 => CType::Int(128),
    for isize => CType::Int(isize::BITS),
    for usize => CType::Int(usize::BITS),
    for f32 => CType::F32,
    for f64 => CType::F64,
    <T> for *const T => CType::Pointer,
    <T> for *mut T => CType::Pointer,
}

/// Implements [`Signature`] and `Function::call` for these parameters, and for each shorter list.
macro_rules! signatures {
    ($($name:ident: $ty:ident),*) => {
        signatures!(@pointer (extern "C" fn($($ty),*) -> R) $($ty)*);
        signatures!(@pointer (unsafe extern "C" fn($($ty),*) -> R) $($ty)*);

        impl<$($ty: CValue,)* R: CValue> Function<'_, extern "C" fn($($ty),*) -> R> {
            /// Calls it. Before the first call into a program, its constructors run.
            ///
            /// # Safety
            ///
            /// The IR must have no undefined behaviour for these arguments, and must use the pointers among them only
            /// as Rust allows. So must the constructors, and all that is called in libraries.
            #[allow(clippy::too_many_arguments)]
            pub unsafe fn call(&self, $($name: $ty),*) -> R {
                // SAFETY: the caller's promise; and the type was checked against the IR's when it was looked up.
                let function: extern "C" fn($($ty),*) -> R = unsafe { std::mem::transmute(self.enter()) };
                function($($name),*)
            }
        }

        signatures!(@shorter $($name: $ty),*);
    };
    (@pointer ($pointer:ty) $($ty:ident)*) => {
        impl<$($ty: CValue,)* R: CValue> Signature for $pointer {}

        impl<$($ty: CValue,)* R: CValue> sealed::Signature for $pointer {
            fn prototype() -> Prototype {
                Prototype { parameters: vec![$($ty::TYPE),*], result: R::TYPE }
            }

            fn address(self) -> usize {
                (self as *const ()).expose_provenance()
            }
        }
    };
    (@shorter) => {};
    (@shorter $first:ident: $first_ty:ident $(, $name:ident: $ty:ident)*) => {
        signatures!($($name: $ty),*);
    };
}

signatures!(a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H, i: I, j: J, k: K, l: L);
