//! What compiled code calls and no shared library is sure to have. A C compiler links most of these statically.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::ops::{Div, Mul};

use rustc_hash::FxHashMap;

pub(in crate::llvm::jit) const THREAD_LOCAL_HELPER: &str = "__odessa_thread_local";

unsafe extern "C" {
    fn atexit(function: extern "C" fn()) -> c_int;
    fn fflush(stream: *mut c_void) -> c_int;
}

/// Makes a function with C's convention of each closure, and finds the address of the one with this `name`.
macro_rules! helpers {
    ($name:expr, { $($symbol:literal => |$($parameter:ident: $ty:ty),*| -> $result:ty $body:block)* }) => {
        match $name {
            $($symbol => {
                extern "C" fn helper($($parameter: $ty),*) -> $result $body
                Some(helper as *const ())
            })*
            _ => None,
        }
    };
}

pub(super) fn find(name: &str) -> Option<usize> {
    // A division by zero is undefined, and here gives zero.
    let address = match name {
        "atexit" => Some(atexit as *const ()),
        THREAD_LOCAL_HELPER => Some(thread_local as *const ()),
        _ => helpers!(name, {
            "__divti3" => |a: i128, b: i128| -> i128 { a.checked_div(b).unwrap_or(0) }
            "__modti3" => |a: i128, b: i128| -> i128 { a.checked_rem(b).unwrap_or(0) }
            "__udivti3" => |a: u128, b: u128| -> u128 { a.checked_div(b).unwrap_or(0) }
            "__umodti3" => |a: u128, b: u128| -> u128 { a.checked_rem(b).unwrap_or(0) }
            "__floattisf" => |x: i128| -> f32 { x as f32 }
            "__floattidf" => |x: i128| -> f64 { x as f64 }
            "__floatuntisf" => |x: u128| -> f32 { x as f32 }
            "__floatuntidf" => |x: u128| -> f64 { x as f64 }
            "__fixdfti" => |x: f64| -> i128 { x as i128 }
            "__fixunsdfti" => |x: f64| -> u128 { x as u128 }
            "__powisf2" => |x: f32, power: i32| -> f32 { raise(x, power) }
            "__powidf2" => |x: f64, power: i32| -> f64 { raise(x, power) }
        }),
    };
    address.map(<*const ()>::expose_provenance)
}

/// By repeated squaring. Rust's own `powi` promises no particular result.
fn raise<F: Copy + From<f32> + Mul<Output = F> + Div<Output = F>>(mut base: F, power: i32) -> F {
    let one = F::from(1.0);
    let mut product = one;
    let mut rest = power.unsigned_abs();
    while rest != 0 {
        if rest & 1 == 1 {
            product = product * base;
        }
        base = base * base;
        rest >>= 1;
    }
    if power < 0 { one / product } else { product }
}

/// The calling thread's copy of the variable that starts as the bytes at `initial`.
///
/// # Safety
///
/// `size` bytes can be read at `initial`.
unsafe extern "C" fn thread_local(
    program: u64,
    initial: *const u8,
    size: usize,
    alignment: usize,
) -> *mut u8 {
    thread_local! {
        // Never dropped, since what runs as a thread or the process ends may still use its variables.
        static COPIES: ManuallyDrop<RefCell<FxHashMap<(u64, usize), *mut u8>>> = ManuallyDrop::default();
    }
    COPIES.with(|copies| {
        *copies.borrow_mut().entry((program, initial.addr())).or_insert_with(|| {
            let space = vec![0u8; size + alignment].leak();
            let padding = space.as_ptr().align_offset(alignment);
            let copy = &mut space[padding..padding + size];
            // SAFETY: the caller's promise.
            copy.copy_from_slice(unsafe { std::slice::from_raw_parts(initial, size) });
            copy.as_mut_ptr()
        })
    })
}

/// Writes out what C's streams hold, so that it comes before whatever Rust writes next.
pub(super) fn flush_c_streams() {
    // SAFETY: null stands for all streams.
    unsafe { fflush(std::ptr::null_mut()) };
}
