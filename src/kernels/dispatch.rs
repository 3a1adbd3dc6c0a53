//! The choice of instruction set, made once outside each loop.

use crate::base::isa::Isa;

/// Makes a closure `FnOnce` only. Any other is called through a shim that may not be inlined, and
/// is then compiled without the instruction set.
#[inline(always)]
pub(crate) fn once<R, F: FnOnce() -> R>(body: F) -> F {
    body
}

/// Runs plain loops, in a closure marked `#[inline(always)]`, compiled for `isa`.
#[inline(always)]
pub fn vectorised<R>(isa: Isa, body: impl FnOnce() -> R) -> R {
    isa.dispatch(body)
}

/// Calls `kernel(simd, arguments...)`, a generic function marked `#[inline(always)]`, compiled for
/// the instruction set `isa`.
macro_rules! dispatch {
    ($isa:expr, $kernel:ident $arguments:tt) => {
        match $isa {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V4(simd) => dispatch!(@ simd, $kernel $arguments),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V3(simd) => dispatch!(@ simd, $kernel $arguments),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon(simd) => dispatch!(@ simd, $kernel $arguments),
            _ => dispatch!(@ pulp::Scalar::new(), $kernel $arguments),
        }
    };
    (@ $simd:expr, $kernel:ident($($argument:expr),*)) => {
        pulp::Simd::vectorize(
            $simd,
            $crate::kernels::dispatch::once(#[inline(always)] || $kernel($simd, $($argument),*)),
        )
    };
}

pub(crate) use dispatch;
