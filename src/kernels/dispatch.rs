//! The choice of instruction set, made once outside each loop.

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
        pulp::Simd::vectorize($simd, #[inline(always)] || $kernel($simd, $($argument),*))
    };
}

pub(super) use dispatch;
